package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Text;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "silence",
        description =
                "Mutes the alerts that match all the given flags. With no option, lists the active and the planned silences.")
public final class SilenceCommand extends ApiCommand implements Runnable {
    @Mixin
    MatchOptions labels = new MatchOptions();

    @Option(
            names = "--job-pattern",
            paramLabel = "REGEX",
            description = "A regular expression that must match the whole job name.")
    String jobPattern = "";

    @Option(names = "--severity", paramLabel = "LEVEL", description = "info, warning or critical.")
    String severity = "";

    @Option(names = "--for", paramLabel = "DURATION", description = "How long the silence lasts, such as 30m or 2h.")
    String duration = "";

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description =
                    "When it starts, such as 3h or \"2026-03-01 02:00\". Without an offset, the time is local. Default: now")
    String at = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why the alerts are muted.")
    String reason = "";

    @Option(names = "--end", paramLabel = "ID", description = "End this silence now.")
    String end = "";

    @Mixin
    LabelOption label = new LabelOption();

    @Override
    public void run() {
        Map<String, Object> match = new TreeMap<>(labels.all());
        match.putAll(Map.of("jobPattern", jobPattern, "severity", severity.toLowerCase(Locale.ROOT)));
        match.put("labels", label.asMap());
        match.values().removeIf(value -> value.equals("") || value.equals(Map.of()));
        boolean starts = !match.isEmpty() || !duration.isEmpty() || !reason.isEmpty() || !at.isEmpty();
        if (starts && !end.isEmpty()) {
            throw new CommandException("--end takes no other option");
        }
        if (starts) {
            start(match);
        } else if (end.isEmpty()) {
            list();
        } else {
            JsonNode ended = api.send("DELETE", "silences/" + ApiClient.segment(end), Map.of());
            print(ended, "Ended. The alerts that it muted are sent now, if they are still firing.");
        }
    }

    private void start(Map<String, Object> match) {
        if (duration.isEmpty() || reason.isBlank()) {
            throw new CommandException("a silence needs --for and --reason");
        }
        Map<String, Object> body = new HashMap<>(Map.of(
                "match", match, "duration", duration, "reason", reason, "createdBy", System.getProperty("user.name")));
        if (!at.isEmpty()) {
            body.put("startsAt", TimeText.future("--at", at));
        }
        JsonNode silence = api.send("POST", "silences", body);
        print(silence, silence.path("id").asText());
        terminal.note("Silenced " + (at.isEmpty() ? "" : "from " + TimeText.local(silence.path("startsAt")) + " ")
                + "until " + TimeText.local(silence.path("endsAt")) + ".");
        warn("", silence);
    }

    private void warn(String which, JsonNode silence) {
        if (silence.hasNonNull("warning")) {
            terminal.note(
                    "Warning: " + which + Text.oneLine(silence.path("warning").asText()));
        }
    }

    private void list() {
        ObjectNode active = api.list("silences", Map.of("state", "active"), Integer.MAX_VALUE);
        api.list("silences", Map.of("state", "pending"), Integer.MAX_VALUE)
                .path("items")
                .forEach(active.withArrayProperty("items")::add);
        printList(
                active,
                "No silences.",
                items -> Table.of(items, "id", "startsAt", "endsAt", "match", "createdBy", "reason"));
        active.path("items").forEach(silence -> warn(silence.path("id").asText() + ": ", silence));
    }
}
