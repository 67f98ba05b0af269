package io.tidewatch.notification.fleet.clusters;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An application's containers, and how they have grown since its jobs last worked.
 *
 * @param rises how often the count reached a new height
 * @param since the first of those
 */
public record Containers(
        int count, int base, int peak, int rises, @Nullable Instant since) {
    static Containers steady(int count) {
        return new Containers(count, count, count, 0, null);
    }

    /** Containers that never start are given back and asked for again, so a dip does not end a growth. */
    Containers counted(int now, Instant at) {
        if (now <= base) {
            return steady(now);
        }
        return now > peak
                ? new Containers(now, base, now, rises + 1, requireNonNullElse(since, at))
                : new Containers(now, base, peak, rises, since);
    }
}
