package io.tidewatch.notification.web.query;

import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Json;
import io.tidewatch.events.Masking;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.fleet.Diagnoses;
import io.tidewatch.notification.fleet.health.RunDataStore;
import io.tidewatch.notification.fleet.runs.DeployStore;
import io.tidewatch.notification.fleet.runs.LineageStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.ProblemException;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Jobs, runs and their batches. */
@Singleton
public record RunQueries(Database database, Supplier<Diagnoses> diagnoses, Clock clock) {
    private static final int FEW_JOBS = 300;
    private static final String RUNS = "SELECT " + RunJson.COLUMNS
            + " FROM run JOIN job ON job.id = run.job JOIN cluster ON cluster.id = run.cluster";

    static final String JOBS = "SELECT " + RunJson.COLUMNS + """
            , job.name AS job_name, job.scope FROM job JOIN run ON run.id = job.newest_run JOIN cluster ON cluster.id = run.cluster
            """;

    static final String NAMED = """
            run.id IN (SELECT id FROM run WHERE engine_job_id IN (?, lower(?)) OR name = ?
                UNION SELECT run.id FROM run JOIN job ON job.id = run.job WHERE job.name = ?)
            """;

    /** A job, with its newest run. */
    public record JobJson(UUID id, String name, String source, String scope, RunJson run, Map<String, String> labels) {
        static JobJson read(ResultSet row, Instant now, Diagnoses diagnoses) throws SQLException {
            RunJson run = RunJson.read(row, now, false, diagnoses);
            return new JobJson(
                    Sql.id(row, "job"),
                    Masking.ofName(row.getString("job_name")),
                    run.source(),
                    Masking.ofName(row.getString("scope")),
                    run,
                    run.labels());
        }
    }

    public Page<JobJson> jobs(JobFilter filter, @Nullable String state, Paging paging) {
        Listing listing = filter.applyTo(new Listing(JOBS), clock.instant())
                .where("newest_state = ?", state)
                .byName("job.name", "job.id");
        return database.read(handle ->
                listing.page(handle, paging, (row, context) -> JobJson.read(row, clock.instant(), diagnoses.get())));
    }

    public Page<RunJson> runs(JobFilter filter, @Nullable String state, @Nullable String cluster, Paging paging) {
        Listing listing = filter.applyTo(new Listing(RUNS), clock.instant())
                .where("run.state = ?", state)
                .where("run.cluster = ?", cluster)
                .newestFirst("run.started_at", "run.id");
        return database.read(handle -> {
            if (filter.isOnlyByLabel() && state == null && cluster == null) {
                narrowToNewestOfEachJob(handle, listing, filter, paging);
            }
            return listing.page(
                    handle, paging, (row, context) -> RunJson.read(row, clock.instant(), false, diagnoses.get()));
        });
    }

    /** For the runs of a few jobs, PostgreSQL would read those of all jobs, newest first, until it has a page. */
    private static void narrowToNewestOfEachJob(Handle handle, Listing listing, JobFilter filter, Paging paging) {
        List<UUID> jobs = handle.select(
                        "SELECT id FROM job WHERE labels @> CAST(? AS jsonb) LIMIT ?",
                        LabelFilter.checked(filter.labels()).ofJob(),
                        FEW_JOBS + 1)
                .mapTo(UUID.class)
                .list();
        if (jobs.size() <= FEW_JOBS) {
            String page = "ORDER BY started_at DESC, id DESC LIMIT " + (paging.size() + 1);
            listing.where(
                    "run.id IN (SELECT id FROM unnest(?) wanted, LATERAL (SELECT id, started_at FROM run WHERE job = wanted AND %s %s) own %2$s)"
                            .formatted(listing.afterCursor(paging), page),
                    Sql.uuids(jobs));
        }
    }

    public RunJson run(UUID id) {
        return database.read(handle -> handle.select(RUNS + " WHERE run.id = ?", id)
                        .map((row, context) -> RunJson.read(row, clock.instant(), true, diagnoses.get())
                                .withLineage(RunJson.Lineage.of(
                                        RunStore.read(row), new LineageStore(handle), new DeployStore(handle)))
                                .withRestore(RunJson.Restore.of(new RunDataStore(handle).of(id))))
                        .findOne())
                .orElseThrow(() -> ProblemException.noSuch("run"));
    }

    public Page<Run> ended(Paging paging) {
        Listing listing =
                new Listing("SELECT * FROM run").where("ended_at IS NOT NULL").newestFirst("started_at", "id");
        return database.read(handle -> listing.page(handle, paging, (row, context) -> RunStore.read(row)));
    }

    public Page<Streaming.Batch> batches(UUID run, Paging paging) {
        Listing listing =
                new Listing("SELECT * FROM batch").where("run = ?", run).newestFirst("time", "run");
        return database.read(handle -> listing.page(
                handle, paging, (row, context) -> Json.read(row.getString("batch"), Streaming.Batch.class)));
    }
}
