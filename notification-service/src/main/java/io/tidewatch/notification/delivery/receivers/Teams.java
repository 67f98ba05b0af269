package io.tidewatch.notification.delivery.receivers;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A workflow of Microsoft Teams, which posts an Adaptive Card. */
final class Teams implements Vendor {
    /** Teams allows 28 KB, and counts more than was sent. */
    private static final int MAX_BODY = 16_000;

    /** Its old connectors refuse with 200. */
    private static final Pattern ERROR = Pattern.compile("HTTP error (\\d{3})");

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        // A workflow can mention people, but not a whole channel.
        List<String> users = Message.mentionsOf(alert).stream()
                .filter(user -> !Message.isEveryone(user))
                .toList();
        return new Post(
                url,
                body(
                        Message.fitting(alert, UnaryOperator.identity(), MAX_BODY, message -> body(message, users)),
                        users));
    }

    private static String body(Message message, List<String> users) {
        List<Map<String, Object>> blocks = new ArrayList<>(List.of(paragraph(message.title(), "Bolder")));
        message.lines().forEach(line -> blocks.add(paragraph(line, "Default")));
        users.forEach(user -> blocks.add(Map.of("type", "TextBlock", "text", tag(user))));
        Map<String, Object> card = new HashMap<>(Map.of(
                "$schema",
                "http://adaptivecards.io/schemas/adaptive-card.json",
                "type",
                "AdaptiveCard",
                "version",
                "1.2",
                "body",
                blocks,
                "actions",
                message.links().stream()
                        .map(link -> Map.of("type", "Action.OpenUrl", "title", link.title(), "url", link.url()))
                        .toList()));
        if (!users.isEmpty()) {
            card.put(
                    "msteams",
                    Map.of(
                            "entities",
                            users.stream()
                                    .map(user -> Map.of(
                                            "type",
                                            "mention",
                                            "text",
                                            tag(user),
                                            "mentioned",
                                            Map.of("id", user, "name", user)))
                                    .toList()));
        }
        return Json.write(Map.of(
                "type",
                "message",
                "attachments",
                List.of(Map.of("contentType", "application/vnd.microsoft.card.adaptive", "content", card))));
    }

    private static String tag(String user) {
        return "<at>" + user + "</at>";
    }

    /** A TextBlock would render Markdown. */
    private static Map<String, Object> paragraph(String text, String weight) {
        return Map.of(
                "type", "RichTextBlock", "inlines", List.of(Map.of("type", "TextRun", "text", text, "weight", weight)));
    }

    @Override
    public Outcome outcome(String status, String body) {
        Matcher error = ERROR.matcher(body);
        if (!error.find()) {
            return new Outcome.Delivered(status);
        }
        String said = status + ", " + error.group();
        return isFinal(Integer.parseInt(error.group(1)))
                ? new Outcome.Refused(said)
                : new Outcome.Failed(said, Duration.ZERO);
    }

    @Override
    public boolean answersInTheBody() {
        return true;
    }

    @Override
    public Duration minInterval() {
        return Duration.ofMillis(300);
    }
}
