package io.tidewatch.cli.up;

import io.tidewatch.cli.CommandException;
import io.tidewatch.settings.Settings;
import io.tidewatch.stack.Ports;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The ports that people use. All others are found free. */
public final class PortOptions {
    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "For the dashboard and the API. Default: ${DEFAULT-VALUE}")
    int port = 8080;

    @Option(names = "--history-port", paramLabel = "PORT", description = "For the History Server. Default: 8082")
    @Nullable
    Integer historyPort;

    void addTo(Map<String, String> keys) {
        inRange("--port", port);
        if (historyPort != null) {
            inRange("--history-port", historyPort);
            keys.put("tidewatch.history.port", historyPort.toString());
        }
    }

    void checkFree(Settings settings) {
        if (port == settings.history().port()) {
            throw new CommandException(
                    "port " + port + " is the History Server's. Choose another with --port or --history-port.");
        }
        isFree("--port", port);
        isFree("--history-port", settings.history().port());
    }

    private static void isFree(String flag, int value) {
        Ports.refusal(value).ifPresent(reason -> {
            throw new CommandException(
                    "cannot listen on port " + value + ": " + reason + ". Choose another with " + flag + ".");
        });
    }

    private static void inRange(String flag, int value) {
        if (value < 1 || value > 65_535) {
            throw new CommandException(flag + " must be from 1 to 65535, not " + value);
        }
    }
}
