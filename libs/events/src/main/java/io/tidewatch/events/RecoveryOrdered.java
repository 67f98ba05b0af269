package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An order to start a failed run's successor. It is repeated until its outcome is reported. It names a policy, and never
 * says what to run: the recovery service takes that from its own settings.
 *
 * @param id the recovery's
 * @param job the name of the failed run, as is {@code jobId} its id
 * @param claim the snapshot must be restored in Flink's CLAIM mode
 * @param startBy nothing is started after this time. Null withdraws the order, unless it has been claimed.
 */
public record RecoveryOrdered(
        UUID id,
        String policy,
        Cluster cluster,
        String job,
        String jobId,
        String path,
        boolean claim,
        @Nullable Instant startBy,
        Instant orderedAt)
        implements Event {

    public RecoveryOrdered {
        requireNonNull(id, "id");
        requireNonNull(cluster, "cluster");
        policy = Text.name(requireNonNull(policy, "policy"));
        job = Text.name(requireNonNull(job, "job"));
        jobId = Text.name(requireNonNull(jobId, "jobId"));
        orderedAt = Times.checked(orderedAt, "orderedAt");
        if (!Text.isPath(requireNonNull(path, "path"))) {
            throw new IllegalArgumentException("path is not a path");
        }
    }

    /** The job id for the new run. Flink refuses a second job with the same id. */
    public static String newJobId(UUID recovery) {
        return recovery.toString().replace("-", "");
    }

    @Override
    public String key() {
        return id.toString();
    }

    @Override
    public Instant time() {
        return orderedAt;
    }
}
