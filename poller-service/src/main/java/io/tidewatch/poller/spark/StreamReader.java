package io.tidewatch.poller.spark;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Flow;
import io.tidewatch.events.Streaming;
import io.tidewatch.events.Streaming.FailedQuery;
import io.tidewatch.poller.engine.ClusterRequests;
import io.tidewatch.poller.watch.PollIntervals;
import io.tidewatch.spark.BatchList;
import io.tidewatch.spark.FailedQueries;
import io.tidewatch.spark.OutputOperation;
import io.tidewatch.spark.Queries;
import io.tidewatch.spark.QueryExecutions;
import io.tidewatch.spark.QueryRow;
import io.tidewatch.spark.SparkApplication;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds out whether an application streams, and how that goes. */
final class StreamReader {
    /** Each Spark job takes one request. A batch with more jobs gets no timings for its operations. */
    private static final int MAX_JOBS = 100;
    /** So that a query which the application starts again is seen running before anyone is told. */
    private static final Duration WHILE_A_QUERY_IS_DOWN = Duration.ofSeconds(10);

    private final SparkApplication application;
    private final ClusterRequests requests;
    private final Supplier<Duration> metricsInterval;
    private final Supplier<Instant> clock;
    private final Instant since;
    private final QueryTracker tracker = new QueryTracker();

    private boolean hasPage;
    private @Nullable Streaming latest;
    private @Nullable Flow flow;

    StreamReader(
            SparkApplication application,
            ClusterRequests requests,
            Supplier<Duration> metricsInterval,
            Supplier<Instant> clock) {
        this.application = application;
        this.requests = requests;
        this.metricsInterval = metricsInterval;
        this.clock = clock;
        this.since = clock.get();
    }

    SparkApplication application() {
        return application;
    }

    /** Null until it is seen streaming. */
    @Nullable
    Streaming latest() {
        return latest;
    }

    @Nullable
    Flow flow() {
        return flow;
    }

    /** Batches are read more often than the series needs. */
    private void updateFlow(Flow next) {
        boolean due = flow == null || !next.at().isBefore(flow.at().plus(metricsInterval.get()));
        if (due && next.isNewsAfter(flow)) {
            flow = next;
        }
    }

    Duration pause(Instant now) {
        if (latest == null) {
            return PollIntervals.beforeLookingForStreams(Duration.between(since, now));
        }
        if (!latest.failedQueries().isEmpty()) {
            return Collections.min(List.of(metricsInterval.get(), WHILE_A_QUERY_IS_DOWN));
        }
        return latest.batches() == null
                ? metricsInterval.get()
                : PollIntervals.beforeNextBatches(
                        Duration.ofMillis(latest.batches().intervalMs()));
    }

    Future<?> read() {
        if (latest != null && latest.batches() == null) {
            return readQueries();
        }
        return requests.find(application.path(BatchList.ROUTE), BatchList::read)
                .compose(batches -> batches.isPresent() ? readBatches(batches.get()) : lookForQueries());
    }

    private Future<Streaming> lookForQueries() {
        return requests.get(application.path(Queries.JOBS_ROUTE), Queries::anyRan)
                .compose(any -> any ? readQueries() : Future.succeededFuture());
    }

    private record Metrics(List<Streaming.Query> gauges, Map<String, String> locations) {}

    /** The servlet can be turned off, and the application still streams. */
    private Future<Streaming> readQueries() {
        Streaming before = requireNonNullElse(latest, new Streaming(null, List.of(), List.of(), List.of(), null));
        return requests.get(Queries.METRICS_PATH, body -> new Metrics(Queries.read(body), Queries.locations(body)))
                .otherwise(new Metrics(before.queries(), Map.of()))
                .compose(metrics -> readPage(metrics.locations(), before)
                        .otherwise(before)
                        .map(read -> {
                            // Each reading is published, so that the rules look at the backlog of a query that stands
                            // still too.
                            flow = tracker.flow(metrics.gauges(), clock.get());
                            Streaming next = read.withQueries(metrics.gauges())
                                    .withFailedQueries(withKnownTimes(read.failedQueries(), before));
                            latest = next;
                            return next;
                        }));
    }

    private Future<Streaming> readPage(Map<String, String> locations, Streaming before) {
        Instant now = clock.get();
        return requests.get(QueryRow.PAGE_PATH, QueryRow::readAll)
                .onSuccess(read -> hasPage = true)
                .compose(rows -> readExecutions(rows)
                        .map(executions -> before.withQueryRuns(
                                        tracker.update(rows, executions.orElse(null), locations, now))
                                .withFailedQueries(FailedQueries.fromPage(rows, now))))
                .recover(unread -> hasPage
                        ? Future.failedFuture(unread)
                        : requests.get(
                                application.path(Queries.JOBS_ROUTE),
                                jobs -> before.withFailedQueries(FailedQueries.fromJobs(jobs, now))));
    }

    private Future<Optional<Map<String, QueryExecutions>>> readExecutions(List<QueryRow> rows) {
        return tracker.needsExecutions(rows)
                ? requests.find(application.path(QueryExecutions.ROUTE), QueryExecutions::read)
                        .otherwise(Optional.empty())
                : Future.succeededFuture(Optional.empty());
    }

    /** A failure that is known keeps its time, also if the query was started again and failed again meanwhile. */
    private static List<FailedQuery> withKnownTimes(List<FailedQuery> failed, Streaming before) {
        return failed.stream()
                .map(query -> before.failedQueries().stream()
                        .filter(known -> known.name().equals(query.name()))
                        .findFirst()
                        .orElse(query))
                .toList();
    }

    /**
     * Reads the operations of the newest batch only. If Spark no longer has its jobs, the batch is reported without
     * them.
     */
    private Future<Streaming> readBatches(BatchList.Reading reading) {
        updateFlow(reading.flow(clock.get()));
        Streaming.Batches batches = reading.batches();
        Map<Instant, List<Streaming.Operation>> splits = new HashMap<>();
        if (latest != null && latest.batches() != null) {
            latest.batches().recent().forEach(batch -> splits.put(batch.time(), batch.operations()));
        }
        Optional<Instant> fresh = batches.recent().stream()
                .findFirst()
                .map(Streaming.Batch::time)
                .filter(time -> !splits.containsKey(time));
        return fresh.map(time -> split(time).onSuccess(operations -> splits.put(time, operations)))
                .orElseGet(Future::succeededFuture)
                .otherwiseEmpty()
                .map(unused ->
                        latest = new Streaming(batches.withOperations(splits), List.of(), List.of(), List.of(), null));
    }

    private Future<List<Streaming.Operation>> split(Instant batch) {
        return requests.get(application.path(OutputOperation.route(batch)), OutputOperation::readAll)
                .compose(operations -> {
                    List<Integer> ids = operations.stream()
                            .flatMap(operation -> operation.jobIds().stream())
                            .distinct()
                            .toList();
                    if (ids.size() > MAX_JOBS) {
                        return Future.succeededFuture(List.of());
                    }
                    return ClusterRequests.sequentially(
                                    ids,
                                    id -> requests.get(
                                                    application.path(OutputOperation.Span.route(id)),
                                                    OutputOperation.Span::read)
                                            .map(span -> Map.entry(id, span)))
                            .map(spans -> spans.stream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue)))
                            .map(jobs -> operations.stream()
                                    .map(operation -> operation.split(jobs))
                                    .toList());
                });
    }
}
