package io.tidewatch.notification.delivery.receivers;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Events API v2. An alert's id is its dedup_key, so a repeat pages nobody again. */
record PagerDuty(String routingKey) implements Vendor {
    private static final Duration UPDATE_WINDOW = Duration.ofMinutes(1);
    private static final int MAX_SUMMARY = 1_024;

    /**
     * A trigger joins an incident that is open or acknowledged, but opens a new one if a person has resolved it. The
     * Events API does not tell which, so an update is sent only while that is unlikely.
     */
    @Override
    public Optional<String> whyNoUpdate(Instant notifiedAt, Instant now) {
        return now.isAfter(notifiedAt.plus(UPDATE_WINDOW))
                ? Optional.of("the incident may be resolved in PagerDuty by now, and would page again")
                : Optional.empty();
    }

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        boolean firing = alert.state() == Alert.State.FIRING;
        Map<String, Object> event = new HashMap<>(Map.of(
                "routing_key", routingKey, "dedup_key", alert.id(), "event_action", firing ? "trigger" : "resolve"));
        if (firing) {
            Message message = Message.whole(alert);
            event.put("client", "Tidewatch");
            event.put("client_url", alert.url());
            event.put(
                    "links",
                    message.links().stream()
                            .map(link -> Map.of("href", link.url(), "text", link.title()))
                            .toList());
            event.put(
                    "payload",
                    Map.of(
                            "summary", Message.headline(alert, MAX_SUMMARY, true),
                            "source", requireNonNullElse(alert.source(), "tidewatch"),
                            "severity", alert.severity(),
                            "timestamp", alert.startedAt(),
                            "class", alert.rule(),
                            "custom_details",
                                    alert.labels().isEmpty()
                                            ? Map.of("details", message.details())
                                            : Map.of("details", message.details(), "labels", alert.labels())));
        }
        return new Post(url, Json.write(event));
    }

    @Override
    public Duration minInterval() {
        return Duration.ofMillis(550);
    }
}
