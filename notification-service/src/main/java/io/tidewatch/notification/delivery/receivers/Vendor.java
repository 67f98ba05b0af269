package io.tidewatch.notification.delivery.receivers;

import io.tidewatch.events.Alert;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** One service's contract over HTTP. It does no I/O. */
interface Vendor extends SendingRules {
    record Post(URI uri, Map<String, String> headers, String body) {
        Post(URI uri, String body) {
            this(uri, Map.of(), body);
        }
    }

    /** Called for each attempt, since signatures hold the time. */
    Post post(URI url, UUID id, Alert alert, Instant now);

    /** For an answer of 2xx, which some give to a refusal too. */
    default Outcome outcome(String status, String body) {
        return new Outcome.Delivered(status);
    }

    /** For any other status: the failure to retry, if the body says that the vendor is throttling. */
    default Optional<Outcome.Failed> throttling(String status, String body) {
        return Optional.empty();
    }

    /** Whether {@link #outcome} needs the body. */
    default boolean answersInTheBody() {
        return false;
    }

    /** Whether trying again cannot help. */
    default boolean isFinal(int status) {
        return status / 100 == 4 && status != 408 && status != 429;
    }

    @Override
    default Duration minInterval() {
        return Duration.ZERO;
    }
}
