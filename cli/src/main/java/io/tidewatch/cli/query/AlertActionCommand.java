package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Text;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Acknowledges or closes an alert. */
public abstract class AlertActionCommand extends ApiCommand implements Runnable {
    @Command(name = "acknowledge", aliases = "ack", description = "Stops the repeated notifications of an alert.")
    public static final class Acknowledge extends AlertActionCommand {
        public Acknowledge() {
            super("acknowledge");
        }
    }

    @Command(name = "close", description = "Resolves an alert manually.")
    public static final class Close extends AlertActionCommand {
        public Close() {
            super("close");
        }
    }

    @Parameters(paramLabel = "ALERT", description = "The alert's link, its id, or the first characters of that.")
    String alert = "";

    @Option(names = "--comment", paramLabel = "TEXT", description = "A comment for the alert's timeline.")
    String comment = "";

    private final String action;

    AlertActionCommand(String action) {
        this.action = action;
    }

    @Override
    public void run() {
        JsonNode changed = api.send(
                "POST",
                "alerts/" + AlertCommand.idOf(alert) + "/" + action,
                Map.of("by", System.getProperty("user.name"), "comment", comment));
        print(
                changed,
                Text.oneLine(AlertsCommand.state(changed) + ": "
                        + changed.path("summary").asText()));
    }
}
