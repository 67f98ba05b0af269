package io.tidewatch.cli.up;

import io.tidewatch.cli.CommandException;
import io.tidewatch.settings.Settings;
import io.tidewatch.stack.Ports;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The ports that users connect to. For everything else, a free port is chosen automatically. */
public final class PortOptions {
    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The port of the dashboard and the API. Default: ${DEFAULT-VALUE}")
    int port = 8080;

    @Option(
            names = "--history-port",
            paramLabel = "PORT",
            description = "The port of the History Server. Default: 8082")
    @Nullable
    Integer historyPort;

    @Option(
            names = "--poller-port",
            paramLabel = "PORT",
            description = "The port for the JobManager plugin's signals. Default: any free port")
    @Nullable
    Integer pollerPort;

    int pollerPort() {
        return pollerPort == null ? Ports.free() : pollerPort;
    }

    void addTo(Map<String, String> keys) {
        requireInRange("--port", port);
        if (historyPort != null) {
            requireInRange("--history-port", historyPort);
            keys.put("tidewatch.history.port", historyPort.toString());
        }
    }

    void checkFree(Settings settings) {
        if (port == settings.history().port()) {
            throw new CommandException(
                    "port " + port + " is the History Server's port. Choose another with --port or --history-port.");
        }
        requireFree("--port", port);
        requireFree("--history-port", settings.history().port());
        if (pollerPort != null) {
            requireInRange("--poller-port", pollerPort);
            if (pollerPort == port || pollerPort == settings.history().port()) {
                throw new CommandException("port " + pollerPort
                        + " is the dashboard's or the History Server's. Choose another with --poller-port.");
            }
            requireFree("--poller-port", pollerPort);
        }
    }

    private static void requireFree(String flag, int value) {
        Ports.refusal(value).ifPresent(reason -> {
            throw new CommandException(
                    "cannot listen on port " + value + ": " + reason + ". Choose another with " + flag + ".");
        });
    }

    private static void requireInRange(String flag, int value) {
        if (value < 1 || value > 65_535) {
            throw new CommandException(flag + " must be from 1 to 65535, not " + value);
        }
    }
}
