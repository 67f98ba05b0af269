package io.tidewatch.events;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them. */
public final class Durations {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?(ms|s|m|min|h|d)");

    private Durations() {}

    /** Throws {@link IllegalArgumentException}, with words that follow the name of a key. */
    public static Duration parse(String text) {
        Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        long millis = parts.matches() ? Math.round(Double.parseDouble(parts.group(1)) * millisOf(parts.group(2))) : 0;
        if (millis == 0) {
            throw new IllegalArgumentException("must be a duration above zero with a unit, such as 500ms, 10s or 5m");
        }
        return Duration.ofMillis(millis);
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
        return switch (unit) {
            case "ms" -> 1;
            case "s" -> 1_000;
            case "h" -> 3_600_000;
            case "d" -> 86_400_000;
            default -> 60_000;
        };
    }
}
