package io.tidewatch.cli.query;

import static io.tidewatch.cli.query.DiagnosisText.add;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Text;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the API says of a job's newest run. {@code flow} is its latest reading. */
record JobExplanation(
        JsonNode run,
        @Nullable Diagnosis diagnosis,
        @Nullable JsonNode flow,
        RestorePoint restorePoint,
        List<JsonNode> alerts) {
    static JobExplanation fetch(ApiClient api, String job, String cluster) {
        // This goes first, because it refuses a name that could mean several jobs.
        JsonNode point = api.get("restore-point", Map.of("job", job, "cluster", cluster));
        JsonNode run = api.get("runs", Map.of("job", job, "cluster", cluster, "limit", "1"))
                .at("/items/0");
        JsonNode flow = api.get("runs/" + ApiClient.segment(run.path("id").asText()) + "/flow", Map.of("limit", "1"));
        return new JobExplanation(
                run,
                Json.MAPPER.convertValue(run.get("diagnosis"), Diagnosis.class),
                flow.path("items").get(0),
                Json.MAPPER.convertValue(point, RestorePoint.class),
                openAlerts(
                        api,
                        run,
                        !cluster.isEmpty() || !run.path("name").asText().equals(job)));
    }

    /** With {@code ownClusterOnly}, the name alone may be that of several jobs. */
    private static List<JsonNode> openAlerts(ApiClient api, JsonNode run, boolean ownClusterOnly) {
        Map<String, String> filters = Map.of(
                "state",
                "firing",
                "job",
                run.path("name").asText(),
                "source",
                run.path("source").asText());
        return api.list("alerts", filters, Integer.MAX_VALUE)
                .path("items")
                .valueStream()
                .filter(alert -> !ownClusterOnly || alert.at("/job/cluster").equals(run.path("cluster")))
                .toList();
    }

    private String alertsText(Instant now) {
        return alerts.isEmpty()
                ? "No alert is open."
                : "Its open alerts:\n" + AlertsCommand.table(Json.MAPPER.valueToTree(alerts), now);
    }

    String text(Instant now) {
        StringJoiner head = new StringJoiner("\n");
        add(
                head,
                "Job",
                run.path("name").asText() + " on " + run.path("cluster").asText());
        add(
                head,
                "State",
                run.path("state").asText()
                        + (run.hasNonNull("endedAt")
                                ? ", ended " + TimeText.ago(run.path("endedAt"), now)
                                : ", started " + TimeText.ago(run.path("startedAt"), now)
                                        + (run.path("reachable").asBoolean() ? "" : ". Its cluster does not answer.")));
        return String.join(
                "\n\n",
                head.toString(),
                alertsText(now),
                troubleText(),
                flow == null ? "No flow has been read." : flowText(flow, now),
                restorePointText());
    }

    private String failureHeading() {
        if (run.path("survivedCause").asBoolean()) {
            return "Its latest failure, which did not end it:\n";
        }
        if (run.hasNonNull("firstDiagnosis") || run.path("state").asText().equals("FAILING")) {
            return "Its latest failure:\n";
        }
        return run.hasNonNull("endedAt") ? "" : "Its latest failure, after which it was restarted:\n";
    }

    private String troubleText() {
        StringJoiner parts = new StringJoiner("\n\n").setEmptyValue("No failure is known.");
        if (run.hasNonNull("stall")) {
            parts.add("It makes no progress:\n" + text(run.at("/stall/diagnosis"))
                    + run.at("/stall/frames")
                            .valueStream()
                            .map(frame -> "\n  " + Text.oneLine(frame.asText()))
                            .collect(joining()));
        }
        if (run.hasNonNull("firstDiagnosis")) {
            parts.add("Its failures began with this one:\n" + text(run.path("firstDiagnosis")));
        }
        if (diagnosis != null) {
            parts.add(failureHeading() + DiagnosisText.of(diagnosis));
        }
        return parts.toString();
    }

    private static String text(JsonNode diagnosis) {
        return DiagnosisText.of(Json.MAPPER.convertValue(diagnosis, Diagnosis.class));
    }

    private static String flowText(JsonNode flow, Instant now) {
        StringJoiner lines = new StringJoiner("\n");
        add(lines, "Flow", "as read " + TimeText.ago(flow.path("at"), now));
        add(
                lines,
                "Records",
                known(
                        flow.path("recordsPerSecond"),
                        rate -> NumberFormat.getInstance(Locale.ROOT).format(rate.asDouble()) + " a second"));
        add(
                lines,
                "Backlog",
                known(flow.path("backlog"), count -> String.format(Locale.ROOT, "%,d records", count.asLong())));
        add(
                lines,
                "Watermark lag",
                known(
                        flow.path("watermarkLagMs"),
                        lag -> (lag.asLong() < 0 ? "none: it is in the future, by " : "")
                                + Durations.brief(
                                        Duration.ofMillis(lag.asLong()).abs())));
        String reason = flow.hasNonNull("bottleneckReason")
                ? " (" + flow.path("bottleneckReason").asText() + ")"
                : "";
        add(
                lines,
                "Bottleneck",
                flow.hasNonNull("bottleneck") ? flow.path("bottleneck").asText() + reason : "none found");
        return lines.toString();
    }

    private static String known(JsonNode value, Function<JsonNode, String> format) {
        return value.isNumber() ? format.apply(value) : "not known";
    }

    private String restorePointText() {
        StringJoiner lines = new StringJoiner("\n");
        String status =
                restorePoint.status().name().toLowerCase(Locale.ROOT) + (restorePoint.older() ? ", not its last" : "");
        add(lines, "Restore point", restorePoint.path() == null ? "none" : restorePoint.path() + " (" + status + ")");
        add(lines, "Note", restorePoint.reason());
        add(
                lines,
                "Data",
                restorePoint.data() == null ? null : restorePoint.data().reason());
        add(lines, "Command", restorePoint.command());
        return lines.toString();
    }
}
