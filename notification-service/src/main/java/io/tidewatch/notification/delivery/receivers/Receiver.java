package io.tidewatch.notification.delivery.receivers;

import io.tidewatch.events.Alert;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Somewhere that alerts are sent. */
public interface Receiver {
    /** A digest is sent in the form of an alert, with this in place of a rule. */
    String DIGEST = "digest";

    /** Blocks for one attempt. {@code id} is the same for every attempt of a delivery. */
    Outcome send(UUID id, Alert alert) throws InterruptedException;

    /**
     * As {@link #send}, for a receiver with several recipients. It leaves out those that are {@code done}, and those
     * that still wait for one of the alert's {@code earlier} messages.
     */
    default Outcome sendToRest(UUID id, Alert alert, Recipients done, List<Recipients> earlier)
            throws InterruptedException {
        return send(id, alert);
    }

    default SendingRules rules() {
        return () -> Duration.ZERO;
    }

    /** How long an attempt may take before another replica makes one. */
    Duration lease();

    default boolean isRetriedForever() {
        return false;
    }
}
