package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.Terminal;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "resend",
        description = "Sends a delivery that was given up again. With no id, lists those.",
        sortOptions = false)
public final class ResendCommand implements Runnable {
    @Parameters(paramLabel = "DELIVERY", arity = "0..1", description = "Its id.")
    String delivery = "";

    @Mixin
    Api api = new Api();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public void run() {
        if (!delivery.isEmpty()) {
            JsonNode pending = api.send("POST", "deliveries/" + Api.segment(delivery) + "/resend", Map.of());
            terminal.print(
                    api.json
                            ? pending.toPrettyString()
                            : "It is on its way to " + pending.path("receiver").asText() + ".");
            return;
        }
        JsonNode failed = api.list("deliveries", Map.of("state", "failed"), 1_000);
        api.show(
                terminal,
                failed,
                "No delivery was given up.",
                items -> Table.of(items, "id", "endedAt", "receiver", "alertId", "lastAnswer"));
    }
}
