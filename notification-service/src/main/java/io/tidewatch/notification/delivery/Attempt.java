package io.tidewatch.notification.delivery;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Alert;
import io.tidewatch.notification.delivery.receivers.Outcome;
import io.tidewatch.notification.delivery.receivers.Receiver;
import io.tidewatch.notification.delivery.receivers.Recipients;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
