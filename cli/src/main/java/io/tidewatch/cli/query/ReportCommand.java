package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Report;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description = "Reports each job's availability, failures, restarts and pages, the worst jobs first.")
public final class ReportCommand extends ApiCommand implements Runnable {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "An age such as 7d, or a time such as \"2026-03-01 12:00\". Default: 7d")
    String since = "";

    @Option(names = "--until", paramLabel = "TIME", description = "The same, for its end. Default: now")
    String until = "";

    @Mixin
    LabelOption label = new LabelOption();

    @Option(names = "--csv", description = "Print the jobs as CSV.")
    boolean csv;

    @Override
    public void run() {
        if (csv && api.json) {
            throw new CommandException("give --csv or --json, not both");
        }
        Map<String, String> query = Map.of(
                "since",
                TimeText.withZone("--since", since),
                "until",
                TimeText.withZone("--until", until),
                "format",
                csv ? "csv" : "json");
        if (csv) {
            terminal.print(api.selecting(label).text("report", query).stripTrailing());
            return;
        }
        JsonNode report = api.selecting(label).get("report", query);
        printList(report, "No job ran in that time.", ReportCommand::table);
        if (!api.json) {
            section("The noisiest rules:", report.path("noisiestRules"), "rule", "pages", "alerts");
            section(
                    "These could not be restored if they failed now:",
                    report.path("notRestorable"),
                    "name",
                    "source",
                    "reason");
            section("These lost records:", report.path("dataLosses"), "name", "source", "at", "records");
            section(
                    "These have the least time until Kafka loses their records:",
                    report.path("leastTimeToSpare"),
                    "name",
                    "source",
                    "safeUntil");
        }
    }

    private static Table table(JsonNode jobs) {
        Table table = new Table(
                "JOB",
                "SOURCE",
                "AVAILABILITY",
                "DOWN",
                "NOT SEEN",
                "FAILURES",
                "RESTARTS",
                "PAGES",
                "TO ACKNOWLEDGE",
                "TO RECOVER",
                "CATEGORIES");
        jobs.valueStream()
                .map(job -> Json.MAPPER.convertValue(job, Report.Item.class))
                .sorted(Report.WORST_FIRST)
                .forEach(job -> table.add(
                        job.name(),
                        job.source(),
                        Report.percent(job.availability()),
                        brief(job.downtimeMs()),
                        brief(job.unknownMs()),
                        "" + job.failures(),
                        "" + job.restarts(),
                        "" + job.pages(),
                        brief(job.timeToAcknowledgeMs()),
                        brief(job.timeToRecoverMs()),
                        LabelOption.inWords(Json.MAPPER.valueToTree(job.categories()))));
        return table;
    }

    private static String brief(@Nullable Long millis) {
        return millis == null ? "-" : Durations.brief(Duration.ofMillis(millis));
    }

    private void section(String heading, JsonNode items, String... fields) {
        if (!items.isEmpty()) {
            terminal.print("\n" + heading + "\n" + Table.of(items, fields));
        }
    }
}
