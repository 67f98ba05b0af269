package io.tidewatch.notification.web.dashboard;

import io.tidewatch.events.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the page's script draws.
 *
 * @param unit bytes, ms, records or count
 * @param times in seconds, oldest first. The first and the last are the ends of the axis.
 * @param summary the chart in words, for those who cannot see it
 */
public record Chart(
        String id, String title, String unit, List<Long> times, List<Series> series, List<Mark> marks, String summary) {
    private static final long SHORTEST_AXIS_SECONDS = 300;

    /** Bars are stacked. A null is a gap. */
    public record Series(String label, boolean bars, List<@Nullable Number> values) {}

    /** {@code kind} is restart, alert or checkpoint-failed. */
    public record Mark(long at, String kind) {}

    /** {@code holds} means that no point follows until the value changes. */
    record Point(Instant at, @Nullable Number value, boolean holds) {}

    /** The time that a chart covers, and what happened in it. */
    record Period(Instant from, Instant until, List<Mark> marks) {}

    /** A line that is broken where points are missing. {@code points} are oldest first. */
    static Chart line(String id, String title, String unit, List<Point> points, Period period) {
        long until = Stream.concat(Stream.of(period.until()), points.stream().map(Point::at))
                        .mapToLong(Instant::getEpochSecond)
                        .max()
                        .orElseThrow()
                + 1;
        long from = Math.min(period.from().getEpochSecond() - 1, until - SHORTEST_AXIS_SECONDS);
        NavigableMap<Long, @Nullable Number> values = new TreeMap<>();
        values.put(from, null);
        values.put(until, null);
        for (int i = 0; i < points.size(); i++) {
            Point point = points.get(i);
            long at = point.at().getEpochSecond();
            long next = i + 1 < points.size() ? points.get(i + 1).at().getEpochSecond() : until;
            if (at >= from || point.holds()) {
                values.put(Math.max(from, at), point.value());
            }
            if (point.holds() && next - 1 > from) {
                values.putIfAbsent(next - 1, point.value());
            } else if (isGapAfter(points, i) && at >= from) {
                values.putIfAbsent(at + 1, null);
            }
        }
        List<Mark> marks = period.marks().stream()
                .filter(mark -> mark.at() >= from && mark.at() <= until)
                .toList();
        Series series = new Series(title, false, new ArrayList<>(values.values()));
        return new Chart(id, title, unit, List.copyOf(values.keySet()), List.of(series), marks, summary(unit, points));
    }

    /** Old points are thinned, so a distance is compared with those beside it. */
    private static boolean isGapAfter(List<Point> points, int position) {
        long beside = Math.max(secondsAfter(points, position - 1), secondsAfter(points, position + 1));
        return beside > 0 && secondsAfter(points, position) > 3 * beside;
    }

    private static long secondsAfter(List<Point> points, int position) {
        return position < 0 || position + 1 >= points.size()
                ? 0
                : Duration.between(
                                points.get(position).at(),
                                points.get(position + 1).at())
                        .toSeconds();
    }

    private static String summary(String unit, List<Point> points) {
        double[] known = points.stream()
                .map(Point::value)
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .toArray();
        return known.length == 0
                ? "No values"
                : "Latest " + Amounts.of(known[known.length - 1], unit) + ", highest "
                        + Amounts.of(DoubleStream.of(known).max().orElseThrow(), unit);
    }

    public long count(String kind) {
        return marks.stream().filter(mark -> mark.kind().equals(kind)).count();
    }

    public String json() {
        return Json.write(this);
    }
}
