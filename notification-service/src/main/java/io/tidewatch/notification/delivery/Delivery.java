package io.tidewatch.notification.delivery;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Alert;
import io.tidewatch.notification.delivery.receivers.Recipients;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of the outbox.
 *
 * @param payload null until the first attempt renders it. Every attempt under one id then says the same.
 * @param endedAt set if it was delivered before, and is now only refreshed
 * @param round counts the repeats
 * @param updateNumber 0 unless it is an update
 * @param recipients set while only some of the receiver's recipients are done
 * @param turn how many messages its source had queued with it
 */
public record Delivery(
        UUID id,
        UUID alert,
        String receiver,
        Alert.State alertState,
        int attempts,
        Instant createdAt,
        @Nullable Instant revivedAt,
        @Nullable Instant endedAt,
        @Nullable Alert payload,
        DeliveryStore.State state,
        int round,
        int updateNumber,
        @Nullable Recipients recipients,
        long turn) {

    /** One alert, for the topic and two receivers. */
    static final int FEW_TURNS = 3;

    public boolean isUpdate() {
        return updateNumber > 0;
    }

    /** Whether it was delivered before, and is now only sent again to keep its alert open. */
    public boolean isRefresh() {
        return state == DeliveryStore.State.PENDING && endedAt != null;
    }

    /** Whether it is the alert's first message to this receiver, so that no other has to be taken into account. */
    boolean isFirstMessage() {
        return alertState == Alert.State.FIRING && round == 0 && !isUpdate();
    }

    boolean isOfAQuietSource() {
        return turn <= FEW_TURNS;
    }

    Instant waitingSince() {
        return requireNonNullElse(revivedAt, createdAt);
    }
}
