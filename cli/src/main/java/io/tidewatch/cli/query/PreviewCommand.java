package io.tidewatch.cli.query;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.cli.up.DataDirectory;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import io.tidewatch.settings.OfflineCheck;
import io.tidewatch.settings.ReceiverSettings;
import io.tidewatch.settings.SettingsFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "preview",
        description = "Prints the message that a receiver's template makes of an alert. It sends nothing.")
public final class PreviewCommand extends ApiCommand implements Runnable {
    @Parameters(paramLabel = "RECEIVER", description = "The receiver's name in the settings.")
    String receiver = "";

    @Option(
            names = "--config",
            paramLabel = "FILE",
            defaultValue = "${env:TIDEWATCH_CONFIG}",
            description =
                    "The settings file, which need not be in use yet. Default: TIDEWATCH_CONFIG, or else the settings that 'tidewatch up' last used.")
    @Nullable
    Path config;

    @Option(
            names = "--alert",
            paramLabel = "ID",
            description = "An alert's id or link. Default: an example, which needs no running Tidewatch.")
    String alert = "";

    @Override
    public void run() {
        Path file = requireNonNullElse(config, DataDirectory.settingsIn(DataDirectory.defaultPath()));
        Map<String, ReceiverSettings> receivers = OfflineCheck.of(SettingsFile.read(file), System.getenv())
                .configuration()
                .settings()
                .alerts()
                .receivers();
        ReceiverSettings settings = receivers.get(receiver);
        if (settings == null) {
            throw new CommandException(file + " has no receiver of this name. It has: "
                    + String.join(", ", new TreeSet<>(receivers.keySet())));
        }
        JsonNode json = alert.isEmpty()
                ? example()
                : api.get("alerts/" + ApiClient.segment(AlertCommand.idOf(alert)), Map.of());
        Alert shown = Message.customized(Json.MAPPER.convertValue(json, Alert.class), settings.template(), List.of());
        print(shown, Message.whole(shown).text());
    }

    private static JsonNode example() {
        try {
            return Json.MAPPER.readTree(PreviewCommand.class.getResourceAsStream("/example-alert.json"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
