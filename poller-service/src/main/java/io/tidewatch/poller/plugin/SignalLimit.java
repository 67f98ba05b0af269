package io.tidewatch.poller.plugin;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Counts each cluster's signals in the current second, so that one cluster cannot crowd out the others. */
final class SignalLimit {
    private static final int MAX_PER_SECOND = 200;

    private final Map<String, Integer> counts = new HashMap<>();
    private long second;

    boolean admits(String cluster, Instant now) {
        if (second != now.getEpochSecond()) {
            second = now.getEpochSecond();
            counts.clear();
        }
        return counts.merge(cluster, 1, Integer::sum) <= MAX_PER_SECOND;
    }
}
