package io.tidewatch.notification.fleet.runs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Cause;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.health.Health;
import io.tidewatch.notification.fleet.jobs.JobNames;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The run table. */
public record RunStore(Handle handle) {
    private static final String SAVE_RUN = """
            INSERT INTO run (id, job, cluster, engine_job_id, name, state, progress, restarts, started_at,
                reported_start, ended_at, cause, snapshots, provisional, first_seen_at, last_seen_at, ran, owes_alert, vitals,
                             health, idle, origin,
                our_start, our_end, end_inferred,
                end_signalled, engine_version)
            VALUES (:id, :job, :cluster, :jobId, :name, :state, :progress, :restarts, :startedAt, :reportedStart, :endedAt, :cause,
                :snapshots, :provisional, :firstSeenAt, :lastSeenAt, :ran, :needsAlert, :vitals, :health, :idle, :origin, :ourStart, :ourEnd, :endInferred,
                :endSignalled, :engineVersion)
            ON CONFLICT (id) DO UPDATE SET
                job = excluded.job, cluster = excluded.cluster,
                state = excluded.state, progress = excluded.progress, restarts = excluded.restarts,
                reported_start = excluded.reported_start, ended_at = excluded.ended_at, cause = excluded.cause,
                snapshots = excluded.snapshots, provisional = excluded.provisional,
                last_seen_at = excluded.last_seen_at, ran = excluded.ran, owes_alert = excluded.owes_alert, vitals = excluded.vitals,
                engine_job_id = excluded.engine_job_id, name = excluded.name, started_at = excluded.started_at,
                health = excluded.health, idle = excluded.idle,
                origin = coalesce(run.origin, excluded.origin),
                our_start = excluded.our_start, our_end = excluded.our_end, end_inferred = excluded.end_inferred,
                end_signalled = excluded.end_signalled, engine_version = excluded.engine_version, latest = NULL
            """;

    public List<Run> byId(Collection<UUID> ids) {
        if (ids.isEmpty()) {
            return List.of();
        }
        RecentRuns recent = handle.getJdbi().getConfig(RecentRuns.class);
        List<Run> found = new ArrayList<>();
        List<UUID> changed = new ArrayList<>();
        handle.select(
                        "SELECT id, %s AS version FROM run WHERE id = ANY(?)".formatted(RecentRuns.VERSION),
                        Sql.uuids(ids))
                .map((row, context) -> new RecentRuns.Key(Sql.id(row, "id"), row.getString("version")))
                .forEach(key -> recent.find(key).ifPresentOrElse(found::add, () -> changed.add(key.id())));
        if (!changed.isEmpty()) {
            handle.select(
                            "SELECT *, %s AS version FROM run WHERE id = ANY(?)".formatted(RecentRuns.VERSION),
                            Sql.uuids(changed))
                    .map((row, context) -> Map.entry(row.getString("version"), read(row)))
                    .forEach(read -> {
                        recent.add(read.getKey(), read.getValue());
                        found.add(read.getValue());
                    });
        }
        return found;
    }

    public Optional<Run> byId(UUID id) {
        return byId(List.of(id)).stream().findFirst();
    }

    public Set<UUID> existing(Collection<UUID> ids) {
        return handle.select("SELECT id FROM run WHERE id = ANY(?)", Sql.uuids(ids))
                .mapTo(UUID.class)
                .set();
    }

    public Map<UUID, Run> mapById(Collection<UUID> ids) {
        return byId(ids).stream().collect(toMap(Run::id, run -> run));
    }

    public List<Run> live(Collection<String> clusters) {
        return onClusters("SELECT * FROM run WHERE cluster = ANY(?) AND ended_at IS NULL", clusters);
    }

    public List<ListedRun> listLive(Collection<String> clusters) {
        String sql =
                "SELECT id, cluster, engine_job_id, engine_version FROM run WHERE cluster = ANY(?) AND ended_at IS NULL";
        return clusters.isEmpty()
                ? List.of()
                : handle.select(sql, Sql.texts(clusters))
                        .map((row, context) -> new ListedRun(
                                Sql.id(row, "id"),
                                row.getString("cluster"),
                                row.getString("engine_job_id"),
                                row.getString("engine_version")))
                        .list();
    }

