package io.tidewatch.notification.fleet.clusters;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Stamp;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A shard's latest stamp, and the latest heartbeat of that stamp's poller. */
public record ShardState(Stamp stamp, @Nullable Instant beatAt) {
    public Instant polledUntil() {
        return requireNonNullElse(beatAt, stamp.takenAt());
    }
}
