package io.tidewatch.notification.delivery;

import static java.util.Objects.requireNonNull;

import io.tidewatch.access.Caller;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Severity;
import io.tidewatch.notification.alerts.AlertPresenter;
import io.tidewatch.notification.api.Page;
import io.tidewatch.notification.api.Paging;
import io.tidewatch.notification.api.ProblemException;
import io.tidewatch.notification.receivers.Outcome;
import io.tidewatch.notification.receivers.Receivers;
import io.tidewatch.settings.ReceiverSettings;
import io.tidewatch.settings.Settings;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/api/v1/receivers")
public final class ReceiversResource {
    record ReceiverJson(String name, String type) {}

    record Trial(boolean delivered, String answer) {}

    private final Map<String, ReceiverSettings> settings;
    private final Receivers receivers;
    private final AlertPresenter presenter;
    private final Clock clock;

    ReceiversResource(Settings settings, Receivers receivers, AlertPresenter presenter, Clock clock) {
        this.settings = new TreeMap<>(settings.alerts().receivers());
        this.receivers = receivers;
        this.presenter = presenter;
        this.clock = clock;
    }

    @GET
    @Operation(summary = "The receivers in the settings, by name")
    public Page<ReceiverJson> receivers(@BeanParam Paging paging) {
        return paging.of(
                settings.entrySet().stream()
                        .map(entry -> new ReceiverJson(
                                entry.getKey(), entry.getValue().type().name().toLowerCase(Locale.ROOT))),
                ReceiverJson::name);
    }

    @POST
    @Path("{name}/test")
    @Operation(summary = "Sends a test alert to a receiver, once, and gives its answer")
    public Trial test(@PathParam("name") String name, RoutingContext request) throws InterruptedException {
        if (!settings.containsKey(name)) {
            throw ProblemException.notFound(
                    "There is no receiver of this name. There are: " + String.join(", ", settings.keySet()));
        }
        Alert alert = new Alert(
                UUID.randomUUID(),
                "test",
                Severity.WARNING,
                Alert.State.FIRING,
                "This is a test of the receiver " + name
                        + Optional.ofNullable(Caller.of(request).name())
                                .map(by -> ", sent by " + by)
                                .orElse("") + ". No job is in trouble",
                clock.instant(),
                null,
                null,
                null,
                null,
                List.of(),
                0,
                presenter.publicUrl() + "/",
                List.of(),
                null,
                null,
                null,
                null);
        Outcome outcome = requireNonNull(receivers.byName().get(name)).send(UUID.randomUUID(), alert);
        return new Trial(outcome instanceof Outcome.Delivered, outcome.answer());
    }
}