    /** By cluster. */
    public Map<String, Integer> countLive(Collection<String> clusters) {
        return handle.select(
                        "SELECT cluster, count(*) FROM run WHERE cluster = ANY(?) AND ended_at IS NULL GROUP BY 1",
                        Sql.texts(clusters))
                .map((row, context) -> Map.entry(row.getString("cluster"), row.getInt("count")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    public List<Run> needingAnAlert(Collection<String> clusters) {
        return onClusters("SELECT * FROM run WHERE cluster = ANY(?) AND owes_alert", clusters);
    }

    public List<Run> endedByThePlugin(Collection<String> clusters) {
        return onClusters("SELECT * FROM run WHERE cluster = ANY(?) AND end_signalled", clusters);
    }

    /** One run of each of these clusters, where it has any. */
    public List<Run> anyOn(Collection<String> clusters) {
        String sql =
                "SELECT run.* FROM unnest(?) AS wanted, LATERAL (SELECT * FROM run WHERE cluster = wanted LIMIT 1) run";
        return onClusters(sql, clusters);
    }

    private List<Run> onClusters(String sql, Collection<String> clusters) {
        return clusters.isEmpty() ? List.of() : list(sql, Sql.texts(clusters));
    }

    /** Every run with the job id of one of the events, on that event's cluster or under its name. */
    public <T> List<Run> sharingAJobId(List<T> events, Function<T, String> cluster, Function<T, JobReport> job) {
        String sql = """
            SELECT run.* FROM (SELECT DISTINCT * FROM unnest(?, ?, ?)) AS wanted (cluster, id, name)
            JOIN run ON run.engine_job_id = wanted.id AND (run.cluster = wanted.cluster OR run.name = wanted.name)
            """;
        return events.isEmpty() ? List.of() : list(sql, columns(events, cluster, job));
    }

    /** The job ids of those events for which their cluster has no run with that id and name. */
    public List<String> unknownJobIds(List<JobChanged> events) {
        String sql = """
            SELECT id FROM (SELECT DISTINCT * FROM unnest(?, ?, ?)) AS wanted (cluster, id, name)
            WHERE NOT EXISTS (SELECT FROM run WHERE engine_job_id = wanted.id AND cluster = wanted.cluster AND name = wanted.name OFFSET 0)
            """;
        Object[] columns = columns(events, JobChanged::key, JobChanged::job);
        return events.isEmpty()
                ? List.of()
                : handle.select(sql, columns).mapTo(String.class).list();
    }

    private static <T> Object[] columns(List<T> events, Function<T, String> cluster, Function<T, JobReport> job) {
        return Stream.of(cluster, job.andThen(JobReport::jobId), job.andThen(JobReport::name))
                .map(column -> Sql.texts(events.stream().map(column).toList()))
                .toArray();
    }

    /** The live runs and each job's newest, without the ended ones that were never restored and are of other jobs. */
    public List<Run> mayUseFilesOf(Collection<UUID> jobs) {
        return list("""
                SELECT * FROM run WHERE (ended_at IS NULL OR id IN (SELECT newest_run FROM job))
                    AND (ended_at IS NULL OR job = ANY(?) OR snapshots IS NULL OR snapshots ->> 'restored' IS NOT NULL)
                """, Sql.uuids(jobs));
    }

    /** When the next run with this one's job id and name started, on any cluster. They write to one directory. */
    public Optional<Instant> nextStartUnderItsId(Run run) {
        String sql =
                "SELECT started_at FROM run WHERE engine_job_id = ? AND (name = ? OR cluster = ?) AND started_at > ? ORDER BY 1 LIMIT 1";
        Instant end =
                run.state() == JobState.LOST ? run.lastSeenAt() : run.report().endedAt();
        return handle.select(sql, run.report().jobId(), run.name(), run.cluster(), end)
                .mapTo(Instant.class)
                .findOne();
    }

    /** By job, the runs that started after one of these. For one that stands for its application, any run of its scope or its fixed URL counts. */
    public Map<UUID, List<Run>> laterThan(Collection<UUID> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        return handle.select("""
                SELECT earlier.job AS earlier_job, later.*
                FROM (SELECT job, min(our_start) AS since, bool_or(engine_job_id = cluster OR name = ?) AS placeholder,
                             min(cluster) AS cluster
                      FROM run WHERE id = ANY(?) GROUP BY job) earlier,
                LATERAL (SELECT earlier.job AS id
                         UNION SELECT kin.id FROM job own JOIN job kin USING (source, scope)
                         WHERE earlier.placeholder AND own.id = earlier.job
                             AND (kin.scope <> '' OR earlier.cluster = own.source)) same
                JOIN run later ON later.job = same.id
                WHERE later.our_start > earlier.since
                """, JobNames.FAILED_MAIN, Sql.uuids(ids))
                .map((row, context) -> Map.entry(Sql.id(row, "earlier_job"), read(row)))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    /** Whether its Spark job has streamed, and has not finished as a batch application since. */
    public boolean isOfASparkStream(Run run) {
        String sql = """
                SELECT other.vitals ->> 'streaming' IS NOT NULL
                FROM (SELECT id FROM job WHERE id = :job
                      UNION SELECT kin.id FROM job own JOIN job kin USING (source, scope)
                      WHERE :placeholder AND own.id = :job AND kin.scope <> '') same,
                LATERAL (SELECT vitals, started_at FROM run
                         WHERE job = same.id AND (state = 'FINISHED' OR vitals ->> 'streaming' IS NOT NULL)
                         ORDER BY started_at DESC LIMIT 1) other
                ORDER BY other.started_at DESC LIMIT 1
                """;
        return run.isSparkStream()
                || handle.createQuery(sql)
                        .bind("job", run.job())
                        .bind("placeholder", run.isPlaceholder())
                        .mapTo(Boolean.class)
                        .findOne()
                        .orElse(false);
    }

    public Optional<Run> lastWithASnapshotBefore(Run run) {
        String sql =
                "SELECT * FROM run WHERE job = ? AND started_at < ? AND jsonb_strip_nulls(snapshots) <> '{}' ORDER BY started_at DESC LIMIT 1";
        return list(sql, run.job(), run.startedAt()).stream().findFirst();
    }

    /**
     * The runs that a name or an engine's job id may mean: the newest of each job, and those that were still live when
     * it started. A job whose source was renamed is there under both names, and only the new one counts.
     */
    public List<Run> candidates(String nameOrId, @Nullable String cluster) {
        return list("""
                WITH found AS (
                            SELECT *, (SELECT removed FROM cluster WHERE cluster.id = run.cluster) AS removed FROM run
                            WHERE id IN (
                                SELECT id FROM run WHERE engine_job_id IN (?, lower(?)) OR name = ?
                                UNION SELECT run.id FROM run JOIN job ON job.id = run.job WHERE job.name = ?)
                        AND cluster = coalesce(?, cluster)),
                        named AS (
                            SELECT * FROM found WHERE job NOT IN (
                                SELECT old.job FROM found old JOIN found twin USING (engine_job_id, reported_start)
                                WHERE old.removed AND NOT twin.removed AND old.job <> twin.job))
                        SELECT named.* FROM named
                        JOIN (SELECT job, max(started_at) AS start FROM named GROUP BY job) newest USING (job)
                        WHERE started_at = newest.start OR ended_at IS NULL OR ended_at > newest.start
                        ORDER BY started_at DESC LIMIT 100
                        """, nameOrId, nameOrId, nameOrId, nameOrId, cluster);
    }

    /** Notes that the History Server has these. Runs can share a job id, so their times must overlap. */
    public void markArchived(Collection<JobReport> archives) {
        String sql = """
                UPDATE run SET archived = true
                WHERE engine_job_id = :jobId AND name = :name AND started_at <= :endedAt AND ended_at >= :startedAt AND NOT archived
                """;
        Sql.batch(handle, sql, archives);
    }

    /**
     * {@code stored} has those of them that are in the table, as they were read. A run that needs an alert at once is stored as
     * if it had it, which saves writing the row and its indexes twice. The rules get such a run from memory, in the same transaction.
     */
    public void save(Collection<Run> runs, Collection<Run> stored) {
        Map<UUID, Run> before = stored.stream().collect(toMap(Run::id, run -> run, (run, again) -> run));

        Sql.batch(
                handle,
                SAVE_RUN,
                new LatestReadingsStore(handle).saveWherePossible(runs, before),
                (row, run) -> row.bindMethods(run.report())
                        .bindMethods(run)
                        .bind("needsAlert", run.needsAlert() && !run.needsAlertAtOnce())
                        .bind("startedAt", run.startedAt())
                        .bind("reportedStart", run.report().startedAt())
                        .bindByType("snapshots", run.report().snapshots(), Snapshots.class)
                        .bindByType("health", run.state().isOutcome() ? null : run.health(), Health.class)
                        .bind("ourStart", run.lifetime().start())
                        .bind("ourEnd", run.lifetime().end())
                        .bind("endInferred", run.lifetime().endInferred())
                        .bind("idle", run.state().isLive() && run.health().idleSince() != null));
    }

    /** {@link #save} leaves it alone. */
    public void explain(UUID run, LoggedFailure failure) {
        handle.execute("UPDATE run SET logged_failure = ? WHERE id = ?", failure, run);
    }

    public void setNeedsAlert(Collection<UUID> ids, boolean needed) {
        if (!ids.isEmpty()) {
            handle.execute("UPDATE run SET owes_alert = ? WHERE id = ANY(?)", needed, Sql.uuids(ids));
        }
    }

    List<Run> list(String sql, @Nullable Object... values) {
        return handle.select(sql, values).map((row, context) -> read(row)).list();
    }

    public static Run read(ResultSet row) throws SQLException {
        Run run = readColumns(row);
        String latest = row.getString("latest");
        return latest == null ? run : LatestReadingsStore.read(latest).addTo(run);
    }

    private static Run readColumns(ResultSet row) throws SQLException {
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
                        requireNonNullElse(Sql.json(row, "vitals", Vitals.class), Vitals.UNKNOWN),
                        row.getBoolean("end_signalled")),
                Sql.time(row, "started_at"),
                new Lifetime(
                        Sql.time(row, "our_start"), Sql.optionalTime(row, "our_end"), row.getBoolean("end_inferred")),
                Sql.time(row, "first_seen_at"),
                Sql.time(row, "last_seen_at"),
                row.getBoolean("ran"),
                row.getBoolean("owes_alert"),
                requireNonNullElse(Sql.json(row, "health", Health.class), Health.UNKNOWN),
                row.getString("origin"),
                row.getString("engine_version"),
                Sql.json(row, "logged_failure", LoggedFailure.class));
    }
}
