package io.tidewatch.notification.web.dashboard;

import io.tidewatch.notification.web.query.AlertQueries.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An alert's timeline for its page. It has all that people did, and one line for the failed attempts of each receiver. */
public record ShownTimeline(List<Line> lines, int leftOut) {
    private static final int MAX_OTHERS = 100;
    private static final Set<String> BY_PEOPLE = Set.of("acknowledged", "closed", "commented", "resent");

    /** {@code times} counts the entries that it stands for. */
    public record Line(Entry entry, int times) {}

    static ShownTimeline of(List<Entry> newestFirst) {
        Map<String, Integer> failures = new HashMap<>();
        newestFirst.stream()
                .filter(ShownTimeline::isFailure)
                .forEach(entry -> failures.merge(String.valueOf(entry.receiver()), 1, Integer::sum));
        List<Line> lines = new ArrayList<>();
        int others = 0;
        for (Entry entry : newestFirst) {
            Integer times = isFailure(entry) ? failures.remove(String.valueOf(entry.receiver())) : Integer.valueOf(1);
            if (times != null && (entry.by() != null || BY_PEOPLE.contains(entry.kind()) || ++others <= MAX_OTHERS)) {
                lines.add(new Line(entry, times));
            }
        }
        return new ShownTimeline(lines, Math.max(0, others - MAX_OTHERS));
    }

    private static boolean isFailure(Entry entry) {
        return entry.kind().equals("failed");
    }
}
