package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "alerts", description = "Lists alerts, newest first.")
public final class AlertsCommand extends ApiCommand implements Runnable {
    @Option(names = "--state", paramLabel = "STATE", description = "Only alerts in this state: firing or resolved.")
    String state = "";

    @Option(names = "--rule", paramLabel = "RULE", description = "Only alerts of this rule, such as job-failed.")
    String rule = "";

    @Option(names = "--job", paramLabel = "JOB", description = "Only alerts about this job, by its name or id.")
    String job = "";

    @Option(names = "--source", paramLabel = "SOURCE", description = "Only alerts of this source.")
    String source = "";

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Only alerts that started since then, such as 2h or \"2026-03-01 12:00\".")
    String since = "";

    @Option(names = "--until", paramLabel = "TIME", description = "Only alerts that started before then.")
    String until = "";

    @Option(names = "--storm", paramLabel = "ID", description = "Only the alerts grouped into this storm.")
    String storm = "";

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The maximum number of alerts. Default: ${DEFAULT-VALUE}")
    int limit = 1_000;

    @Mixin
    LabelOption label = new LabelOption();

    @Override
    public void run() {
        JsonNode alerts = api.selecting(label)
                .list(
                        "alerts",
                        Map.of(
                                "state",
                                state,
                                "rule",
                                rule,
                                "storm",
                                storm,
                                "job",
                                job,
                                "source",
                                source,
                                "since",
                                TimeText.withZone("--since", since),
                                "until",
                                TimeText.withZone("--until", until)),
                        limit);
        printList(alerts, "No alerts.", items -> table(items, Instant.now()));
    }

    static Table table(JsonNode alerts, Instant now) {
        Table table = new Table("ID", "STARTED", "STATE", "SEVERITY", "RULE", "SUMMARY", "CAUSE");
        for (JsonNode alert : alerts) {
            table.add(
                    alert.path("id").asText(),
                    TimeText.ago(alert.path("startedAt"), now),
                    state(alert),
                    alert.path("severity").asText(),
                    alert.path("rule").asText(),
                    alert.path("summary").asText(),
                    alert.path("cause").asText(""));
        }
        return table;
    }

    static String state(JsonNode alert) {
        String state = alert.path("state").asText();
        if (state.equals("firing") && alert.hasNonNull("acknowledgedAt")) {
            return "firing (acknowledged)";
        }
        return alert.hasNonNull("muted") ? "firing (muted)" : state;
    }
}
