package io.tidewatch.poller.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Estimates how long the details of the failures that were just seen will take to read, and knows which sources are in a storm. */
public final class FailureBacklog {
    private static final Duration TIME_FOR_EACH = Duration.ofMillis(10);
    private static final Duration LONGEST = Duration.ofSeconds(10);

    /** With a shorter backlog, no failure has to give way to another. */
    private static final Duration STORM = Duration.ofSeconds(3);

    private static final int FEW_FAILURES = 3;

    /** Since the backlog was last empty. */
    private final Map<String, Integer> bySource = new HashMap<>();

    private Instant endsAt = Instant.EPOCH;

    public void add(String source, Instant now) {
        if (length(now).isZero()) {
            bySource.clear();
        }
        bySource.merge(source, 1, Integer::sum);
        endsAt = now.plus(length(now)).plus(TIME_FOR_EACH);
    }

    /** A failure may wait this much longer than usual for its details. A report without them would only need a second one. */
    public Duration length(Instant now) {
        return endsAt.isAfter(now) ? Collections.min(List.of(Duration.between(now, endsAt), LONGEST)) : Duration.ZERO;
    }

    /** Its failures then give way to those of other sources. */
    public boolean isInAStorm(String source, Instant now) {
        return bySource.getOrDefault(source, 0) > FEW_FAILURES && length(now).compareTo(STORM) > 0;
    }
}
