package io.tidewatch.notification.alerting.messages;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Alert;
import io.tidewatch.messages.Message;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.TimelineStore;
import io.tidewatch.notification.alerting.routing.AlertRoutes;
import io.tidewatch.notification.alerting.routing.MutedDeliveries;
import io.tidewatch.notification.alerting.routing.NotificationLog;
import io.tidewatch.notification.alerting.routing.NotificationPlan;
import io.tidewatch.notification.alerting.routing.Notified;
import io.tidewatch.notification.delivery.AttemptResult;
import io.tidewatch.notification.delivery.Delivery;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.delivery.MessageSource;
import io.tidewatch.notification.delivery.receivers.Outcome;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.settings.ReceiverSettings;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Gives the delivery workers what they need to know of alerts, and adds their attempts to the timeline. */
@Singleton
public record AlertMessages(AlertPresenter presenter) implements MessageSource {
    private static final int MAX_MENTIONS = 20;

    @Override
    public Map<UUID, Alert> render(Handle handle, List<UUID> ids, Alert.State state, String receiver) {
        // A late delivery can say "firing" of an alert that has resolved since.
        String stormsFor = receiver.equals(TopicReceiver.NAME) ? null : receiver;
        return presenter
                .present(handle, new AlertStore(handle).byId(ids), stormsFor, state == Alert.State.FIRING)
                .stream()
                .collect(toMap(Alert::id, alert -> alert));
    }

    @Override
    public Alert customize(Handle handle, Alert alert, String receiver, Instant now) {
        AlertPolicy policy = presenter.policy().get();
        ReceiverSettings settings = policy.settings().receivers().get(receiver);
        // Nobody is woken for an update, or for the end.
        boolean mentions = alert.state() == Alert.State.FIRING
                && !alert.update()
                && policy.settings().routes().values().stream()
                        .anyMatch(route -> route.mentions().isPresent());
        return settings == null
                ? alert
                : Message.customized(
                        alert,
                        settings.template(),
                        mentions ? mentions(handle, policy, alert.id(), receiver, now) : List.of());
    }

    /** Those of the routes that lead to the receiver by now. A storm has those of its alerts. */
    private static List<String> mentions(Handle handle, AlertPolicy policy, UUID id, String receiver, Instant now) {
        AlertStore store = new AlertStore(handle);
        AlertRecord alert = store.byId(List.of(id)).get(0);
        List<AlertRecord> members = alert.isStorm() ? store.inStorm(id, receiver) : List.of(alert);
        AlertRoutes routes = AlertRoutes.of(handle, policy, members, now);
        Map<UUID, Map<String, Notified>> notified = new NotificationLog(handle)
                .of(members.stream().map(AlertRecord::id).toList());
        return members.stream()
                .flatMap(member -> {
                    Map<String, List<String>> receivers = routes.receivers(member);
                    Instant since = NotificationPlan.escalationStart(
                            policy, member, receivers, notified.getOrDefault(member.id(), Map.of()), now);
                    return receivers.getOrDefault(receiver, List.of()).stream()
                            .map(policy::route)
                            .filter(route -> route.after()
                                    .map(after -> !now.isBefore(since.plus(after)))
                                    .orElse(true));
                })
                .flatMap(route -> route.mentions().orElse(List.of()).stream())
                .map(mention -> mention.replaceFirst("^@", ""))
                .distinct()
                .limit(MAX_MENTIONS)
                .toList();
    }

    @Override
    public Optional<String> whyNoUpdate(Handle handle, UUID id) {
        AlertRecord alert = new AlertStore(handle).byId(List.of(id)).get(0);
        return Optional.ofNullable(alert.resolvedAt()).map(unused -> "the alert has resolved");
    }

    @Override
    public Map<UUID, Outcome> muted(Handle handle, List<Delivery> deliveries, Instant now) {
        return new MutedDeliveries(handle, presenter.policy().get(), now).among(deliveries);
    }

    @Override
    public List<UUID> openAlertsOf(Handle handle, String receiver) {
        return new NotificationLog(handle).openAlertsOf(receiver);
    }

    @Override
    public void recordAttempts(Handle handle, List<AttemptResult> results, Instant now) {
        // One that was sent again says what it said at first, which may be long ago.
        new UpdateStore(handle)
                .runsChanged(results.stream()
                        .filter(result -> result.state() == DeliveryStore.State.DELIVERED
                                && result.delivery().revivedAt() != null)
                        .flatMap(result -> Stream.ofNullable(result.delivery().payload()))
                        .flatMap(payload -> payload.runs().stream())
                        .map(Alert.AffectedRun::id)
                        .toList());
        results.stream()
                .filter(result -> result.state() == DeliveryStore.State.DELIVERED)
                .map(AttemptResult::delivery)
                .filter(delivery -> delivery.alertState() == Alert.State.FIRING)
                .collect(groupingBy(Delivery::receiver, mapping(Delivery::alert, toList())))
                .forEach((receiver, alerts) -> new NotificationLog(handle).markReached(alerts, receiver));
        new TimelineStore(handle).add(results.stream().map(AlertMessages::entry).toList(), now);
    }

    private static TimelineStore.NewEntry entry(AttemptResult result) {
        TimelineStore.Kind kind = switch (result.state()) {
            case DELIVERED -> TimelineStore.Kind.DELIVERED;
            case PENDING -> TimelineStore.Kind.FAILED;
            case FAILED -> TimelineStore.Kind.ABANDONED;
            case SKIPPED -> TimelineStore.Kind.SKIPPED;
        };
        Delivery delivery = result.delivery();
        String what =
                delivery.isUpdate() ? "update" : delivery.alertState().name().toLowerCase(Locale.ROOT);
        return new TimelineStore.NewEntry(
                delivery.alert(), kind, delivery.receiver(), null, what + ": " + result.answer());
    }
}
