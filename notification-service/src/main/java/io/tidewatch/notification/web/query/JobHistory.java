package io.tidewatch.notification.web.query;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Json;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** What a job's page shows of its past. */
public record JobHistory(Handle handle) {

    public record Checkpoint(Instant completedAt, long bytes, long durationMs) {}

    /** Runs of this one's job, newest first, beginning at most {@code ahead} after it. */
    public List<Run> runsAround(Run run, int ahead, int limit) {
        return handle.select("""
                SELECT * FROM run WHERE job = ? AND started_at <= (SELECT max(started_at) FROM (
                    SELECT started_at FROM run WHERE job = ? AND started_at >= ? ORDER BY 1 LIMIT ?) ahead)
                ORDER BY started_at DESC, id DESC LIMIT ?
                """, run.job(), run.job(), run.startedAt(), ahead, limit)
                .map((row, context) -> RunStore.read(row))
                .list();
    }

    public Optional<UUID> newestRun(UUID job) {
        return handle.select("SELECT newest_run FROM job WHERE id = ? AND newest_run IS NOT NULL", job)
                .mapTo(UUID.class)
                .findOne();
    }

    public boolean isArchived(Run run) {
        return handle.select("SELECT archived FROM run WHERE id = ?", run.id())
                .mapTo(Boolean.class)
                .one();
    }

    /** The last ones, oldest first. */
    public List<Checkpoint> checkpoints(Run run, int limit) {
        String last = "SELECT * FROM snapshot WHERE run = ? AND bytes IS NOT NULL ORDER BY completed_at DESC LIMIT ?";
        return handle.select("SELECT * FROM (" + last + ") last ORDER BY completed_at", run.id(), limit)
                .mapTo(Checkpoint.class)
                .list();
    }

    /** The last ones, oldest first. */
    public List<Streaming.Batch> batches(Run run, int limit) {
        String sql =
                "SELECT batch FROM (SELECT * FROM batch WHERE run = ? ORDER BY time DESC LIMIT ?) last ORDER BY time";
        return handle.select(sql, run.id(), limit)
                .mapTo(String.class)
                .map(json -> Json.read(json, Streaming.Batch.class))
                .list();
    }

    /** Oldest first. It starts with the last reading before {@code since}, which still held then. */
    public List<FlowQueries.FlowJson> flow(Run run, Instant since, int limit) {
        return handle.createQuery("""
                SELECT * FROM (SELECT * FROM flow WHERE run = :run
                    AND at >= coalesce((SELECT max(at) FROM flow WHERE run = :run AND at < :since), :since) ORDER BY at DESC LIMIT :limit) last
                ORDER BY at
                """)
                .bind("run", run.id())
                .bind("since", since)
                .bind("limit", limit)
                .mapTo(FlowQueries.FlowJson.class)
                .list();
    }

    /** The newest about any of these runs, the open ones first. Advice is left out. */
    public List<AlertRecord> alerts(List<UUID> runs, int limit) {
        String sql =
                "SELECT * FROM alert WHERE runs && ? AND severity <> 'INFO' ORDER BY resolved_at IS NOT NULL, started_at DESC LIMIT ?";
        return handle.select(sql, Sql.uuids(runs), limit)
                .mapTo(AlertRecord.class)
                .list();
    }

    /** What is open about the run, or about its whole cluster. */
    public List<AlertRecord> advice(Run run) {
        String sql =
                "SELECT * FROM alert WHERE cluster = ? AND resolved_at IS NULL AND severity = 'INFO' AND (runs = '{}' OR ? = ANY(runs))";
        return handle.select(sql, run.cluster(), run.id())
                .mapTo(AlertRecord.class)
                .list();
    }
}
