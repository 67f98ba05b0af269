package io.tidewatch.notification.web.api;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Database;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.Leftover;
import io.tidewatch.notification.restore.LeftoverFinder;
import io.tidewatch.notification.restore.RestoreChecks;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.notification.web.query.RunQueries;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What is in checkpoint storage. */
@Path("/api/v1")
public final class RestorePointResource {
    /** {@code unchecked} counts the page's runs whose storage could not be read, and which may have left more. */
    record Leftovers(List<Leftover> items, @Nullable String next, int unchecked) {}

    record Candidate(UUID runId, String name, String jobId, String cluster, JobState state, Instant startedAt) {
        static Candidate of(Run run) {
            return new Candidate(
                    run.id(), run.name(), run.report().jobId(), run.cluster(), run.state(), run.startedAt());
        }
    }

    private final Database database;
    private final RestoreChecks checks;
    private final RunQueries runs;
    private final LeftoverFinder finder;

    RestorePointResource(Database database, RestoreChecks checks, RunQueries runs, LeftoverFinder finder) {
        this.database = database;
        this.checks = checks;
        this.runs = runs;
        this.finder = finder;
    }

    @GET
    @Path("leftovers")
    @Tag(name = "Leftovers Resource")
    @Operation(
            summary =
                    "The checkpoint directories of ended runs, and what still uses each. limit counts the runs looked at")
    public Leftovers leftovers(@BeanParam Paging paging) {
        Page<Run> ended = runs.ended(paging);
        return finder.find(ended.items())
                .map(found -> new Leftovers(found.leftovers(), ended.next(), found.unchecked()))
                .orElseThrow(() -> ProblemException.unavailable("The archive service does not answer."));
    }

    @GET
    @Path("restore-point")
    @Operation(summary = "What to restore a job from. job is a name or the engine's job id")
    public RestorePoint restorePoint(
            @QueryParam("job") @Nullable String job, @QueryParam("cluster") @Nullable String cluster) {
        String wanted = Params.name(job);
        if (wanted == null) {
            throw ProblemException.badRequest("job is required: a job's name, or the engine's job id.");
        }
        Run run =
                database.read(handle -> theOne(handle, new RunStore(handle).candidates(wanted, Params.name(cluster))));
        return checks.checkNow(run);
    }

    /** Guessing could restore one program from another's state. */
    private static Run theOne(Handle handle, List<Run> newestFirst) {
        if (newestFirst.isEmpty()) {
            throw ProblemException.notFound("No job has this name or id.");
        }
        Run newest = newestFirst.get(0);
        // An archive does not say whose job it was. One that ended before the newest run began is not a second match.
        Set<String> archives = new ClusterStore(handle)
                .of(newestFirst).values().stream()
                        .filter(ClusterState::isArchive)
                        .map(ClusterState::id)
                        .collect(toSet());
        List<Run> rivals = newestFirst.stream()
                .filter(run ->
                        !newest.follows(run) || !(run.job().equals(newest.job()) || archives.contains(run.cluster())))
                .toList();
        if (rivals.size() > 1) {
            throw ProblemException.conflict(
                    "This could mean several runs. Give the cluster, or the engine's job id.",
                    rivals.stream().map(Candidate::of).toList());
        }
        return newest;
    }
}
