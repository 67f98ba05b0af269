package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** A cluster is gone for good, and so are the jobs that were live on it. */
public record ClusterEnded(Cluster cluster, Ending ending, Instant observedAt) implements ClusterEvent {
    public ClusterEnded {
        requireNonNull(cluster, "cluster");
        requireNonNull(ending, "ending");
        observedAt = Times.checked(observedAt, "observedAt");
    }
}
