package io.tidewatch.cli.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Json;
import io.tidewatch.events.LogEnd;
import io.tidewatch.events.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "logs", description = "Prints the ends of the logs that were kept when a job last failed.")
public final class LogsCommand extends ApiCommand implements Runnable {
    private static final int RUNS = 20;

    @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job's name, or Flink's job id.")
    @Nullable
    String job;

    @Mixin
    ClusterOption cluster = new ClusterOption();

    @Option(
            names = "--alert",
            paramLabel = "ID",
            description = "An alert in place of a job, for a JobManager that has no run.")
    @Nullable
    String alert;

    @Override
    public void run() {
        JsonNode logs;
        if (job != null && alert == null) {
            logs = ofJob(job);
        } else if (alert != null && job == null) {
            logs = api.get("alerts/" + ApiClient.segment(alert) + "/logs", Map.of());
        } else {
            throw new CommandException("give either a job's name or --alert ID");
        }
        String notes = logs.path("notes")
                .valueStream()
                .map(note -> Text.oneLine(note.asText()))
                .collect(joining("\n"));
        if (!api.json && logs.path("items").isEmpty()) {
            throw new CommandException(notes.isEmpty() ? "The logs were empty." : notes);
        }
        print(logs, logs.path("items").valueStream().map(LogsCommand::text).collect(joining("\n\n")));
        if (!api.json && !notes.isEmpty()) {
            terminal.note(notes);
        }
    }

    /** Of the newest run that has any: the job often runs again by now. */
    private JsonNode ofJob(String name) {
        Map<String, String> query = Map.of("job", name, "cluster", cluster.id);
        // This goes first, because it refuses a name that could mean several jobs.
        api.get("restore-point", query);
        List<JsonNode> runs =
                api.list("runs", query, RUNS).path("items").valueStream().toList();
        JsonNode newest = ofRun(runs.get(0));
        for (JsonNode earlier : runs.subList(1, newest.path("items").isEmpty() ? runs.size() : 1)) {
            JsonNode logs = ofRun(earlier);
            if (!logs.path("items").isEmpty()) {
                terminal.note(
                        "These are of the run that started at " + TimeText.local(earlier.path("startedAt")) + ".");
                return logs;
            }
        }
        return newest;
    }

    private JsonNode ofRun(JsonNode run) {
        return api.get("runs/" + ApiClient.segment(run.path("id").asText()) + "/logs", Map.of());
    }

    /** The record takes out whatever could steer a terminal. */
    private static String text(JsonNode item) {
        LogEnd log = Json.MAPPER.convertValue(item, LogEnd.class);
        return "==> " + log.worker() + ": " + log.file() + ", " + TimeText.local(item.path("at")) + " <==\n"
                + log.text();
    }
}
