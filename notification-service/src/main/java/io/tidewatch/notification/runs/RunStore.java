package io.tidewatch.notification.runs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Cause;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.tracking.Health;
import io.tidewatch.notification.tracking.Run;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The run table. */
public record RunStore(Handle handle) {
    private static final String SAVE_RUN = """
            INSERT INTO run (id, job, cluster, engine_job_id, name, state, progress, restarts, started_at,
                reported_start, ended_at, cause, snapshots, provisional, first_seen_at, last_seen_at, ran, owes_alert, vitals,
                             health, idle, origin)
            VALUES (:id, :job, :cluster, :jobId, :name, :state, :progress, :restarts, :startedAt, :reportedStart,
                :endedAt, CAST(:cause AS jsonb), CAST(:snapshots AS jsonb), :provisional, :firstSeenAt, :lastSeenAt,
                :ran, :owesAlert, CAST(:vitals AS jsonb), CAST(:health AS jsonb), :idle, :origin)
            ON CONFLICT (id) DO UPDATE SET
                job = excluded.job, cluster = excluded.cluster,
                state = excluded.state, progress = excluded.progress, restarts = excluded.restarts,
                reported_start = excluded.reported_start, ended_at = excluded.ended_at, cause = excluded.cause,
                snapshots = excluded.snapshots, provisional = excluded.provisional,
                last_seen_at = excluded.last_seen_at, ran = excluded.ran, owes_alert = excluded.owes_alert, vitals = excluded.vitals,
                engine_job_id = excluded.engine_job_id, name = excluded.name, started_at = excluded.started_at,
                health = excluded.health, idle = excluded.idle,
                origin = coalesce(run.origin, excluded.origin)
            """;

    public List<Run> byId(Collection<UUID> ids) {
        return ids.isEmpty()
                ? List.of()
                : list(query("SELECT * FROM run WHERE id = ANY(:ids)").bindArray("ids", UUID.class, ids));
    }

    /** Every run with the job id of one of the events, on that event's cluster or under its name. */
    public <T> List<Run> sharingAJobId(List<T> events, Function<T, String> cluster, Function<T, JobReport> job) {
        if (events.isEmpty()) {
            return List.of();
        }
        return list(query("""
                        SELECT run.*
                        FROM (SELECT DISTINCT * FROM unnest(:clusters, :ids, :names)) AS wanted (cluster, id, name)
                        JOIN run ON run.engine_job_id = wanted.id AND (run.cluster = wanted.cluster OR run.name = wanted.name)
                        """)
                .bindArray(
                        "clusters", String.class, events.stream().map(cluster).toList())
                .bindArray(
                        "ids",
                        String.class,
                        events.stream().map(job).map(JobReport::jobId).toList())
                .bindArray(
                        "names",
                        String.class,
                        events.stream().map(job).map(JobReport::name).toList()));
    }

    /** Every live run, and each job's newest. */
    public List<Run> liveOrNewest() {
        return list(query("""
                SELECT * FROM run WHERE ended_at IS NULL
                UNION SELECT run.* FROM job JOIN run ON run.id = job.newest_run
                """));
    }

    /** When the next run with this one's job id and name started, on any cluster. They write to one directory. */
    public Optional<Instant> nextStartUnderItsId(Run run) {
        return handle.select(
                        "SELECT started_at FROM run WHERE engine_job_id = ? AND (name = ? OR cluster = ?) AND started_at > ? ORDER BY 1 LIMIT 1",
                        run.report().jobId(),
                        run.name(),
                        run.cluster(),
                        run.state() == JobState.LOST
                                ? run.lastSeenAt()
                                : run.report().endedAt())
                .map((row, context) -> Sql.time(row, "started_at"))
                .findOne();
    }

    public List<Run> live(Collection<String> clusters) {
        return clusters.isEmpty()
                ? List.of()
                : list(query("SELECT * FROM run WHERE cluster = ANY(:clusters) AND ended_at IS NULL")
                        .bindArray("clusters", String.class, clusters));
    }

    /** Those that owe an alert, or may by the mere passing of time. */
    public List<Run> worrying(Collection<String> clusters) {
        return list(query("SELECT * FROM run WHERE cluster = ANY(:clusters) AND (owes_alert OR idle)")
                .bindArray("clusters", String.class, clusters));
    }

    /** One run of each of these clusters, where it has any. */
    public List<Run> anyOn(Collection<String> clusters) {
        return list(query(
                        "SELECT run.* FROM unnest(:clusters) AS wanted (id), LATERAL (SELECT * FROM run WHERE cluster = wanted.id LIMIT 1) run")
                .bindArray("clusters", String.class, clusters));
    }

