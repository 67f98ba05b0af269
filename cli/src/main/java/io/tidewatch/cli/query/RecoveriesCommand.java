package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "recoveries", description = "Lists the recoveries of a job, or of all jobs, newest first.")
public final class RecoveriesCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job's name or id.")
    String job = "";

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The maximum number of recoveries. Default: ${DEFAULT-VALUE}")
    int limit = 100;

    @Override
    public void run() {
        printList(api.list("recoveries", Map.of("job", job), limit), "No recoveries.", RecoveriesCommand::table);
    }

    private static Table table(JsonNode recoveries) {
        Table table = new Table("JOB", "SOURCE", "CREATED", "STATE", "POLICY", "ASKED FOR BY", "REASON");
        recoveries.forEach(recovery -> table.add(
                recovery.path("name").asText(),
                recovery.path("source").asText(),
                TimeText.local(recovery.path("createdAt")),
                recovery.path("state").asText(),
                recovery.path("policy").asText(),
                recovery.path("requestedBy").asText("-"),
                recovery.path("reason").asText()));
        return table;
    }
}
