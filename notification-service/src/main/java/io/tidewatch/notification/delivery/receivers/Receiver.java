package io.tidewatch.notification.delivery.receivers;

import io.tidewatch.events.Alert;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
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

    /** Why an update would do harm now, if it would. The receiver last got the alert at {@code notifiedAt}. */
    default Optional<String> whyNoUpdate(Instant notifiedAt, Instant now) {
        return Optional.empty();
    }

    /** {@code next}, changed where needed so that the receiver takes it for the same alert as {@code last}. */
    default Alert keepingIdentity(Alert last, Alert next) {
        return next;
    }

    /** How long an attempt may take before another replica makes one. */
    Duration lease();

    /** The least time between two attempts. */
    default Duration minInterval() {
        return Duration.ZERO;
    }

    /** For a receiver that resolves an alert by itself unless it gets it again this often. */
    default Optional<Duration> refreshInterval() {
        return Optional.empty();
    }

    default boolean isRetriedForever() {
        return false;
    }
}
