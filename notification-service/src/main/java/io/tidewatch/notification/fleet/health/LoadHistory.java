package io.tidewatch.notification.fleet.health;

import io.tidewatch.events.Flow;
import io.tidewatch.events.Vitals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need of a series of back pressure and backlog readings that has no gap.
 *
 * @param pressure since when the back pressure has been at least each level, lowest first
 * @param peak the highest backlog since {@code behindSince}, when it last fell to half of its peak
 */
public record LoadHistory(
        Vitals.Load last, List<Level> pressure, long peak, Instant behindSince, BacklogSeries backlog) {
    /** Readings that are further apart say nothing of the time between them. */
    public static final Duration LONGEST_GAP = Duration.ofMinutes(11);

    public record Level(int percent, Instant since) {}

    static LoadHistory first(Vitals.Load load, @Nullable Flow flow) {
        List<Level> levels = List.of(new Level(load.backpressure(), load.at()));
        return new LoadHistory(load, levels, load.pendingRecords(), load.at(), BacklogSeries.EMPTY.after(load, flow));
    }

    LoadHistory after(Vitals.Load load, @Nullable Flow flow) {
        if (load.at().isAfter(last.at().plus(LONGEST_GAP))) {
            return first(load, flow);
        }
        List<Level> levels = new ArrayList<>(pressure.stream()
                .filter(level -> level.percent() < load.backpressure())
                .toList());
        levels.add(new Level(
                load.backpressure(), pressuredSince(load.backpressure() - 1).orElse(load.at())));
        // A load says 0 for a backlog that is not known, and that is no recovery.
        if (flow != null && flow.backlog() == null && load.pendingRecords() == 0 && backlog.isCurrentAt(load.at())) {
            return new LoadHistory(load, levels, peak, behindSince, backlog);
        }
        long pending = load.pendingRecords();
        boolean caughtUp = pending <= peak / 2;
        return new LoadHistory(
                load,
                levels,
                caughtUp ? pending : Math.max(peak, pending),
                caughtUp ? load.at() : behindSince,
                backlog.after(load, flow));
    }

    public Optional<Instant> pressuredSince(int abovePercent) {
        return pressure.stream()
                .filter(level -> level.percent() > abovePercent)
                .map(Level::since)
                .findFirst();
    }
}
