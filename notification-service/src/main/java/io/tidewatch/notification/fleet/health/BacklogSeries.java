package io.tidewatch.notification.fleet.health;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.tidewatch.events.Flow;
import io.tidewatch.events.Vitals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A run's backlog since it last had none to speak of, oldest first. The older the readings, the fewer are kept. */
public record BacklogSeries(List<Point> points) {
    static final BacklogSeries EMPTY = new BacklogSeries(List.of());

    private static final int MAX_POINTS = 24;

    /** One or more readings, of which the first was {@code at}. */
    public record Point(Instant at, long lowest, long highest) {}

    /** What the job reads in a second is only on its way, so a healthy job's series stays empty. */
    BacklogSeries after(Vitals.Load load, @Nullable Flow flow) {
        double perSecond = flow == null ? 0 : requireNonNullElse(flow.recordsPerSecond(), 0.0);
        if (load.pendingRecords() <= perSecond) {
            return EMPTY;
        }
        List<Point> kept = new ArrayList<>(points);
        kept.add(new Point(load.at(), load.pendingRecords(), load.pendingRecords()));
        if (kept.size() > MAX_POINTS) {
            int index = IntStream.range(0, kept.size() - 2)
                    .boxed()
                    .min(comparing(each -> lengthForItsAge(kept.get(each), kept.get(each + 2), load.at())))
                    .orElseThrow();
            Point first = kept.get(index);
            Point second = kept.remove(index + 1);
            kept.set(
                    index,
                    new Point(
                            first.at, Math.min(first.lowest, second.lowest), Math.max(first.highest, second.highest)));
        }
        return new BacklogSeries(kept);
    }

    private static double lengthForItsAge(Point from, Point to, Instant now) {
        return Duration.between(from.at, to.at).toMillis()
                / (1.0 + Duration.between(from.at, now).toMillis());
    }

    boolean isCurrentAt(Instant now) {
        return !points.isEmpty() && !now.isAfter(last().at.plus(LoadHistory.LONGEST_GAP));
    }

    public Point first() {
        return points.get(0);
    }

    public Point last() {
        return points.get(points.size() - 1);
    }

    /** The readings of the last {@code span}, and at least three. Empty if the series is shorter. */
    public Optional<BacklogSeries> ofTheLast(Duration span) {
        return IntStream.range(0, points.size() - 2)
                .filter(index -> !points.get(index).at.plus(span).isAfter(last().at))
                .boxed()
                .max(naturalOrder())
                .map(index -> new BacklogSeries(points.subList(index, points.size())));
    }

    public long lowest() {
        return points.stream().mapToLong(Point::lowest).min().orElse(0);
    }

    private long highest() {
        return points.stream().mapToLong(Point::highest).max().orElse(0);
    }

    /** Each third lies higher than the one before. So a dip does not hide a rise, and one step or a sawtooth is none. */
    @JsonIgnore
    public boolean isRising() {
        List<BacklogSeries> thirds = IntStream.range(0, 3)
                .mapToObj(third ->
                        new BacklogSeries(points.subList(third * points.size() / 3, (third + 1) * points.size() / 3)))
                .toList();
        return IntStream.of(1, 2)
                .allMatch(third -> thirds.get(third).lowest()
                                > thirds.get(third - 1).lowest()
                        && thirds.get(third).highest() > thirds.get(third - 1).highest());
    }

    /** At this pace the backlog is gone within a day. */
    @JsonIgnore
    public boolean isCatchingUp() {
        return -growthPerSecond() * Duration.ofDays(1).toSeconds() >= last().lowest;
    }

    /** Below 0 while it shrinks. */
    public double growthPerSecond() {
        double start = first().lowest / 2.0 + first().highest / 2.0;
        return (last().lowest - start)
                * 1e3
                / Math.max(1, Duration.between(first().at, last().at).toMillis());
    }
}
