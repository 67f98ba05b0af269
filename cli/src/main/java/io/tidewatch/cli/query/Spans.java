package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.settings.Durations;
import java.time.Duration;
import java.time.Instant;

/** Lengths of time as people read them. */
final class Spans {
    private Spans() {}

    static String ago(JsonNode time, Instant now) {
        return time.isTextual() ? Durations.brief(Duration.between(Instant.parse(time.asText()), now)) + " ago" : "-";
    }
}
