package io.tidewatch.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Flow;
import io.tidewatch.events.Streaming;
import io.tidewatch.replies.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reply to {@code /streaming/batches}. All times are the driver's, so no other clock matters. */
public final class BatchList {
    public static final String ROUTE = "/streaming/batches";

    private static final int RECENT = 10;
    private static final int AVERAGED = 5;
    private static final int MAX_LATE = 100;
    private static final long RATE_OVER_MS = 60_000;
    private static final long FAILURE_LASTS_MS = Duration.ofMinutes(10).toMillis();

    private record Row(
            long time,
            String status,
            long delay,
            long processing,
            @Nullable Cause failure) {
        boolean is(String wanted) {
            return status.equals(wanted);
        }
    }

    private BatchList() {}

    /** {@code recordsPerSecond} came in during the last minute, or the last batch. It is null before the first batch. */
    public record Reading(
            Streaming.Batches batches, @Nullable Double recordsPerSecond, long queuedRecords, boolean hasRead) {
        public Flow flow(Instant at) {
            return Flow.unknown(at)
                    .withRecordsPerSecond(recordsPerSecond)
                    .withBacklog(queuedRecords)
                    .withWatermarkLagMs(batches.delayMs())
                    .withHasRead(hasRead);
        }
    }

    public static Reading read(byte[] body) {
        JsonNode list = Reply.list(body, "batches");
        Streaming.Batches batches = batches(list);
        long newest = list.valueStream().mapToLong(BatchList::time).max().orElse(0);
        OptionalDouble perBatch = list.valueStream()
                .filter(batch -> time(batch) > newest - RATE_OVER_MS)
                .mapToLong(BatchList::records)
                .average();
        return new Reading(
                batches,
                perBatch.isPresent() && batches.intervalMs() > 0
                        ? perBatch.getAsDouble() * 1e3 / batches.intervalMs()
                        : null,
                list.valueStream()
                        .filter(batch -> batch.path("status").asText().equals("QUEUED"))
                        .mapToLong(BatchList::records)
                        .sum(),
                list.valueStream().anyMatch(batch -> records(batch) > 0));
    }

    private static long records(JsonNode batch) {
        return Reply.count(batch.path("inputSize"));
    }

    private static Streaming.Batches batches(JsonNode list) {
        long newest = list.valueStream().mapToLong(BatchList::time).max().orElse(0);
        long interval = Reply.count(list.at("/0/batchDuration"));
        List<Row> rows = list.valueStream()
                .map(batch -> row(batch, newest))
                .sorted(Comparator.comparingLong(Row::time).reversed())
                .toList();
        List<Row> completed =
                rows.stream().filter(row -> row.is("COMPLETED")).limit(RECENT).toList();
        long usual = (long) completed.stream()
                .limit(AVERAGED)
                .mapToLong(Row::processing)
                .average()
                .orElse(0);
        long atIt = rows.stream()
                .filter(row -> row.is("PROCESSING"))
                .mapToLong(row -> newest - row.time() - row.delay())
                .max()
                .orElse(0);
        Optional<Cause> failure = rows.stream()
                .filter(row ->
                        completed.isEmpty() || row.time() > completed.get(0).time() - FAILURE_LASTS_MS)
                .flatMap(row -> Stream.ofNullable(row.failure()))
                .findFirst();
        return new Streaming.Batches(
                interval,
                (int) rows.stream().filter(row -> row.is("QUEUED")).count(),
                rows.stream()
                        .filter(row -> !row.is("COMPLETED"))
                        .mapToLong(Row::delay)
                        .max()
                        .orElse(0),
                // The newest in the queue have not had the time to be late.
                (int) rows.stream()
                        .dropWhile(row -> row.is("QUEUED") && row.delay() <= interval)
                        .takeWhile(row -> row.delay() > interval)
                        .limit(MAX_LATE)
                        .count(),
                Math.max(usual, atIt),
                failure.map(Cause::summary).orElse(null),
                completed.stream()
                        .map(row -> new Streaming.Batch(
                                Instant.ofEpochMilli(row.time()), row.delay(), row.processing(), List.of()))
                        .toList(),
                failure.map(Cause::trace).orElse(null));
    }

    private static long time(JsonNode batch) {
        return Reply.requiredTime(batch, "batchId").toEpochMilli();
    }

    /** Computed here, because Spark gives no delay for a queued batch, and its mean delay lags far behind. */
    private static Row row(JsonNode batch, long newest) {
        String reason = batch.path("firstFailureReason").asText("Spark gives no reason.");
        return new Row(
                time(batch),
                Reply.text(batch, "status"),
                batch.has("schedulingDelay") ? Reply.count(batch.path("schedulingDelay")) : newest - time(batch),
                Reply.count(batch.path("processingTime")),
                batch.path("numFailedOutputOps").asInt() > 0 ? Cause.of(reason, null) : null);
    }
}
