package io.tidewatch.notification.web.report;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A set of times, as sorted periods that do not touch. All times are milliseconds since the epoch. */
record Periods(List<Period> parts) {
    static final Periods NONE = new Periods(List.of());

    record Period(long since, long until) {}

    static Periods of(long since, long until) {
        return since < until ? new Periods(List.of(new Period(since, until))) : NONE;
    }

    static Periods union(List<Period> periods) {
        List<Period> merged = new ArrayList<>();
        for (Period next : periods.stream()
                .filter(each -> each.since < each.until)
                .sorted(comparingLong(Period::since))
                .toList()) {
            Period last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && next.since <= last.until) {
                merged.set(merged.size() - 1, new Period(last.since, Math.max(last.until, next.until)));
            } else {
                merged.add(next);
            }
        }
        return new Periods(merged);
    }

    Periods minus(Periods other) {
        if (other.parts.isEmpty()) {
            return this;
        }
        List<Period> rest = new ArrayList<>();
        for (Period part : parts) {
            long since = part.since;
            for (int i = other.firstEndingAfter(since);
                    i < other.parts.size() && other.parts.get(i).since < part.until;
                    i++) {
                rest.addAll(of(since, other.parts.get(i).since).parts);
                since = other.parts.get(i).until;
            }
            rest.addAll(of(since, part.until).parts);
        }
        return new Periods(rest);
    }

    private int firstEndingAfter(long time) {
        int found = Collections.binarySearch(parts, new Period(time, time), comparingLong(Period::until));
        return Math.abs(found + 1);
    }

    long millis() {
        return parts.stream().mapToLong(part -> part.until - part.since).sum();
    }
}
