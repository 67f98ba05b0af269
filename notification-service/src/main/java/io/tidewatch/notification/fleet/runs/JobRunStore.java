package io.tidewatch.notification.fleet.runs;

import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.database.Sql;
import io.tidewatch.events.CheckpointPaths;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** Finds the runs of one job that came before or after each other. */
public record JobRunStore(Handle handle) {
    /** By job, its live runs and its last few, newest first. A job whose only run is live is left out. */
    public Map<UUID, List<Run>> recent(Collection<UUID> jobs) {
        String sql = """
                SELECT run.* FROM job, LATERAL (
                    (SELECT id FROM run WHERE run.job = job.id ORDER BY our_start DESC, id DESC LIMIT 10) UNION SELECT unnest(other_live_runs)) wanted
                JOIN run ON run.id = wanted.id
                WHERE job.id = ANY(?) AND (newest_state IN ('CANCELED', 'FINISHED') OR EXISTS (SELECT FROM run WHERE run.job = job.id AND id <> newest_run))
                ORDER BY our_start DESC, run.id DESC
                """;
        return jobs.isEmpty() ? Map.of() : list(sql, Sql.uuids(jobs)).stream().collect(groupingBy(Run::job));
    }

    /** A run of its job that is live, or else the newest that started after it. */
    public Optional<Run> liveOrLater(Run run) {
        String sql =
                "SELECT * FROM run WHERE job = ? AND id <> ? AND (ended_at IS NULL OR our_start > ?) ORDER BY ended_at IS NULL DESC, our_start DESC LIMIT 1";
        return list(sql, run.job(), run.id(), run.lifetime().start()).stream().findFirst();
    }

    /** The run with this job id, or else the first of the failed run's job that was seen after {@code since}. */
    public Optional<Run> startedFor(Run failed, String jobId, Instant since) {
        String sql = """
                SELECT * FROM run WHERE id <> ? AND (engine_job_id = ? OR (job = ? AND first_seen_at >= ? AND our_start > ?))
                ORDER BY engine_job_id = ? DESC, first_seen_at LIMIT 1
                """;
        return list(
                        sql,
                        failed.id(),
                        jobId,
                        failed.job(),
                        since,
                        failed.lifetime().start(),
                        jobId)
                .stream()
                .findFirst();
    }

    /** By run id, the milliseconds from its end to the start of its job's next run. */
    public Map<UUID, Long> downtimes(Collection<UUID> ended) {
        String sql = """
                SELECT own.id, greatest(0, extract(epoch FROM next.start - own.our_end) * 1000) AS millis FROM run own,
                LATERAL (SELECT our_start AS start FROM run WHERE job = own.job AND our_start > own.our_start AND ran ORDER BY 1 LIMIT 1) next
                WHERE own.id = ANY(?)
                """;
        return ended.isEmpty()
                ? Map.of()
                : handle.select(sql, Sql.uuids(ended))
                        .map((row, context) -> Map.entry(Sql.id(row, "id"), row.getLong("millis")))
                        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** When one of the job's runs was seen to complete the snapshot at this path, by our clock. */
    public Optional<Instant> completionOf(UUID job, String path) {
        return handle.select(
                        """
                SELECT completed_at + (our_start - started_at) AS at FROM snapshot JOIN run ON run.id = snapshot.run
                WHERE job = ? AND right(path, length(?)) = ? LIMIT 1
                """,
                        job,
                        CheckpointPaths.withoutFileSystem(Origins.directory(path)),
                        CheckpointPaths.withoutFileSystem(Origins.directory(path)))
                .map((row, context) -> Sql.time(row, "at"))
                .findOne();
    }

    /** The live runs of each job that has this name in the source, and each one's newest. */
    public List<Run> currentOf(String source, String name) {
        return list("""
                SELECT run.* FROM job JOIN run ON run.id = ANY(newest_run || other_live_runs) WHERE job.source = ? AND job.name = ?
                """, source, name);
    }

    private List<Run> list(String sql, Object... values) {
        return new RunStore(handle).list(sql, values);
    }
}
