package io.tidewatch.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import io.tidewatch.events.Durations;
import io.tidewatch.events.TypedTimes;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Supplier;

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

    /** A time, or a delay. Without an offset, it is in this machine's zone. */
    static Instant future(String flag, String text) {
        return read(flag, () -> TypedTimes.future(text, ZonedDateTime.now(ZoneId.systemDefault())));
    }

    /** For the API, which does not know this machine's zone. An age stays as it is, so that the service's clock counts. */
    static String withZone(String flag, String text) {
        return read(
                flag,
                () -> TypedTimes.absolute(text, ZoneId.systemDefault())
                        .map(Instant::toString)
                        .orElse(text));
    }

    private static <T> T read(String flag, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw new CommandException(flag + " " + e.getMessage(), e);
        }
    }
}
