package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Durations;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "runs", description = "Lists the runs of a job, or of all jobs, newest first.")
public final class RunsCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job's name or id.")
    String job = "";

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(names = "--state", paramLabel = "STATE", description = "Only runs in this state, such as failed.")
    String state = "";

    @Option(names = "--since", paramLabel = "TIME", description = "Only runs that were live since then, such as 2h.")
    String since = "";

    @Option(names = "--limit", paramLabel = "N", description = "The maximum number of runs. Default: ${DEFAULT-VALUE}")
    int limit = 100;

    @Mixin
    LabelOption label = new LabelOption();

    @Override
    public void run() {
        Map<String, String> filters =
                Map.of("job", job, "cluster", cluster.id, "state", state, "since", TimeText.withZone("--since", since));
        printList(api.selecting(label).list("runs", filters, limit), "No runs.", RunsCommand::table);
    }

    private static Table table(JsonNode runs) {
        Table table = new Table("JOB", "CLUSTER", "JOB ID", "STATE", "STARTED", "DURATION", "RESTARTS", "CAUSE");
        runs.forEach(run -> table.add(
                run.path("name").asText(),
                run.path("cluster").asText(),
                run.path("jobId").asText(),
                JobsCommand.state(run),
                TimeText.local(run.path("startedAt")),
                Durations.brief(Duration.ofMillis(run.path("durationMs").asLong())),
                run.path("restarts").asText(),
                JobsCommand.cause(run)));
        return table;
    }
}
