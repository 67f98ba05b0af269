package io.tidewatch.events;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Spark application that was seen streaming says of it.
 *
 * @param batches null unless it uses DStreams
 * @param queries of Structured Streaming. Empty while its metrics are off.
 * @param failedQueries those that ended with an error, and have not been started again
 * @param queryRuns empty if the driver's page of Structured Streaming is off
 * @param checkpointRoot from Spark's settings: a DStream's checkpoint directory, or the one that holds a directory for each query
 */
@RecordBuilder
public record Streaming(
        @Nullable Batches batches,
        List<Query> queries,
        List<FailedQuery> failedQueries,
        List<QueryRun> queryRuns,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String checkpointRoot)
        implements StreamingBuilder.With {
    private static final int MAX_ITEMS = 20;

    /** Assumed until a query has run enough batches to show its trigger. */
    private static final Duration LONG_TRIGGER = Duration.ofHours(1);

    /**
     * How its DStream batches go.
     *
     * @param delayMs how long the oldest unfinished batch has waited, or did wait, to start
     * @param lateInARow how many of the newest batches waited longer than the interval
     * @param processingMs what a batch takes now: the mean of the last, or the time of one that is still at it
     * @param failure why one failed, if that was in the last ten minutes
     * @param recent those that completed last, newest first
     * @param failureTrace the whole text of {@code failure}
     */
    @RecordBuilder
    public record Batches(
            long intervalMs,
            int queued,
            long delayMs,
            int lateInARow,
            long processingMs,
            @Nullable String failure,
            List<Batch> recent,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String failureTrace)
            implements StreamingBatchesBuilder.With {
        public Batches {
            failure = failure == null ? null : Text.message(failure);
            recent = bounded(recent);
            failureTrace = failureTrace == null ? null : Text.trace(failureTrace);
        }

        public Batches withOperations(Map<Instant, List<Operation>> byBatch) {
            return withRecent(recent.stream()
                    .map(batch -> batch.withOperations(byBatch.getOrDefault(batch.time, List.of())))
                    .toList());
        }
    }

    /** {@code operations} is empty for a batch that was not looked into. */
    @RecordBuilder
    public record Batch(Instant time, long schedulingDelayMs, long processingMs, List<Operation> operations)
            implements StreamingBatchBuilder.With {
        public Batch {
            time = Times.checked(time, "time");
            operations = bounded(operations);
        }
    }

    /**
     * An output operation. In {@code executorMs} one of its jobs ran, and in {@code driverMs} none did.
     *
     * @param name with its call site
     */
    public record Operation(int id, String name, long executorMs, long driverMs) {
        public Operation {
            name = Text.name(requireNonNull(name, "name"));
        }
    }

    /** The gauges of a query's last batch. The rates are rows a second. */
    public record Query(
            String name,
            double inputRate,
            double processingRate,
            long latencyMs,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Instant watermark,

            long stateBytes) {
        public Query {
            watermark = watermark == null ? null : Times.checked(watermark, "watermark");
            name = Text.name(requireNonNull(name, "name"));
        }
    }

    /**
     * A query of Structured Streaming that is down.
     *
     * @param name its id, if it has no name
     * @param runId Spark's id of the start that failed
     * @param since when a poller first saw that the query is down
     * @param trace the whole text of {@code error}
     */
    public record FailedQuery(
            String name,
            String runId,
            String error,
            Instant since,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String trace) {
        public FailedQuery {
            name = Text.name(requireNonNull(name, "name"));
            runId = Text.name(requireNonNull(runId, "runId"));
            error = Text.message(requireNonNull(error, "error"));
            since = Times.checked(since, "since");
            trace = trace == null ? null : Text.trace(trace);
        }
    }

    public Streaming {
        queries = bounded(queries);
        failedQueries = failedQueries == null ? List.of() : bounded(failedQueries);
        queryRuns = queryRuns == null ? List.of() : bounded(queryRuns);
        checkpointRoot = checkpointRoot == null || !Text.isPath(checkpointRoot) ? null : Masking.ofPath(checkpointRoot);
    }

    /** Keeps what a poller that has just reached the driver cannot know, such as the location of a query that has ended. */
    Streaming updatedBy(Streaming later) {
        return later.withCheckpointRoot(later.checkpointRoot == null ? checkpointRoot : later.checkpointRoot)
                .withQueryRuns(later.queryRuns.stream()
                        .map(next -> queryRuns.stream()
                                .filter(known -> known.id().equals(next.id()))
                                .findFirst()
                                .map(known -> known.updatedBy(next))
                                .orElse(next))
                        .toList());
    }

    /** A query that was stopped while others go on has done its work, and is left out. */
    public List<QueryRun> wantedQueries() {
        return queryRuns.stream()
                .filter(query -> query.status() != QueryRun.Status.STOPPED || wasStopped())
                .toList();
    }

    /** Whether all of its queries have ended without an error. */
    public boolean wasStopped() {
        return !queryRuns.isEmpty() && queryRuns.stream().allMatch(query -> query.status() == QueryRun.Status.STOPPED);
    }

    /** Empty while all wanted queries run. */
    public Optional<Instant> downSince() {
        return wantedQueries().stream()
                .filter(query -> !query.runs())
                .map(QueryRun::since)
                .min(naturalOrder());
    }

    /** When a query last went on from its checkpoint, by the driver's clock. */
    public Optional<Instant> resumedAt() {
        return wantedQueries().stream()
                .flatMap(query -> Stream.ofNullable(query.batches()))
                .filter(known -> known.firstId() > 0)
                .map(QueryRun.Batches::firstAt)
                .max(naturalOrder());
    }

    /** How long records may wait for the next batch of a healthy query. */
    public Duration longestTrigger() {
        return wantedQueries().stream()
                .map(query -> Optional.ofNullable(query.batches())
                        .map(QueryRun.Batches::intervalMs)
                        .map(Duration::ofMillis)
                        .orElse(LONG_TRIGGER))
                .max(naturalOrder())
                .orElse(LONG_TRIGGER);
    }

    /** By the plugin, or else by {@code configured}, in which {query} is the query's name, or else by Spark's settings. */
    public Optional<String> locationOf(QueryRun query, Optional<String> configured) {
        return Optional.ofNullable(query.location())
                .or(() -> configured.map(pattern -> pattern.replace("{query}", query.name())))
                .or(() -> Optional.ofNullable(checkpointRoot)
                        .filter(unused -> query.hasAName())
                        .map(root -> root + "/" + query.name()));
    }

    private static <T> List<T> bounded(List<T> items) {
        return requireNonNull(items, "a list").stream().limit(MAX_ITEMS).toList();
    }
}
