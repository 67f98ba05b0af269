package io.tidewatch.poller.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Estimates how long a failure's details queue behind those of the failures before it. In a storm, a report without them
 * would only need a second one.
 */
public final class FailureBacklog {
    private static final Duration TIME_FOR_EACH = Duration.ofMillis(10);
    private static final Duration LONGEST = Duration.ofSeconds(10);

    private Instant endsAt = Instant.EPOCH;

    /** Counts one more failure, and returns how much longer than usual it may wait for its details. */
    public Duration add(Instant now) {
        Duration ahead =
                endsAt.isAfter(now) ? Collections.min(List.of(Duration.between(now, endsAt), LONGEST)) : Duration.ZERO;
        endsAt = now.plus(ahead).plus(TIME_FOR_EACH);
        return ahead;
    }
}
