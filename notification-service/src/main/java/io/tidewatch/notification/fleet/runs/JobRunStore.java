package io.tidewatch.notification.fleet.runs;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.tidewatch.database.Sql;
import io.tidewatch.events.CheckpointPaths;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** Finds the runs of one job that came before or after each other. */
public record JobRunStore(Handle handle) {
    /** A run notices at its next checkpoint that another has fenced it. */
    private static final Duration FENCED_WITHIN = Duration.ofMinutes(10);

    /** By job, its live runs and its last few, newest first. A job whose only run is live is left out, unless a query of it has got a new id. */
    public Map<UUID, List<Run>> recent(Collection<UUID> jobs) {
        String sql = """
                SELECT run.* FROM job, LATERAL (
                    (SELECT id FROM run WHERE run.job = job.id ORDER BY our_start DESC, id DESC LIMIT 10) UNION SELECT unnest(other_live_runs)) wanted
                JOIN run ON run.id = wanted.id
                WHERE job.id = ANY(?) AND (newest_state IN ('CANCELED', 'FINISHED') OR EXISTS (SELECT FROM run WHERE run.job = job.id AND (id <> newest_run OR jsonb_path_exists(vitals, '$.streaming.queryRuns[*].replacedId'))))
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

    /** Another run of the same program that was live at this time, or else just before. */
    public Optional<Run> copyOf(Run run, Instant at) {
        return list(
                        "SELECT * FROM run WHERE job = ? AND id <> ? AND our_start <= ? AND coalesce(our_end > ?, true) ORDER BY our_end DESC LIMIT 10",
                        run.job(),
                        run.id(),
                        at,
                        at.minus(FENCED_WITHIN))
                .stream()
                .filter(other -> !other.isAnotherProgramThan(run) && !other.follows(run) && !run.follows(other))
                .findFirst();
    }

    /** The first of its job that started after its end. */
    Optional<Run> next(Run run) {
        return list(
                        "SELECT * FROM run WHERE job = ? AND our_start > ? ORDER BY our_start LIMIT 10",
                        run.job(),
                        run.lifetime().start())
                .stream()
                .filter(later -> later.continuesTheJobOf(run))
                .findFirst();
    }

    /** A live run with its job id and name under another job, as when two sources lead to one cluster. */
    public Optional<Run> liveTwin(Run run) {
        return list(
                        "SELECT * FROM run WHERE engine_job_id = ? AND name = ? AND id <> ? AND ended_at IS NULL LIMIT 1",
                        run.report().jobId(),
                        run.name(),
                        run.id())
                .stream()
                .findFirst();
    }

    /** The newest run of each other job with its name in its source, if that has been live at any time since its start. */
    public List<Run> namesakes(Run run) {
        return list("""
                SELECT run.* FROM job own JOIN job other USING (source, name) JOIN run ON run.id = other.newest_run
                WHERE own.id = ? AND other.id <> own.id AND coalesce(our_end > ?, true)
                """, run.job(), run.lifetime().start());
    }

    /** The run with this job id, or else the first successor of the failed run that was seen after {@code since}. */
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
                .findFirst()
                .or(() -> new LineageStore(handle)
                        .successorOf(failed)
                        .filter(later -> !later.firstSeenAt().isBefore(since)));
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

    /** The live runs and the newest of each job that has this name in the source, by the job's YARN user or namespace. */
    public Map<String, List<Run>> currentOf(String source, String name) {
        return handle.select("""
                SELECT run.*, split_part(scope, '/', 1) AS owner FROM job JOIN run ON run.id = ANY(newest_run || other_live_runs)
                WHERE job.source = ? AND job.name = ?
                """, source, name)
                .map((row, context) -> Map.entry(row.getString("owner"), RunStore.read(row)))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    /** By YARN user or namespace, for how many seconds between the two times its jobs of this name ran. */
    public Map<String, Long> secondsRun(String source, String name, Instant from, Instant until) {
        return handle.select("""
                SELECT split_part(scope, '/', 1) AS owner, sum(extract(epoch FROM coalesce(our_end, ?) - greatest(our_start, ?))) AS seconds
                FROM job JOIN run ON run.job = job.id WHERE job.source = ? AND job.name = ? AND coalesce(our_end > ?, true) GROUP BY 1
                """, until, from, source, name, from)
                .map((row, context) -> Map.entry(row.getString("owner"), row.getLong("seconds")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private List<Run> list(String sql, Object... values) {
        return new RunStore(handle).list(sql, values);
    }
}
