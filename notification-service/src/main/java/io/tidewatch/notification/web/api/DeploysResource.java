package io.tidewatch.notification.web.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tidewatch.access.Caller;
import io.tidewatch.database.Database;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Loss;
import io.tidewatch.notification.alerting.evaluation.RuleEvaluator;
import io.tidewatch.notification.fleet.runs.Deploy;
import io.tidewatch.notification.fleet.runs.DeployStore;
import io.tidewatch.notification.fleet.runs.JobRunStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.Permissions;
import io.tidewatch.notification.web.ProblemException;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
public final class DeploysResource {
    /** A longer pause is what a silence is for. */
    private static final Duration LONGEST = Duration.ofDays(1);

    /** Only {@code job} is required. */
    public record Request(
            @Nullable String job,
            @Nullable String cluster,
            @Nullable String duration,
            @Nullable List<String> accept,
            @Nullable String by) {
        Duration checkedDuration() {
            Duration length = Params.parsed("duration", () -> Durations.parse(requireNonNullElse(duration, "30m")));
            if (length.compareTo(LONGEST) > 0) {
                throw ProblemException.badRequest("duration must be at most 24h.");
            }
            return length;
        }

        Set<Loss> checkedLosses() {
            Set<Loss> losses = EnumSet.noneOf(Loss.class);
            for (String word : requireNonNullElse(accept, List.<String>of())) {
                losses.add(Stream.of(Loss.values())
                        .filter(loss -> loss.toString().equalsIgnoreCase(word))
                        .findFirst()
                        .orElseThrow(() -> ProblemException.badRequest("accept may hold only "
                                + Stream.of(Loss.values()).map(Loss::toString).collect(joining(", ")) + ".")));
            }
            return losses;
        }
    }

    /** {@code runId} is the run to be replaced. */
    public record DeployJson(
            UUID id,
            UUID runId,
            String name,
            String cluster,
            @Nullable String announcedBy,
            Instant announcedAt,
            Instant endsAt,
            Set<Loss> acceptedLosses) {}

    private final Database database;
    private final Permissions permissions;
    private final Clock clock;

    DeploysResource(Database database, Permissions permissions, Clock clock) {
        this.database = database;
        this.permissions = permissions;
        this.clock = clock;
    }

    @POST
    @Path("deploys")
    @Operation(summary = "Announces a deploy. The body has job, and may have cluster, duration, accept and by")
    public DeployJson announce(String body, RoutingContext context) {
        Request request = RequestBodies.read(body, Request.class);
        Duration length = request.checkedDuration();
        Set<Loss> losses = request.checkedLosses();
        Run run = database.read(handle -> {
            // The job id of an earlier run still means the job as it is now.
            Run named = NamedRun.find(handle, request.job(), request.cluster());
            return named.state().isLive()
                    ? named
                    : new JobRunStore(handle).liveOrLater(named).orElse(named);
        });
        Caller caller = Caller.of(context);
        Instant now = clock.instant();
        Deploy deploy = database.transaction(handle -> {
            // In the order in which intake takes these two locks.
            RuleEvaluator.evaluateJobAgain(handle, run.job());
            permissions.lockRun(handle, caller, run.id());
            return new DeployStore(handle)
                    .announce(run, losses, caller.nameOr(Params.name(request.by())), now, now.plus(length));
        });
        return new DeployJson(
                deploy.id(), run.id(), run.name(), run.cluster(), deploy.announcedBy(), now, deploy.endsAt(), losses);
    }
}
