package io.tidewatch.notification.runs;

import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.api.Cursor;
import io.tidewatch.notification.api.Listing;
import io.tidewatch.notification.api.Page;
import io.tidewatch.notification.api.Paging;
import io.tidewatch.notification.api.Params;
import io.tidewatch.notification.api.ProblemException;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.time.Clock;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
public final class RunsResource {
    private static final String RUNS =
            "SELECT " + RunJson.COLUMNS + " FROM run JOIN cluster ON cluster.id = run.cluster";

    private static final String JOBS = "SELECT " + RunJson.COLUMNS + """
            , job.name AS job_name, job.scope
            FROM job
            JOIN run ON run.id = job.newest_run
            JOIN cluster ON cluster.id = run.cluster
            """;

    private static final String NAMED = """
            run.id IN (SELECT id FROM run WHERE engine_job_id = :job OR name = :job
                UNION SELECT run.id FROM run JOIN job ON job.id = run.job WHERE job.name = :job)
            """;

    /** A job, with its newest run. */
    record JobJson(UUID id, String name, String source, String scope, RunJson run) {}

    private final Database database;
    private final Clock clock;

    RunsResource(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    @GET
    @Path("jobs")
    @Operation(summary = "Each job with its newest run, by name")
    public Page<JobJson> jobs(@QueryParam("state") @Nullable String state, @BeanParam Paging paging) {
        RowMapper<RunJson> runs = RunJson.mapper(clock.instant(), false);
        RowMapper<JobJson> jobs = (row, context) -> {
            RunJson run = runs.map(row, context);
            return new JobJson(
                    Sql.id(row, "job"), row.getString("job_name"), run.source(), row.getString("scope"), run);
        };
        Listing listing = new Listing(JOBS)
                .where("newest_state = :state", "state", Params.choice("state", state, JobState.class));
        return database.read(handle -> listing.byName(
                handle,
                paging,
                "job.name",
                "job.id",
                jobs,
                job -> new Cursor(job.name(), job.id().toString())));
    }

    @GET
    @Path("runs")
    @Operation(summary = "Runs, newest first. job is a name or the engine's job id")
    public Page<RunJson> runs(
            @QueryParam("job") @Nullable String job,
            @QueryParam("state") @Nullable String state,
            @QueryParam("cluster") @Nullable String cluster,
            @BeanParam Paging paging) {
        Listing listing = new Listing(RUNS)
                .where(NAMED, "job", Params.name(job))
                .where("run.state = :state", "state", Params.choice("state", state, JobState.class))
                .where("run.cluster = :cluster", "cluster", Params.name(cluster));
        return database.read(handle -> listing.newestFirst(
                handle,
                paging,
                "run.started_at",
                "run.id",
                RunJson.mapper(clock.instant(), false),
                run -> Cursor.of(run.startedAt(), run.id())));
    }

    @GET
    @Path("runs/{id}")
    @Operation(summary = "One run, with the stack trace of its latest failure")
    public RunJson run(@PathParam("id") String id) {
        return Params.id(id)
                .flatMap(wanted -> database.read(handle -> handle.createQuery(RUNS + " WHERE run.id = :id")
                        .bind("id", wanted)
                        .map(RunJson.mapper(clock.instant(), true))
                        .findOne()))
                .orElseThrow(() -> ProblemException.notFound("There is no run with this id."));
    }

    @GET
    @Path("runs/{id}/batches")
    @Operation(
            summary =
                    "A Spark run's batches, newest first, with each operation's time on the driver and on the executors")
    public Page<Streaming.Batch> batches(@PathParam("id") String id, @BeanParam Paging paging) {
        UUID run = run(id).id();
        Listing listing = new Listing("SELECT * FROM batch").where("run = :run", "run", run);
        return database.read(handle -> listing.newestFirst(
                handle, paging, "time", "run", BatchStore::read, batch -> Cursor.of(batch.time(), run)));
    }
}
