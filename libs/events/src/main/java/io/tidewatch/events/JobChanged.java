package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;

/**
 * A job is new, or differs from what was last published of it.
 *
 * @param clockOffsetMs how far the engine's clock, which dates the job, is ahead of the poller's. 0 if they agree within
 *     seconds, or if that is not known.
 */
public record JobChanged(
        Cluster cluster,
        JobReport job,
        Instant observedAt,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long clockOffsetMs)
        implements ClusterEvent {
    public static final Duration MAX_CLOCK_OFFSET = Duration.ofDays(1);

    public JobChanged {
        requireNonNull(cluster, "cluster");
        requireNonNull(job, "job");
        observedAt = Times.checked(observedAt, "observedAt");
        if (clockOffsetMs < -MAX_CLOCK_OFFSET.toMillis() || clockOffsetMs > MAX_CLOCK_OFFSET.toMillis()) {
            throw new IllegalArgumentException("clockOffsetMs is over a day");
        }
    }
}
