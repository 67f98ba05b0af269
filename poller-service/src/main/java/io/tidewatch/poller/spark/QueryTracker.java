package io.tidewatch.poller.spark;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Flow;
import io.tidewatch.events.QueryRun;
import io.tidewatch.events.Streaming;
import io.tidewatch.spark.QueryExecutions;
import io.tidewatch.spark.QueryRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows one driver's queries from reading to reading. */
final class QueryTracker {
    /** The executions are a long list, so an idle query's are read only this often. */
    private static final int READINGS_WHILE_IDLE = 5;

    private List<QueryRow> rows = List.of();
    private List<QueryRun> runs = List.of();
    private List<Streaming.Query> gauges = List.of();
    private int sinceExecutions;

    /** Before {@link #update}. A query that finishes batch after batch needs none. */
    boolean needsExecutions(List<QueryRow> next) {
        return next.stream().anyMatch(row -> {
            Optional<QueryRun> known =
                    runOf(row.name()).filter(run -> run.runId().equals(row.runId()) && run.status() == row.status());
            if (known.isEmpty() || !known.get().runs()) {
                return known.isEmpty();
            }
            QueryRun.Batches batches = known.get().batches();
            long advanced = advanceOf(row);
            return (batches != null && batches.runningMs() > 0)
                    || advanced == 1
                    || (advanced > 1
                            ? batches == null || batches.intervalMs() == null
                            : sinceExecutions >= READINGS_WHILE_IDLE - 1);
        });
    }

    /** {@code executions} is null if they were not read. {@code locations} are by the query's id. */
    List<QueryRun> update(
            List<QueryRow> next,
            @Nullable Map<String, QueryExecutions> executions,
            Map<String, String> locations,
            Instant now) {
        runs = next.stream()
                .map(row -> after(row, executions == null ? null : executions.get(row.runId()), locations, now))
                .toList();
        rows = next;
        sinceExecutions = executions == null ? sinceExecutions + 1 : 0;
        return runs;
    }

    private QueryRun after(
            QueryRow row, @Nullable QueryExecutions executions, Map<String, String> locations, Instant now) {
        Optional<QueryRun> named = runOf(row.name());
        Optional<QueryRun> sameId = named.filter(run -> run.id().equals(row.id()));
        Optional<QueryRun> sameStart = sameId.filter(run -> run.runId().equals(row.runId()));
        return new QueryRun(
                row.name(),
                row.id(),
                row.runId(),
                row.status(),
                sameStart
                        .filter(run -> run.status() == row.status())
                        .map(QueryRun::since)
                        .orElse(now),
                executions != null ? executions.lastFinished() : batchOf(row, sameId),
                Optional.ofNullable(locations.get(row.id()))
                        .or(() -> sameId.map(QueryRun::location))
                        .orElse(null),
                sameId.isPresent()
                        ? sameId.get().replacedId()
                        : named.filter(run -> run.batchId() != null)
                                .map(QueryRun::id)
                                .orElse(null),
                executions != null
                        ? executions.batches()
                        : sameStart
                                .map(QueryRun::batches)
                                .map(known -> advanceOf(row) > 0 ? known.withRunningMs(0) : known)
                                .orElse(null));
    }

    /** A query that has run no batch since its start is idle, so the page shows its next one. */
    private @Nullable Long batchOf(QueryRow row, Optional<QueryRun> known) {
        return advanceOf(row) > 1
                ? row.latestBatch()
                : known.map(QueryRun::batchId)
                        .or(() -> Optional.ofNullable(row.latestBatch())
                                .filter(id -> id > 0)
                                .map(id -> id - 1))
                        .orElse(null);
    }

    /** By how many batches since the last reading. */
    private long advanceOf(QueryRow row) {
        Long now = row.latestBatch();
        return rows.stream()
                .filter(before -> before.runId().equals(row.runId()))
                .findFirst()
                .map(before -> now == null ? 0 : now - Objects.requireNonNullElse(before.latestBatch(), -1L))
                .orElse(0L);
    }

    private Optional<QueryRun> runOf(String name) {
        return runs.stream().filter(run -> run.name().equals(name)).findFirst();
    }

    /**
     * After {@link #update}. The gauges show only each query's last batch. A rate of 0 there does not prove that nothing was read
     * between two readings, so it never counts as a source that ran dry.
     */
    Flow flow(List<Streaming.Query> next, Instant now) {
        List<Streaming.Query> before = gauges;
        gauges = next;
        if (next.isEmpty()) {
            return Flow.unknown(now)
                    .withRecordsPerSecond(
                            rows.isEmpty()
                                    ? null
                                    : rows.stream()
                                            .filter(row -> row.status() == QueryRun.Status.RUNNING)
                                            .mapToDouble(QueryRow::inputRate)
                                            .sum());
        }
        Optional<Streaming.Query> held = next.stream()
                .filter(query -> before.stream().anyMatch(earlier -> holdsItsWatermark(earlier, query)))
                .findFirst();
        Optional<Streaming.Query> lowest = next.stream()
                .filter(query -> query.watermark() != null)
                .min(comparing(query -> requireNonNull(query.watermark())));
        return Flow.unknown(now)
                .withRecordsPerSecond(
                        next.stream().mapToDouble(Streaming.Query::inputRate).sum())
                .withWatermarkLagMs(next.stream()
                        .mapToLong(Streaming.Query::latencyMs)
                        .max()
                        .orElseThrow())
                .withWatermark(
                        held.or(() -> lowest).map(Streaming.Query::watermark).orElse(null))
                .withHeldWatermark(held.map(query ->
                                new Flow.HeldWatermark(query.name(), query.name(), List.of(), false, List.of()))
                        .orElse(null));
    }

    /** Gauges that are all the same are those of the same batch. */
    private static boolean holdsItsWatermark(Streaming.Query before, Streaming.Query now) {
        return now.name().equals(before.name())
                && !now.equals(before)
                && now.inputRate() > 0
                && now.watermark() != null
                && now.watermark().equals(before.watermark());
    }
}
