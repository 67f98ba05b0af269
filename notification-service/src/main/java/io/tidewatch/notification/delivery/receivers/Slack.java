package io.tidewatch.notification.delivery.receivers;

import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An incoming webhook. */
final class Slack implements Vendor {
    /** Of one section, in characters. Bytes are never fewer. */
    private static final int MAX_TEXT = 3_000;

    /** Of what a phone shows before the message is opened. */
    private static final int MAX_NOTIFICATION = 500;

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        Message message = Message.fitting(
                alert, UnaryOperator.identity(), MAX_TEXT, fitted -> escaped(fitted.title() + "\n" + fitted.details()));
        String links = Stream.concat(
                        Message.mentionsOf(alert).stream().map(Slack::mention),
                        message.links().stream().map(link -> "<" + escaped(link.url()) + "|" + link.title() + ">"))
                .collect(joining("  "));
        List<Map<String, Object>> blocks = Stream.of(
                        plain(message.title()),
                        plain(message.details()),
                        Map.<String, Object>of("type", "mrkdwn", "text", links, "verbatim", true))
                .filter(text -> !"".equals(text.get("text")))
                .map(text -> Map.<String, Object>of("type", "section", "text", text))
                .toList();
        return new Post(
                url,
                Json.write(Map.of(
                        "text",
                        escaped(Message.headline(alert, MAX_NOTIFICATION, false)),
                        "mrkdwn",
                        false,
                        "blocks",
                        blocks,
                        "unfurl_links",
                        false)));
    }

    /** A group's id starts with S. */
    private static String mention(String id) {
        return Message.isEveryone(id)
                ? (id.equals("here") ? "<!here>" : "<!channel>")
                : id.matches("S[A-Z0-9]+") ? "<!subteam^" + id + ">" : "<@" + id + ">";
    }

    private static Map<String, Object> plain(String text) {
        return Map.of("type", "plain_text", "text", escaped(text), "emoji", false);
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    @Override
    public boolean answersInTheBody() {
        return true;
    }

    @Override
    public Duration minInterval() {
        return Duration.ofSeconds(1);
    }
}
