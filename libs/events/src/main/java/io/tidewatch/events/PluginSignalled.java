package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a JobManager's plugin said. It goes through Kafka only if another poller has the cluster.
 *
 * @param cluster the cluster's id
 * @param jobId null for a heartbeat
 * @param failure a failure of that job, which Flink may restart after it
 */
public record PluginSignalled(
        String cluster,
        @Nullable String jobId,
        @Nullable Cause failure,
        @Nullable End end,
        Instant receivedAt) implements Event {

    /**
     * How a job ended. The times are by the JobManager's clock.
     *
     * @param failingAt when it began to fail, if it did
     * @param snapshot its last. Flink 1.20 does not say when that completed, so it has the time of the end.
     */
    public record End(
            JobState state,
            Instant at,
            @Nullable Instant failingAt,
            @Nullable Snapshot snapshot) {
        public End {
            if (requireNonNull(state, "state").isLive() || state == JobState.LOST) {
                throw new IllegalArgumentException("state is not an end");
            }
            at = Times.checked(at, "at");
            failingAt = failingAt == null ? null : Times.checked(failingAt, "failingAt");
        }
    }

    public PluginSignalled {
        cluster = Text.name(requireNonNull(cluster, "cluster"));
        jobId = jobId == null ? null : Text.name(jobId);
        receivedAt = Times.checked(receivedAt, "receivedAt");
    }

    @Override
    public EventType type() {
        return EventType.PLUGIN_SIGNALLED;
    }

    @Override
    public String key() {
        return cluster;
    }

    @Override
    public Instant time() {
        return receivedAt;
    }
}
