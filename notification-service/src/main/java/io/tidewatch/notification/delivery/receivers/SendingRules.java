package io.tidewatch.notification.delivery.receivers;

import io.tidewatch.events.Alert;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** When a kind of receiver may be sent a message, and when it must. */
public interface SendingRules {
    /** The least time between two attempts. */
    Duration minInterval();

    /** For a receiver that resolves an alert by itself unless it gets it again this often. */
    default Optional<Duration> refreshInterval() {
        return Optional.empty();
    }

    /** Why an update would do harm now, if it would. The receiver last got the alert at {@code notifiedAt}. */
    default Optional<String> whyNoUpdate(Instant notifiedAt, Instant now) {
        return Optional.empty();
    }

    /** {@code next}, changed where needed so that the receiver takes it for the same alert as {@code last}. */
    default Alert keepingIdentity(Alert last, Alert next) {
        return next;
    }
}
