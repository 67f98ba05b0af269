package io.tidewatch.notification.web.dashboard;

import io.tidewatch.access.Caller;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.RecoveryActions;
import io.tidewatch.notification.web.query.RunJson;
import io.tidewatch.notification.web.query.RunQueries;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** Shows what a recovery would run, before an operator starts it. */
@Path("/runs/{id}/recover")
@Produces(MediaType.TEXT_HTML)
public final class RecoverPage {
    private final Layouts layouts;
    private final RunQueries runs;
    private final RecoveryActions actions;

    RecoverPage(Layouts layouts, RunQueries runs, RecoveryActions actions) {
        this.layouts = layouts;
        this.runs = runs;
        this.actions = actions;
    }

    @GET
    @Operation(hidden = true)
    public String plan(@PathParam("id") String id, RoutingContext request) {
        Recoveries.Plan plan = actions.plan(id);
        return render(runs.run(Params.idOf("run", id)), plan, request);
    }

    @POST
    @Operation(hidden = true)
    public Response recover(@PathParam("id") String id, String body, RoutingContext request) {
        RunJson run = runs.run(Params.idOf("run", id));
        Recoveries.Answer answer = actions.request(id, new FormFields(body).text("path"), Caller.of(request), null);
        return answer.recovery() == null
                ? Response.status(Response.Status.CONFLICT)
                        .entity(render(run, answer.plan(), request))
                        .build()
                : AlertForms.redirect(request, "runs/" + run.id() + "#recoveries");
    }

    private String render(RunJson run, Recoveries.Plan plan, RoutingContext request) {
        return Templates.recover(layouts.of(request), run, plan, actions.mayActOn(run.id(), Caller.of(request)))
                .render();
    }
}
