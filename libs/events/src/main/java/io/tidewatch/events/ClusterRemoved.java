package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** A cluster is no longer watched, because the settings no longer cover it. */
public record ClusterRemoved(Cluster cluster, Instant observedAt) implements ClusterEvent {
    public ClusterRemoved {
        requireNonNull(cluster, "cluster");
        observedAt = Times.checked(observedAt, "observedAt");
    }
}
