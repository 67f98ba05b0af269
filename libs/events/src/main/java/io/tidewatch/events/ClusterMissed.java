package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** A cluster stopped giving a usable answer. That says nothing about its jobs. */
public record ClusterMissed(Cluster cluster, String cause, Instant observedAt) implements ClusterEvent {
    public ClusterMissed {
        requireNonNull(cluster, "cluster");
        cause = Text.message(requireNonNull(cause, "cause"));
        observedAt = Times.checked(observedAt, "observedAt");
    }
}
