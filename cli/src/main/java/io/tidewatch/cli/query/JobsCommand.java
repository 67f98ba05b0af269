package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Text;
import java.text.Collator;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "jobs", description = "Lists each job with its newest run.")
public final class JobsCommand extends ApiCommand implements Runnable {
    @Option(
            names = "--state",
            paramLabel = "STATE",
            description = "Only jobs in this state, such as running or failed.")
    String state = "";

    @Option(names = "--source", paramLabel = "SOURCE", description = "Only jobs of this source.")
    String source = "";

    @Option(names = "--unrouted", description = "Only the jobs whose failure would reach nobody, or only the fallback.")
    boolean unrouted;

    @Mixin
    LabelOption label = new LabelOption();

    @Override
    public void run() {
        if (unrouted) {
            listUnrouted();
            return;
        }
        JsonNode jobs = api.selecting(label).list("jobs", Map.of("state", state, "source", source), Integer.MAX_VALUE);
        printList(jobs, "No jobs.", items -> table(items, Instant.now()));
        // A cluster that has never answered has no jobs, so it would not appear in the table.
        api.list("clusters", Map.of(), Integer.MAX_VALUE)
                .path("items")
                .valueStream()
                .filter(cluster -> !cluster.path("reachable").asBoolean())
                .forEach(cluster -> terminal.note(
                        Text.oneLine("Cluster " + cluster.path("id").asText() + " is unreachable: "
                                + cluster.path("cause").asText())));
    }

    private void listUnrouted() {
        if (!state.isEmpty() || !source.isEmpty()) {
            throw new CommandException("--unrouted takes only --label");
        }
        printList(
                api.selecting(label).list("unrouted-jobs", Map.of(), Integer.MAX_VALUE),
                "Every job has a route.",
                items -> {
                    Table table = new Table("JOB", "SOURCE", "REACHES", "LABELS");
                    items.forEach(job -> table.add(
                            job.path("name").asText(),
                            job.path("source").asText(),
                            job.path("receivers").isEmpty() ? "nobody" : "only the fallback",
                            LabelOption.inWords(job.path("labels"))));
                    return table;
                });
    }

    private static Table table(JsonNode jobs, Instant now) {
        Table table = new Table(
                "JOB", "CLUSTER", "STATE", "DURATION", "PROGRESS", "RESTARTS", "LAST SNAPSHOT", "LABELS", "CAUSE");
        // The API sorts by bytes.
        for (JsonNode job : jobs.valueStream()
                .sorted(Comparator.comparing(each -> each.path("name").asText(), Collator.getInstance(Locale.ROOT)))
                .toList()) {
            JsonNode run = job.path("run");

            table.add(
                    job.path("name").asText(),
                    run.path("cluster").asText(),
                    state(run),
                    Durations.brief(Duration.ofMillis(run.path("durationMs").asLong())),
                    progress(run),
                    run.path("restarts").asText(),
                    TimeText.ago(run.at("/lastSnapshot/completedAt"), now),
                    LabelOption.inWords(job.path("labels")),
                    cause(run));
        }
        return table;
    }

    /** A stream has no end, so it shows its throughput. */
    private static String progress(JsonNode run) {
        JsonNode rate = run.at("/flow/recordsPerSecond");
        if (run.path("type").asText().equals("streaming")) {
            return rate.isNumber() ? NumberFormat.getInstance(Locale.ROOT).format(rate.asDouble()) + "/s" : "-";
        }
        return run.path("progress").asInt() + "%";
    }

    static String state(JsonNode run) {
        boolean unknown =
                !run.path("reachable").asBoolean() && run.path("endedAt").isNull();
        return run.path("state").asText() + (unknown ? " (unreachable)" : "");
    }

    static String cause(JsonNode run) {
        if (run.path("survivedCause").asBoolean()) {
            return "";
        }
        String category = run.at("/diagnosis/category").asText("unknown");
        return (category.equals("unknown") ? "" : category + ": ")
                + run.path("cause").asText("");
    }
}
