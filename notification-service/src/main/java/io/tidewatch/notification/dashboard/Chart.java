package io.tidewatch.notification.dashboard;

import io.tidewatch.events.Json;
import io.tidewatch.events.Streaming;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/**
 * What the page's script draws.
 *
 * @param unit bytes or ms
 * @param times in seconds, oldest first
 */
public record Chart(String id, String title, String unit, List<Long> times, List<Series> series) {

    /** Bars are stacked. */
    public record Series(String label, boolean bars, List<Long> values) {}

    record Checkpoint(Instant at, long bytes, long durationMs) {}

    static List<Chart> ofCheckpoints(List<Checkpoint> oldestFirst) {
        List<Long> times = each(oldestFirst, checkpoint -> checkpoint.at().getEpochSecond());
        return times.isEmpty()
                ? List.of()
                : List.of(
                        new Chart(
                                "size",
                                "Checkpoint size",
                                "bytes",
                                times,
                                List.of(new Series("Size", false, each(oldestFirst, Checkpoint::bytes)))),
                        new Chart(
                                "duration",
                                "Checkpoint duration",
                                "ms",
                                times,
                                List.of(new Series("Duration", false, each(oldestFirst, Checkpoint::durationMs)))));
    }

    static Chart ofBatches(List<Streaming.Batch> oldestFirst, long intervalMs) {
        return new Chart(
                "batches",
                "Batch time",
                "ms",
                each(oldestFirst, batch -> batch.time().getEpochSecond()),
                List.of(
                        new Series(
                                "Executors",
                                true,
                                each(
                                        oldestFirst,
                                        batch -> batch.operations().stream()
                                                .mapToLong(Streaming.Operation::executorMs)
                                                .sum())),
                        new Series(
                                "Driver",
                                true,
                                each(
                                        oldestFirst,
                                        batch -> batch.operations().stream()
                                                .mapToLong(Streaming.Operation::driverMs)
                                                .sum())),
                        new Series(
                                "Not split",
                                true,
                                each(oldestFirst, batch -> batch.operations().isEmpty() ? batch.processingMs() : 0)),
                        new Series("Batch interval", false, each(oldestFirst, batch -> intervalMs))));
    }

    private static <T> List<Long> each(List<T> items, Function<T, Long> value) {
        return items.stream().map(value).toList();
    }

    public String json() {
        return Json.write(this);
    }
}
