package io.tidewatch.events;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a cluster says of one job id. Which run that is, the notification service decides.
 *
 * @param progress finished tasks of all tasks, 0 to 100
 * @param snapshots null while the cluster has not said
 * @param provisional the job has just failed, and the cause or checkpoint that the cluster gave is known to be out of
 *     date: a better report follows within seconds
 */
public record JobReport(
        String jobId,
        String name,
        JobState state,
        int progress,
        int restarts,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Cause cause,
        @Nullable Snapshots snapshots,
        boolean provisional,
        Vitals vitals) {
    public JobReport {
        jobId = Text.name(requireNonNull(jobId, "jobId"));
        name = Text.name(requireNonNull(name, "name"));
        startedAt = Times.checked(startedAt, "startedAt");
        endedAt = requireNonNull(state, "state").isLive() ? null : Times.checked(endedAt, "endedAt");
        vitals = requireNonNullElse(vitals, Vitals.UNKNOWN);
        if (progress < 0 || progress > 100 || restarts < 0) {
            throw new IllegalArgumentException("progress or restarts is out of range");
        }
    }

    public boolean works() {
        return state == JobState.RUNNING && !vitals.starved();
    }
}
