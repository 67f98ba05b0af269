package io.tidewatch.notification.fleet.history;

import io.tidewatch.events.Snapshot;
import io.tidewatch.notification.fleet.FleetChanges.RunSnapshot;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The snapshot table. */
public record SnapshotStore(Handle handle) {
    /**
     * One statement for all, since most events of a backlog are checkpoints. The caller has locked the runs' clusters, so
     * ON CONFLICT is not needed, and its second record in the write-ahead log is saved.
     */
    public void add(List<RunSnapshot> all) {
        if (all.isEmpty()) {
            return;
        }
        List<Snapshot> snapshots = column(all, RunSnapshot::snapshot);
        handle.createUpdate("""
                INSERT INTO snapshot
                SELECT DISTINCT ON (run, at, kind) run, at, kind, id, path, bytes, duration
                FROM unnest(:runs, :millis, :kinds, :ids, :paths, :bytes, :durations) WITH ORDINALITY AS seen (run, millis, kind, id, path, bytes, duration, place),
                    LATERAL (SELECT to_timestamp(0) + millis * interval '1 ms' AS at) completed
                WHERE NOT EXISTS (SELECT FROM snapshot WHERE run = seen.run AND completed_at = at AND kind = seen.kind OFFSET 0)
                ORDER BY run, at, kind, place
                """)
                .bindArray("runs", UUID.class, column(all, RunSnapshot::run))
                .bindArray(
                        "millis",
                        Long.class,
                        column(snapshots, s -> s.completedAt().toEpochMilli()))
                .bindArray(
                        "kinds", String.class, column(snapshots, s -> s.kind().name()))
                .bindArray("ids", Long.class, column(snapshots, Snapshot::checkpointId))
                // A run has its latest checkpoint's path, and Flink deletes the older ones.
                .bindArray(
                        "paths",
                        String.class,
                        column(snapshots, s -> s.kind() == Snapshot.Kind.CHECKPOINT ? null : s.path()))
                .bindArray("bytes", Long.class, column(all, RunSnapshot::bytes))
                .bindArray("durations", Long.class, column(all, RunSnapshot::durationMs))
                .execute();
    }

    private static <T, V> List<V> column(List<T> rows, Function<T, @Nullable V> value) {
        return rows.stream().map(value).toList();
    }
}
