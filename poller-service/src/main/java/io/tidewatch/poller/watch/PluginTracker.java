package io.tidewatch.poller.watch;

import io.tidewatch.events.JobState;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.flink.JobRow;
import io.tidewatch.flink.Overview;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Decides from the signals of a cluster's plugin whether a poll may be left out, or must be repeated at once. */
public final class PluginTracker {
    /** The plugin sends a heartbeat every 5 s, so one may be lost. */
    private static final Duration QUIET_AFTER = Duration.ofSeconds(12);

    /** A change is often followed by others that have no signal, such as a restart by RUNNING. */
    private static final Duration USUAL_POLLING_AFTER_A_CHANGE = Duration.ofSeconds(10);

    private static final Duration LONGEST_WAIT_FOR_FAILED = Duration.ofSeconds(1);

    private final Map<String, Instant> failedAt = new HashMap<>();
    private Instant heardAt = Instant.EPOCH;
    private Instant changedAt = Instant.EPOCH;
    private boolean steady;

    public void heard(PluginSignalled signal, Instant now) {
        heardAt = now;
        failedAt.values().removeIf(at -> now.isAfter(at.plus(LONGEST_WAIT_FOR_FAILED)));
        if (signal.jobId() != null) {
            changedAt = now;
            if (signal.failure() != null) {
                failedAt.put(signal.jobId(), now);
            }
        }
    }

    public boolean isWorking(Instant now) {
        return now.isBefore(heardAt.plus(QUIET_AFTER));
    }

    /**
     * A failing job is FAILED within moments. Asking for its details now would make Flink cache, for 3 s, a reply that lacks
     * the cause.
     */
    public boolean isAboutToFail(JobRow row, Instant now) {
        Instant at = failedAt.get(row.jobId());
        return row.state() == JobState.FAILING && at != null && now.isBefore(at.plus(LONGEST_WAIT_FOR_FAILED));
    }

    /** A cluster without a running job is never steady: an application can fail before the plugin learns of its job. */
    public void replied(Overview overview, Set<String> knownJobs, Instant now) {
        steady = isWorking(now)
                && overview.jobs().keySet().containsAll(knownJobs)
                && overview.jobs().values().stream().anyMatch(row -> row.state() == JobState.RUNNING)
                && overview.jobs().values().stream().allMatch(PluginTracker::isSteady);
    }

    private static boolean isSteady(JobRow row) {
        return !row.state().isLive() || (row.state() == JobState.RUNNING && !row.starved() && !row.partlyStarted());
    }

    public void missed() {
        steady = false;
    }

    /** {@code interval} is the source's {@code plugin.poll-interval}. */
    public boolean maySkipPoll(Instant polledAt, Duration interval, Instant now) {
        return steady
                && isWorking(now)
                && !now.isBefore(changedAt.plus(USUAL_POLLING_AFTER_A_CHANGE))
                && now.isBefore(polledAt.plus(interval));
    }
}