    /** By job, the runs that started after one of these. A placeholder's job is not known, so any of its scope counts. */
    public Map<UUID, List<Run>> laterThan(Collection<UUID> ids) {
        return query("""
                SELECT earlier.job AS earlier_job, later.*
                FROM (SELECT job, min(started_at) AS since, bool_or(engine_job_id = cluster) AS placeholder
                      FROM run WHERE id = ANY(:ids) GROUP BY job) earlier,
                LATERAL (SELECT earlier.job AS id
                         UNION SELECT kin.id FROM job own JOIN job kin USING (source, scope)
                         WHERE earlier.placeholder AND own.id = earlier.job AND kin.scope <> '') same
                JOIN run later ON later.job = same.id
                WHERE later.started_at > earlier.since
                """)
                .bindArray("ids", UUID.class, ids)
                .map((row, context) -> Map.entry(Sql.id(row, "earlier_job"), read(row, context)))
                .collect(groupingBy(Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    public Optional<Run> lastWithASnapshotBefore(Run run) {
        return query("""
                        SELECT * FROM run
                        WHERE job = :job AND started_at < :startedAt AND jsonb_strip_nulls(snapshots) <> '{}'
                        ORDER BY started_at DESC LIMIT 1
                        """)
                .bind("job", run.job())
                .bind("startedAt", run.startedAt())
                .map(RunStore::read)
                .findOne();
    }

    /**
     * The runs that a name or an engine's job id may mean: the newest of each job, and those that were still live when
     * it started. A job whose source was renamed is there under both names, and only the new one counts.
     */
    public List<Run> candidates(String nameOrId, @Nullable String cluster) {
        return list(query("""
                        WITH found AS (
                            SELECT *, (SELECT removed FROM cluster WHERE cluster.id = run.cluster) AS removed FROM run
                            WHERE id IN (
                                SELECT id FROM run WHERE engine_job_id = :wanted OR name = :wanted
                                UNION SELECT run.id FROM run JOIN job ON job.id = run.job WHERE job.name = :wanted)
                            AND cluster = coalesce(:cluster, cluster)),
                        named AS (
                            SELECT * FROM found WHERE job NOT IN (
                                SELECT old.job FROM found old JOIN found twin USING (engine_job_id, reported_start)
                                WHERE old.removed AND NOT twin.removed AND old.job <> twin.job))
                        SELECT named.* FROM named
                        JOIN (SELECT job, max(started_at) AS start FROM named GROUP BY job) newest USING (job)
                        WHERE started_at = newest.start OR ended_at IS NULL OR ended_at > newest.start
                        ORDER BY started_at DESC LIMIT 100
                        """).bind("wanted", nameOrId).bind("cluster", cluster));
    }

    /** Notes that the History Server has these. */
    public void markArchived(Collection<JobReport> archives) {
        Sql.batch(handle, """
                UPDATE run SET archived = true
                WHERE engine_job_id = :jobId AND name = :name AND started_at <= :endedAt AND NOT archived
                """, archives, (row, archive) -> row.bindMethods(archive));
    }

    public void save(Collection<Run> runs) {
        Sql.batch(
                handle,
                SAVE_RUN,
                runs,
                (row, run) -> row.bind("id", run.id())
                        .bind("job", run.job())
                        .bind("cluster", run.cluster())
                        .bind("jobId", run.report().jobId())
                        .bind("name", run.name())
                        .bind("state", run.state().name())
                        .bind("progress", run.report().progress())
                        .bind("restarts", run.report().restarts())
                        .bind("startedAt", run.startedAt())
                        .bind("reportedStart", run.report().startedAt())
                        .bind("endedAt", run.report().endedAt())
                        .bind("cause", Sql.json(run.report().cause()))
                        .bind("snapshots", Sql.json(run.report().snapshots()))
                        .bind("provisional", run.report().provisional())
                        .bind("vitals", Sql.json(run.report().vitals()))
                        .bind("health", run.state().isLive() ? Sql.json(run.health()) : null)
                        .bind(
                                "origin",
                                Optional.ofNullable(run.snapshots().restored())
                                        .map(Snapshot::path)
                                        .orElse(null))
                        .bind("idle", run.health().idleSince() != null)
                        .bind("firstSeenAt", run.firstSeenAt())
                        .bind("lastSeenAt", run.lastSeenAt())
                        .bind("ran", run.ran())
                        .bind("owesAlert", run.owesAlert()));
    }

    public void settle(Collection<UUID> ids) {
        Sql.batch(handle, "UPDATE run SET owes_alert = false WHERE id = :id", ids, (row, id) -> row.bind("id", id));
    }

    private Query query(String sql) {
        return handle.createQuery(sql);
    }

    private static List<Run> list(Query query) {
        return query.map(RunStore::read).list();
    }

    public static Run read(ResultSet row, StatementContext unused) throws SQLException {
        return new Run(
                Sql.id(row, "id"),
                Sql.id(row, "job"),
                row.getString("cluster"),
                new JobReport(
                        row.getString("engine_job_id"),
                        row.getString("name"),
                        JobState.valueOf(row.getString("state")),
                        row.getInt("progress"),
                        row.getInt("restarts"),
                        Sql.time(row, "reported_start"),
                        Sql.optionalTime(row, "ended_at"),
                        Sql.json(row, "cause", Cause.class),
                        Sql.json(row, "snapshots", Snapshots.class),
                        row.getBoolean("provisional"),
                        requireNonNullElse(Sql.json(row, "vitals", Vitals.class), Vitals.UNKNOWN)),
                Sql.time(row, "started_at"),
                Sql.time(row, "first_seen_at"),
                Sql.time(row, "last_seen_at"),
                row.getBoolean("ran"),
                row.getBoolean("owes_alert"),
                requireNonNullElse(Sql.json(row, "health", Health.class), Health.UNKNOWN));
    }
}
