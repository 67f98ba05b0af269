package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The API's timestamps, for people. */
final class TimeText {
    private TimeText() {}

    /** As the dashboard shows it. */
    static String local(JsonNode time) {
        ZonedDateTime local = Instant.parse(time.asText()).atZone(ZoneId.systemDefault());
        String zone = local.getOffset().getTotalSeconds() == 0 ? "'UTC'" : "O";
        return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss " + zone, Locale.ROOT)
                .format(local);
    }

    static String ago(JsonNode time, Instant now) {
        return time.isTextual() ? Durations.brief(Duration.between(Instant.parse(time.asText()), now)) + " ago" : "-";
    }

    /** Without an offset, it is in this machine's zone. */
    static Instant parse(String flag, String text) {
        try {
            String time = text.strip().replaceFirst(" ", "T").replace(" ", "");
            return time.matches(".*T[\\d:.]+")
                    ? LocalDateTime.parse(time).atZone(ZoneId.systemDefault()).toInstant()
                    : OffsetDateTime.parse(time).toInstant();
        } catch (DateTimeException e) {
            throw new CommandException(flag + " must be a time such as 2026-03-01T02:00+01:00", e);
        }
    }
}
