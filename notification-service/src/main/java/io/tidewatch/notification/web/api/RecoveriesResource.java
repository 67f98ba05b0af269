package io.tidewatch.notification.web.api;

import static java.util.Objects.requireNonNull;

import io.tidewatch.access.Caller;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.RecoveryActions;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.notification.web.query.RecoveryQueries;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/api/v1")
public final class RecoveriesResource {
    /** Both are optional. */
    public record Request(@Nullable String by, @Nullable String path) {}

    private final RecoveryQueries queries;
    private final RecoveryActions actions;

    RecoveriesResource(RecoveryQueries queries, RecoveryActions actions) {
        this.queries = queries;
        this.actions = actions;
    }

    @GET
    @Path("recoveries")
    @Operation(summary = "Recoveries, newest first. job is a name or the engine's job id")
    public Page<RecoveryQueries.RecoveryJson> recoveries(
            @QueryParam("job") @Nullable String job, @BeanParam Paging paging) {
        return queries.recoveries(Params.search(job), paging);
    }

    @GET
    @Path("runs/{id}/recover")
    @Operation(summary = "What a recovery of this run would run, or why it would be refused. It starts nothing")
    public Recoveries.Plan plan(@PathParam("id") String id) {
        return actions.plan(id);
    }

    @POST
    @Path("runs/{id}/recover")
    @Operation(
            summary =
                    "Starts the run's successor from its restore point, or answers 409 with the reason. The body may have by and path")
    public RecoveryQueries.RecoveryJson recover(@PathParam("id") String id, String body, RoutingContext context) {
        Request request = RequestBodies.read(body, Request.class);
        Recoveries.Answer answer = actions.request(id, request.path(), Caller.of(context), Params.name(request.by()));
        if (answer.recovery() == null) {
            throw ProblemException.conflict(requireNonNull(answer.plan().refusal()), null);
        }
        return queries.present(answer.recovery());
    }
}
