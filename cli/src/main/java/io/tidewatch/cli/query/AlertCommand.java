package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.Text;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "alert", description = "Shows one alert, with its timeline and its deliveries.")
public final class AlertCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "ALERT", description = "The alert's link, its id, or the first characters of that.")
    String alert = "";

    /** The link in a notification ends with the alert's id. */
    static String idOf(String idOrLink) {
        return ApiClient.segment(idOrLink.strip().replaceFirst(".*/", ""));
    }

    @Override
    public void run() {
        ObjectNode found = (ObjectNode) api.get("alerts/" + idOf(alert), Map.of());
        found.set(
                "timeline",
                api.list("alerts/" + idOf(alert) + "/timeline", Map.of(), Integer.MAX_VALUE)
                        .path("items"));
        found.set(
                "deliveries",
                api.list("deliveries", Map.of("alert", found.path("id").asText()), Integer.MAX_VALUE)
                        .path("items"));
        if (api.json) {
            terminal.print(found.toPrettyString());
            return;
        }
        terminal.print(Text.oneLine("%s, %s: %s"
                .formatted(
                        found.path("rule").asText(),
                        AlertsCommand.state(found),
                        found.path("summary").asText())));
        JsonNode diagnosis = found.path("diagnosis");
        if (diagnosis.isObject()) {
            terminal.print(
                    Text.oneLine("Diagnosis: " + diagnosis.path("category").asText() + ", "
                            + diagnosis.path("title").asText()));
            for (String field : List.of("Summary", "Operator", "Worker", "Frame", "Advice")) {
                JsonNode value = diagnosis.path(field.toLowerCase(Locale.ROOT));
                if (value.isTextual()) {
                    terminal.print(Text.oneLine(field + ": " + value.asText()));
                }
            }
        }
        if (found.hasNonNull("cause") && !found.path("cause").equals(diagnosis.path("summary"))) {
            terminal.print(Text.oneLine((diagnosis.isObject() ? "Root cause: " : "")
                    + found.path("cause").asText()));
        }
        terminal.print("\n" + Table.of(found.path("timeline"), "at", "kind", "receiver", "by", "detail"));
        if (!found.path("deliveries").isEmpty()) {
            terminal.print("\n"
                    + Table.of(
                            found.path("deliveries"), "id", "receiver", "message", "state", "attempts", "lastAnswer"));
        }
    }
}
