package io.tidewatch.notification.fleet.history;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The failure table: how often each run was seen to have each kind of failure. A run keeps only its latest cause. */
public record FailureStore(Handle handle) {

    /** A failure that is reported again, as by an archive, is not after {@code sameUntil} of the last. */
    public record Row(UUID run, UUID kind, Instant at, Instant sameUntil) {}

    /** Counts the latest failure of each of these runs. */
    public void add(Collection<Run> runs) {
        List<Row> rows = runs.stream()
                .flatMap(run -> run.failure().stream().map(cause -> {
                    Instant at = Objects.requireNonNullElse(cause.at(), run.startedAt());
                    return new Row(run.id(), FailureKind.of(cause), at, at.plus(Vitals.Failure.ONE_INCIDENT));
                }))
                .toList();
        Sql.batch(handle, """
                INSERT INTO failure VALUES (:run, :kind, 1, :sameUntil)
                ON CONFLICT (run, kind) DO UPDATE SET times = failure.times + 1, counted_until = excluded.counted_until
                WHERE failure.counted_until < :at
                """, rows);
    }

    /** How often the run's latest failure had happened before, in this run and in its job's earlier ones. */
    public int timesBefore(Run run) {
        return run.failure()
                .map(FailureKind::of)
                .map(kind -> Math.max(0, counted(run, kind) - 1))
                .orElse(0);
    }

    private int counted(Run run, UUID kind) {
        String sql =
                "SELECT coalesce(sum(times), 0) FROM failure JOIN run ON run.id = failure.run WHERE job = ? AND started_at <= ? AND kind = ?";
        return handle.select(sql, run.job(), run.startedAt(), kind)
                .mapTo(Integer.class)
                .one();
    }
}
