package io.tidewatch.notification.alerting.rules;

import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Text;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** The parts of a summary, which is one short line. */
public final class Wording {
    static final long MEGABYTE = 1_000_000;

    private static final int NAMED = 3;

    private Wording() {}

    static String jobs(List<Run> runs) {
        String names = some(runs.stream().map(Run::name).toList());
        return runs.size() == 1 ? "Job " + names : runs.size() + " jobs (" + names + ")";
    }

    public static String some(List<String> names) {
        return names.stream()
                        .limit(NAMED)
                        .map(name -> Text.oneLine(Text.abbreviated(name, 120)))
                        .collect(joining(", "))
                + (names.size() > NAMED ? ", …" : "");
    }

    static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static String span(Duration span) {
        if (span.toSeconds() < 10) {
            return span.toMillis() % 1_000 == 0 ? span.toSeconds() + " s" : span.toMillis() + " ms";
        }
        return span.toMinutes() < 2 ? span.toSeconds() + " s" : span.toMinutes() + " min";
    }

    static String span(long millis) {
        return span(Duration.ofMillis(millis));
    }

    static String size(long bytes) {
        return count(bytes / MEGABYTE) + " MB";
    }

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
