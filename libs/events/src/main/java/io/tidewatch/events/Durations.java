package io.tidewatch.events;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Durations as people type them. */
public final class Durations {
    private static final String UNITS = "ms|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?";
    private static final String PART = "(\\d{1,9}(?:\\.\\d{1,3})?) ?(" + UNITS + ")(?![a-z]) ?";
    private static final Pattern ONE_PART = Pattern.compile(PART);
    private static final Pattern FORM = Pattern.compile("(?:" + PART + "){1,5}");

    private Durations() {}

    /** Throws {@link IllegalArgumentException}, with words that follow the name of a key. */
    public static Duration parse(String text) {
        return read(text)
                .filter(span -> !span.isZero())
                .orElseThrow(() -> new IllegalArgumentException(
                        "must be a duration above zero with a unit, such as 500ms, 10s or 5m"));
    }

    /** Such as 5m, 1h30m, or what {@link #brief} gives. It may be zero. */
    static Optional<Duration> read(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        return FORM.matcher(text).matches()
                ? Optional.of(Duration.ofMillis(ONE_PART.matcher(text)
                        .results()
                        .mapToLong(part -> Math.round(Double.parseDouble(part.group(1)) * millisOf(part.group(2))))
                        .sum()))
                : Optional.empty();
    }

    /** For people, in its two largest units. */
    public static String brief(Duration span) {
        if (span.toDays() > 0) {
            return span.toDays() + "d " + span.toHoursPart() + "h";
        }
        if (span.toHours() > 0) {
            return span.toHours() + "h " + span.toMinutesPart() + "m";
        }
        return span.toMinutes() > 0
                ? span.toMinutes() + "m " + span.toSecondsPart() + "s"
                : Math.max(0, span.toSeconds()) + "s";
    }

    private static int millisOf(String unit) {
        return switch (unit.charAt(0)) {
            case 's' -> 1_000;
            case 'h' -> 3_600_000;
            case 'd' -> 86_400_000;
            default -> unit.equals("ms") ? 1 : 60_000;
        };
    }
}
