package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** How many containers a cluster's application holds, its JobManager's included. */
public record ContainersCounted(Cluster cluster, int containers, Instant observedAt) implements ClusterEvent {
    public ContainersCounted {
        requireNonNull(cluster, "cluster");
        observedAt = Times.checked(observedAt, "observedAt");
    }
}
