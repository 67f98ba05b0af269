package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "test-receiver", description = "Sends a test alert to a receiver, and prints the response.")
public final class TestReceiverCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "RECEIVER", description = "The receiver's name in the settings.")
    String receiver = "";

    @Override
    public void run() {
        JsonNode result = api.send("POST", "receivers/" + ApiClient.segment(receiver) + "/test", Map.of());
        if (!result.path("delivered").asBoolean()) {
            throw new CommandException("not delivered: " + result.path("answer").asText());
        }
        print(result, "Delivered: " + result.path("answer").asText());
    }
}
