package io.tidewatch.events;

import java.time.Instant;

/**
 * Which poller sent an event, and its place in that poller's sequence.
 *
 * @param shard the partition of the work list that the poller owns
 * @param generation the consumer group's generation when it took that partition
 * @param sequence rises with each event of the shard
 */
public record Stamp(int shard, int generation, Instant takenAt, long sequence) {
    /** The shard of the archive service's heartbeats, and of the runs that are known only from archives. */
    public static final int ARCHIVES = -1;

    /** The shard of the token service's heartbeats. */
    public static final int TOKENS = -2;

    /** The shard of the recovery service's heartbeats. */
    public static final int RECOVERIES = -3;

    /** For a shard that has no owner, to which any replica may send. */
    public static Stamp unowned(int shard, Instant now) {
        return new Stamp(shard, 0, Instant.EPOCH, now.toEpochMilli());
    }

    public Stamp {
        takenAt = Times.checked(takenAt, "takenAt");
    }

    /** Whether this is a duplicate, or a late event from a poller that has been replaced. */
    public boolean isOutdatedBy(Stamp latest) {
        if (generation == latest.generation && takenAt.equals(latest.takenAt)) {
            return sequence <= latest.sequence;
        }
        // Neither is enough alone: generations start again after a long outage, and clocks differ.
        return generation <= latest.generation && !takenAt.isAfter(latest.takenAt);
    }
}
