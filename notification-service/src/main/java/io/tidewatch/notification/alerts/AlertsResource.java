package io.tidewatch.notification.alerts;

import io.tidewatch.database.Database;
import io.tidewatch.events.Alert;
import io.tidewatch.notification.api.Cursor;
import io.tidewatch.notification.api.Listing;
import io.tidewatch.notification.api.Page;
import io.tidewatch.notification.api.Paging;
import io.tidewatch.notification.api.Params;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.time.Clock;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/alerts")
public final class AlertsResource {
    private final Database database;
    private final AlertPresenter presenter;
    private final Clock clock;

    AlertsResource(Database database, AlertPresenter presenter, Clock clock) {
        this.database = database;
        this.presenter = presenter;
        this.clock = clock;
    }

    @GET
    @Operation(
            summary = "Alerts, newest first. state is firing or resolved. storm gives those that one storm speaks for")
    public Page<Alert> alerts(
            @QueryParam("state") @Nullable String state,
            @QueryParam("rule") @Nullable String rule,
            @QueryParam("storm") @Nullable String storm,
            @BeanParam Paging paging) {
        Listing listing = listing(state, rule, storm);
        return database.read(handle -> {
            Page<AlertStore.Stored> page = newestFirst(handle, listing, paging);
            return new Page<>(presenter.present(handle, page.items()), page.next());
        });
    }

    /** Without those that still wait for their details. */
    public Listing listing(@Nullable String state, @Nullable String rule, @Nullable String storm) {
        String wanted = Params.choice("state", state, Alert.State.class);
        return new Listing("SELECT * FROM alert")
                .where("(held_until IS NULL OR held_until <= :now)", "now", clock.instant())
                .where(
                        wanted == null
                                ? "true"
                                : wanted.equals("FIRING") ? "resolved_at IS NULL" : "resolved_at IS NOT NULL")
                .where(
                        "rule = :rule",
                        "rule",
                        Params.name(rule) == null
                                ? null
                                : Params.rule("rule", rule).toString())
                .where("id IN (SELECT alert FROM audience WHERE storm = :storm)", "storm", Params.id("storm", storm));
    }

    public static Page<AlertStore.Stored> newestFirst(Handle handle, Listing listing, Paging paging) {
        return listing.newestFirst(
                handle,
                paging,
                "started_at",
                "id",
                AlertStore::read,
                alert ->
                        Cursor.of(alert.incident().startedAt(), alert.incident().id()));
    }

    @GET
    @Path("{id}")
    @Operation(summary = "One alert")
    public Alert alert(@PathParam("id") String id) {
        return database.read(handle -> presenter.present(handle, id));
    }

    @GET
    @Path("{id}/timeline")
    @Operation(summary = "What has happened to an alert, newest first")
    public Page<TimelineStore.Entry> timeline(@PathParam("id") String id, @BeanParam Paging paging) {
        Listing listing = new Listing("SELECT * FROM alert_event")
                .where(
                        "alert = :alert",
                        "alert",
                        database.read(handle -> new AlertStore(handle).named(id))
                                .incident()
                                .id());
        return database.read(handle ->
                listing.highestFirst(handle, paging, "number", TimelineStore::read, TimelineStore.Entry::number));
    }
}
