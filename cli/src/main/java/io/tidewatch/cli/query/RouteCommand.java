package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "route", description = "Shows which receivers an alert would reach. It sends nothing.")
public final class RouteCommand extends ApiCommand implements Runnable {
    @Parameters(
            paramLabel = "ALERT",
            arity = "0..1",
            description = "An alert's id or link, instead of --rule, --job and the other match flags.")
    String alert = "";

    @Mixin
    MatchOptions labels = new MatchOptions();

    @Option(names = "--type", paramLabel = "TYPE", description = "The job's type: batch or streaming (the default).")
    String type = "streaming";

    @Option(
            names = "--category",
            paramLabel = "CATEGORY",
            description = "The category of the failure's diagnosis, such as user-code.")
    String category = "";

    @Mixin
    LabelOption label = new LabelOption();

    @Override
    public void run() {
        Map<String, String> described = new HashMap<>(labels.all());
        described.put("type", type);
        described.put("category", category);
        JsonNode routing = api.selecting(label)
                .get("route", alert.isEmpty() ? described : Map.of("alert", AlertCommand.idOf(alert)));
        if (api.json) {
            terminal.print(routing.toPrettyString());
            return;
        }
        terminal.print(
                routing.path("receivers").isEmpty()
                        ? "No receiver would get this alert."
                        : table(routing.path("receivers")).toString());
        if (!routing.path("enabled").asBoolean()) {
            terminal.print("The rule is disabled for this alert, so it would not fire.");
        }
        if (routing.hasNonNull("muted")) {
            terminal.print("The alert would be muted now: "
                    + Text.oneLine(routing.path("muted").asText()));
        }
    }

    private static Table table(JsonNode receivers) {
        Table table = new Table("NAME", "ROUTES", "WHEN");
        for (JsonNode receiver : receivers) {
            Duration after = Duration.ofMillis(receiver.path("afterMs").asLong());
            table.add(
                    receiver.path("name").asText(),
                    receiver.path("routes").toString(),
                    after.isZero() ? "at once" : "if not acknowledged within " + Durations.brief(after));
        }
        return table;
    }
}
