package io.tidewatch.notification.delivery;

import io.tidewatch.access.Caller;
import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Alert;
import io.tidewatch.notification.alerts.TimelineStore;
import io.tidewatch.notification.api.Cursor;
import io.tidewatch.notification.api.Listing;
import io.tidewatch.notification.api.Page;
import io.tidewatch.notification.api.Paging;
import io.tidewatch.notification.api.Params;
import io.tidewatch.notification.api.ProblemException;
import io.tidewatch.notification.receivers.TopicReceiver;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/deliveries")
public final class DeliveriesResource {
    /** {@code id} is the webhook-id that the receiver sees. */
    public record DeliveryJson(
            UUID id,
            UUID alertId,
            Alert.State alertState,
            String receiver,
            DeliveryStore.State state,
            int attempts,
            @Nullable String lastAnswer,
            Instant createdAt,
            @Nullable Instant nextAttemptAt,
            @Nullable Instant endedAt) {}

    private final Database database;
    private final Clock clock;

    DeliveriesResource(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    @GET
    @Operation(summary = "Deliveries to receivers, newest first. state is pending, delivered or failed")
    public Page<DeliveryJson> deliveries(
            @QueryParam("alert") @Nullable String alert,
            @QueryParam("receiver") @Nullable String receiver,
            @QueryParam("state") @Nullable String state,
            @BeanParam Paging paging) {

        Listing listing = new Listing("SELECT * FROM delivery")
                .where("receiver <> :topic", "topic", TopicReceiver.NAME)
                .where("alert = :alert", "alert", Params.id("alert", alert))
                .where("receiver = :receiver", "receiver", Params.name(receiver))
                .where("state = :state", "state", Params.choice("state", state, DeliveryStore.State.class));
        return database.read(handle -> listing.newestFirst(
                handle,
                paging,
                "created_at",
                "id",
                DeliveriesResource::read,
                delivery -> Cursor.of(delivery.createdAt(), delivery.id())));
    }

    @POST
    @Path("{id}/resend")
    @Operation(summary = "Sends a delivery that was given up again, under the same id")
    public DeliveryJson resend(@PathParam("id") String id, RoutingContext request) {
        return database.transaction(handle -> {
            DeliveryJson delivery = find(handle, id);
            if (delivery.state() != DeliveryStore.State.FAILED) {
                throw ProblemException.conflict("Only a delivery that was given up can be sent again.", null);
            }
            Instant now = clock.instant();
            new DeliveryStore(handle).revive(delivery.id(), now);
            new TimelineStore(handle)
                    .add(
                            List.of(new TimelineStore.Note(
                                    delivery.alertId(),
                                    TimelineStore.Kind.RESENT,
                                    delivery.receiver(),
                                    Caller.of(request).name(),
                                    null)),
                            now);
            return find(handle, id);
        });
    }

    private static DeliveryJson find(Handle handle, String id) {
        return Params.id(id)
                .flatMap(wanted -> handle.select("SELECT * FROM delivery WHERE id = ?", wanted)
                        .map(DeliveriesResource::read)
                        .findOne())
                .orElseThrow(() -> ProblemException.notFound("There is no delivery with this id."));
    }

    private static DeliveryJson read(ResultSet row, StatementContext unused) throws SQLException {
        DeliveryStore.State state = DeliveryStore.State.valueOf(row.getString("state"));
        return new DeliveryJson(
                Sql.id(row, "id"),
                Sql.id(row, "alert"),
                Alert.State.valueOf(row.getString("alert_state")),
                row.getString("receiver"),
                state,
                row.getInt("attempts"),
                row.getString("last_answer"),
                Sql.time(row, "created_at"),
                state == DeliveryStore.State.PENDING ? Sql.time(row, "due_at") : null,
                Sql.optionalTime(row, "ended_at"));
    }
}
