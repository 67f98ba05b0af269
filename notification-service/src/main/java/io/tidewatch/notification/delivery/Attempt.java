package io.tidewatch.notification.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Alert;
import io.tidewatch.notification.delivery.receivers.Outcome;
import io.tidewatch.notification.delivery.receivers.Receiver;
import io.tidewatch.notification.delivery.receivers.Recipients;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** One attempt of a claimed delivery. It is prepared in a transaction, and made outside of it. */
@FunctionalInterface
interface Attempt {
    Outcome make() throws InterruptedException;

    static Attempt prepare(Handle handle, MessageSource messages, Receiver receiver, Delivery delivery, Instant now) {
        DeliveryStore store = new DeliveryStore(handle);
        List<Delivery> earlier = store.before(delivery);
        if (delivery.isUpdate() && !delivery.isRefresh()) {
            Optional<String> reason = messages.whyNoUpdate(handle, delivery.alert())
                    .or(() -> lastNotified(earlier).flatMap(time -> receiver.whyNoUpdate(time, now)));
            if (reason.isPresent()) {
                return () -> new Outcome.Skipped(reason.get());
            }
        }
        Alert payload = store.payload(delivery.id(), () -> render(handle, messages, receiver, delivery, earlier, now));
        List<Recipients> unfinished = earlier.stream()
                .filter(each -> each.state() == DeliveryStore.State.PENDING)
                .flatMap(each -> Stream.ofNullable(each.recipients()))
                .toList();
        Recipients done = requireNonNullElse(delivery.recipients(), Recipients.NONE);
        return () -> receiver.sendToRest(delivery.id(), payload, done, unfinished);
    }

    /** By delivery id. In a storm nearly all are first messages, and rendering them together saves most of the queries. */
    static Map<UUID, Attempt> prepareFirstMessages(
            Handle handle, MessageSource messages, Receiver receiver, List<Delivery> first, Instant now) {
        DeliveryStore store = new DeliveryStore(handle);
        String name = first.get(0).receiver();
        Map<UUID, UUID> byAlert = store
                .lockUnrendered(first.stream().map(Delivery::id).toList())
                .stream()
                .collect(toMap(Delivery::alert, Delivery::id));
        Map<UUID, Alert> payloads =
                messages.render(handle, List.copyOf(byAlert.keySet()), Alert.State.FIRING, name).stream()
                        .collect(toMap(
                                alert -> requireNonNull(byAlert.get(alert.id())),
                                alert -> messages.customize(handle, alert, name, now)));
        store.savePayloads(payloads);
        Map<UUID, Attempt> attempts = new HashMap<>();
        payloads.forEach(
                (id, payload) -> attempts.put(id, () -> receiver.sendToRest(id, payload, Recipients.NONE, List.of())));
        return attempts;
    }

    /** When the receiver took the alert's first message, or its last repeat. */
    private static Optional<Instant> lastNotified(List<Delivery> earlier) {
        return earlier.stream()
                .filter(each -> !each.isUpdate() && each.state() == DeliveryStore.State.DELIVERED)
                .flatMap(each -> Stream.ofNullable(each.endedAt()))
                .max(Comparator.naturalOrder());
    }

    private static Alert render(
            Handle handle,
            MessageSource messages,
            Receiver receiver,
            Delivery delivery,
            List<Delivery> earlier,
            Instant now) {
        Alert current = messages.render(handle, delivery.alert(), delivery.alertState(), delivery.receiver());
        Alert marked = messages.customize(
                handle, delivery.isUpdate() ? current.asUpdate() : current, delivery.receiver(), now);
        return earlier.stream()
                .flatMap(each -> Stream.ofNullable(each.payload()))
                .reduce((older, newer) -> newer)
                .map(last -> receiver.keepingIdentity(last, marked))
                .orElse(marked);
    }
}
