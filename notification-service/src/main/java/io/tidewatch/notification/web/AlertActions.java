package io.tidewatch.notification.web;

import io.tidewatch.access.Caller;
import io.tidewatch.database.Database;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.TimelineStore;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.alerting.silences.SilenceStore;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.web.query.AlertQueries;
import io.tidewatch.notification.web.query.TypedIds;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What an operator can do, through the API or a page's button. */
@Singleton
public record AlertActions(
        Database database, Dispatcher dispatcher, AlertQueries alerts, Permissions permissions, Clock clock) {
    public enum Action {
        ACKNOWLEDGE,
        CLOSE
    }

    /**
     * What an action on a storm reaches.
     *
     * @param until only its alerts that had started by then, so that nobody acts on what they have not seen
     * @param earlier also the alerts that were sent one by one before it
     */
    public record Reach(Instant until, boolean earlier) {
        public static final Reach WHOLE_STORM = new Reach(Instant.MAX, false);
    }

    /** {@code claimed} is the name that the request gives. Returns true if the action came too late, and only its comment was kept. */
    public boolean take(
            Action action, UUID id, Reach reach, Caller caller, @Nullable String claimed, @Nullable String comment) {
        String text = comment == null || comment.isBlank() ? null : Text.message(comment);
        String by = caller.nameOr(claimed);
        return database.transaction(handle -> {
            List<AlertRecord> reached = reached(handle, permissions.lockAlert(handle, caller, id), reach, caller);
            Instant now = clock.instant();
            List<AlertRecord> changed = switch (action) {
                case ACKNOWLEDGE -> dispatcher.acknowledge(handle, reached, by, text, now);
                case CLOSE -> dispatcher.close(handle, reached, by, text, now);
            };
            return text != null && new TimelineStore(handle).addCommentOnce(id, by, text, now) && changed.isEmpty();
        });
    }

    /** A storm with newer alerts stays as it is itself. */
    private List<AlertRecord> reached(Handle handle, AlertRecord alert, Reach reach, Caller caller) {
        List<AlertRecord> all = new AlertStore(handle).withItsAlerts(alert);
        List<AlertRecord> seen = all.stream()
                .filter(each -> !each.isStorm() && !each.startedAt().isAfter(reach.until()))
                .toList();
        List<AlertRecord> earlier = reach.earlier() ? alerts.sentBefore(handle, alert) : List.of();
        return Stream.concat(
                        (seen.size() < all.size() - 1 ? seen : all).stream(),
                        earlier.stream().filter(each -> permissions.mayActOn(handle, caller, each)))
                .toList();
    }

    public Silence startSilence(SilenceRequest request, Caller caller) {
        Silence silence = request.checked(caller, clock.instant());
        return database.transaction(handle -> {
            permissions.requireAJobFor(handle, caller, silence);
            return dispatcher.startSilence(handle, silence, clock.instant());
        });
    }

    public Silence endSilence(String id, Caller caller) {
        return database.transaction(handle -> {
                    UUID silence = new TypedIds(handle).silence(id);

                    new SilenceStore(handle)
                            .byId(silence)
                            .ifPresent(stored -> Permissions.require(Permissions.mayEnd(caller, stored), caller));
                    return dispatcher.endSilence(handle, silence, caller.name(), clock.instant());
                })
                .orElseThrow(() -> ProblemException.noSuch("silence"));
    }

    /** {@code hadFailed} is false if nothing was done. */
    public record Resent(AlertQueries.DeliveryJson delivery, boolean hadFailed) {}

    public Resent resend(String id, Caller caller) {
        return database.transaction(handle -> {
            permissions.lockAlert(
                    handle, caller, AlertQueries.delivery(handle, id).alertId());
            AlertQueries.DeliveryJson delivery = AlertQueries.delivery(handle, id);
            if (delivery.state() != DeliveryStore.State.FAILED) {
                return new Resent(delivery, false);
            }
            new DeliveryStore(handle).resend(delivery.id(), clock.instant());
            var entry = new TimelineStore.NewEntry(
                    delivery.alertId(), TimelineStore.Kind.RESENT, delivery.receiver(), caller.name(), null);
            new TimelineStore(handle).add(List.of(entry), clock.instant());
            return new Resent(AlertQueries.delivery(handle, id), true);
        });
    }
}
