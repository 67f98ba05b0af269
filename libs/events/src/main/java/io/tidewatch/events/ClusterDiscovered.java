package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the pollers' work list. A tombstone under the same key deletes it.
 *
 * @param containers how many its application holds, where that is known
 * @param ending set once it has ended. Its poller publishes that, then deletes the entry.
 * @param unwanted its source's settings no longer cover it
 */
@RecordBuilder
public record ClusterDiscovered(
        Cluster cluster, int containers, @Nullable Ending ending, boolean unwanted, Instant observedAt)
        implements Event, ClusterDiscoveredBuilder.With {
    public ClusterDiscovered {
        requireNonNull(cluster, "cluster");
        observedAt = Times.checked(observedAt, "observedAt");
    }

    public ClusterDiscovered(Cluster cluster, Instant observedAt) {
        this(cluster, 0, null, false, observedAt);
    }

    public ClusterDiscovered dropped(Instant now) {
        return new ClusterDiscovered(cluster, containers, null, true, now);
    }

    public boolean isOver() {
        return ending != null || unwanted;
    }

    public boolean saysTheSameAs(ClusterDiscovered other) {
        return other.equals(withObservedAt(other.observedAt));
    }

    @Override
    public String key() {
        return cluster.id();
    }

    @Override
    public Instant time() {
        return observedAt;
    }
}
