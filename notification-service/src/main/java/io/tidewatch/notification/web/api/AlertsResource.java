package io.tidewatch.notification.web.api;

import io.tidewatch.access.Caller;
import io.tidewatch.events.Alert;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.web.AlertActions;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.SilenceRequest;
import io.tidewatch.notification.web.query.AlertFilter;
import io.tidewatch.notification.web.query.AlertQueries;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.notification.web.query.SilenceWarnings;
import io.tidewatch.notification.web.query.SilenceWarnings.SilenceJson;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.EnumSet;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** Alerts, with their deliveries and silences. Generated clients use the tags as names, so they must stay. */
@Path("/api/v1")
public final class AlertsResource {
    /** Both are optional. */
    public record Remark(@Nullable String by, @Nullable String comment) {}

    private final AlertQueries queries;
    private final AlertActions actions;
    private final SilenceWarnings warnings;

    AlertsResource(AlertQueries queries, AlertActions actions, SilenceWarnings warnings) {
        this.warnings = warnings;
        this.queries = queries;
        this.actions = actions;
    }

    @GET
    @Path("alerts")
    @Operation(
            summary =
                    "Alerts, newest first. state is firing or resolved. storm gives those that one storm groups."
                            + " job is a name or the engine's job id. since and until are a time, or an age such as 2h. label is such as team=payments")
    public Page<Alert> alerts(
            @QueryParam("state") @Nullable String state, @BeanParam AlertFilter filter, @BeanParam Paging paging) {
        Page<AlertRecord> page = queries.find(state, null, filter, List.of(), paging);
        return new Page<>(queries.present(page.items()), page.next());
    }

    @GET
    @Path("alerts/{id}")
    @Operation(summary = "One alert")
    public Alert alert(@PathParam("id") String id) {
        return queries.alert(id);
    }

    @GET
    @Path("alerts/{id}/timeline")
    @Operation(summary = "What has happened to an alert, newest first")
    public Page<AlertQueries.Entry> timeline(@PathParam("id") String id, @BeanParam Paging paging) {
        return queries.timeline(queries.stored(id).id(), paging);
    }

    @POST
    @Path("alerts/{id}/acknowledge")
    @Tag(name = "Actions Resource")
    @Operation(summary = "Stops an alert's repeats. The body may have by and comment")
    public Alert acknowledge(@PathParam("id") String id, String body, RoutingContext request) {
        return take(AlertActions.Action.ACKNOWLEDGE, id, body, request);
    }

    @POST
    @Path("alerts/{id}/close")
    @Tag(name = "Actions Resource")
    @Operation(summary = "Resolves an alert by hand. The body may have by and comment")
    public Alert close(@PathParam("id") String id, String body, RoutingContext request) {
        return take(AlertActions.Action.CLOSE, id, body, request);
    }

    private Alert take(AlertActions.Action action, String id, String body, RoutingContext request) {
        Remark remark = RequestBodies.read(body, Remark.class);
        UUID alert = queries.stored(id).id();
        actions.take(
                action,
                alert,
                AlertActions.Reach.WHOLE_STORM,
                Caller.of(request),
                Params.name(remark.by()),
                remark.comment());
        return queries.alert(alert.toString());
    }

    @GET
    @Path("deliveries")
    @Tag(name = "Deliveries Resource")
    @Operation(summary = "Deliveries to receivers, newest first. state is pending, delivered or failed")
    public Page<AlertQueries.DeliveryJson> deliveries(
            @QueryParam("alert") @Nullable String alert,
            @QueryParam("receiver") @Nullable String receiver,
            @QueryParam("state") @Nullable String state,
            @BeanParam Paging paging) {
        return queries.deliveries(
                queries.idOf("alert", alert),
                Params.name(receiver),
                Params.choice("state", state, DeliveryStore.State.class),
                paging);
    }

    @POST
    @Path("deliveries/{id}/resend")
    @Tag(name = "Deliveries Resource")
    @Operation(summary = "Sends a failed delivery again, under the same id")
    public AlertQueries.DeliveryJson resend(@PathParam("id") String id, RoutingContext request) {
        AlertActions.Resent resent = actions.resend(id, Caller.of(request));
        if (!resent.hadFailed()) {
            throw ProblemException.conflict("Only a failed delivery can be sent again.", null);
        }
        return resent.delivery();
    }

    /** Generated clients know the list by this name. */
    public record PageSilence(
            List<SilenceJson> items, @Nullable String next) {}

    @GET
    @Path("silences")
    @Tag(name = "Silences Resource")
    @Operation(summary = "Silences, newest first. state is pending, active or ended")
    public PageSilence silences(@QueryParam("state") @Nullable String state, @BeanParam Paging paging) {
        String wanted = Params.choice("state", state, AlertQueries.SilenceState.class);
        Page<Silence> page = queries.silences(
                wanted == null
                        ? EnumSet.allOf(AlertQueries.SilenceState.class)
                        : EnumSet.of(AlertQueries.SilenceState.valueOf(wanted)),
                paging);
        return new PageSilence(warnings.present(page.items()), page.next());
    }

    @POST
    @Path("silences")
    @Tag(name = "Silences Resource")
    @ResponseStatus(201)
    @Operation(
            summary =
                    "Starts a silence. The body has a match, a reason, and endsAt or a duration such as 2h. It may have startsAt")
    public SilenceJson start(String body, RoutingContext request) {
        return warnings.present(
                actions.startSilence(RequestBodies.read(body, SilenceRequest.class), Caller.of(request)));
    }

    @DELETE
    @Path("silences/{id}")
    @Tag(name = "Silences Resource")
    @Operation(summary = "Ends a silence now. The alerts that it muted, and that still fire, are sent")
    public SilenceJson end(@PathParam("id") String id, RoutingContext request) {
        return warnings.present(actions.endSilence(id, Caller.of(request)));
    }
}
