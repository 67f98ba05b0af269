package io.tidewatch.notification.fleet.history;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Stamp;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ShardState;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A time that is over, and that a report must not count as time in which a job was up. It is by our clock. */
public record Interruption(Kind kind, String subject, Instant since, Instant until) {
    /** One poller hands a shard to another within this time. */
    public static final Duration LONGEST_HANDOVER = Heartbeat.INTERVAL.multipliedBy(4);

    public enum Kind {
        /** The subject is a run's id. */
        NOT_WORKING,
        /** The subject is a cluster's id. */
        UNREACHABLE,
        /** The subject is a shard's number. */
        NOT_POLLED
    }

    public static Optional<Interruption> between(Run before, Run after) {
        Instant since = before.state().isLive() ? before.health().idleSince() : null;
        return since == null
                        || (after.state().isLive()
                                && since.equals(after.health().idleSince()))
                ? Optional.empty()
                : Optional.of(new Interruption(
                        Kind.NOT_WORKING,
                        after.id().toString(),
                        since,
                        requireNonNullElse(after.lifetime().end(), after.lastSeenAt())));
    }

    public static Optional<Interruption> between(ClusterState before, ClusterState after, Instant now) {
        return Optional.ofNullable(before.unreachable())
                .filter(down -> after.unreachable() == null
                        || !after.unreachable().since().equals(down.since()))
                .map(down -> new Interruption(Kind.UNREACHABLE, after.id(), down.since(), now));
    }

    public static Optional<Interruption> between(ShardState before, Stamp next) {
        Instant since = before.polledUntil();
        return next.takenAt().isAfter(since.plus(LONGEST_HANDOVER))
                ? Optional.of(new Interruption(Kind.NOT_POLLED, Integer.toString(next.shard()), since, next.takenAt()))
                : Optional.empty();
    }
}
