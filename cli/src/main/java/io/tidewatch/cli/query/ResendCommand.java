package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resend", description = "Sends a failed delivery again. With no id, lists the failed deliveries.")
public final class ResendCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "DELIVERY", arity = "0..1", description = "The delivery's id.")
    String delivery = "";

    @Override
    public void run() {
        if (!delivery.isEmpty()) {
            JsonNode pending = api.send("POST", "deliveries/" + ApiClient.segment(delivery) + "/resend", Map.of());
            print(pending, "Queued for delivery to " + pending.path("receiver").asText() + ".");
            return;
        }
        JsonNode failed = api.list("deliveries", Map.of("state", "failed"), Integer.MAX_VALUE);
        printList(
                failed,
                "No failed deliveries.",
                items -> Table.of(items, "id", "endedAt", "receiver", "alertId", "lastAnswer"));
    }
}
