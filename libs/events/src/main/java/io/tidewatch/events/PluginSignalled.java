package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a JobManager's plugin said. It goes through Kafka only if another poller has the cluster.
 *
 * @param cluster the cluster's id
 * @param jobId null for a heartbeat
 * @param failure a failure of that job, which Flink may restart after it
 * @param snapshots those that have completed since the heartbeat before
 */
public record PluginSignalled(
        String cluster,
        @Nullable String jobId,
        @Nullable Cause failure,
        @Nullable End end,
        Instant receivedAt,
        List<Completed> snapshots)
        implements Event {
    private static final int MAX_SNAPSHOTS = 200;

    /** A job's latest checkpoint or savepoint. */
    public record Completed(String jobId, Snapshot snapshot, long bytes, long durationMs) {
        public Completed {
            jobId = Text.name(requireNonNull(jobId, "jobId"));
            requireNonNull(snapshot, "snapshot");
        }
    }

    /**
     * How a job ended. The times are by the JobManager's clock.
     *
     * @param failingAt when it began to fail, if it did
     * @param snapshot its last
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
        snapshots = snapshots == null
                ? List.of()
                : List.copyOf(snapshots.subList(0, Math.min(MAX_SNAPSHOTS, snapshots.size())));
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
