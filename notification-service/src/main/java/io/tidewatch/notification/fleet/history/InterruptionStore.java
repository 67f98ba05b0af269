package io.tidewatch.notification.fleet.history;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.fleet.clusters.ShardStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The interruption table. */
public record InterruptionStore(Handle handle) {
    public void add(Collection<Interruption> all) {
        Sql.batch(handle, "INSERT INTO interruption VALUES (:kind, :subject, :since, :until)", all);
    }

    /** Those that overlap the time, and those that still last, as far as they have come by {@code now}. */
    public List<Interruption> between(Instant since, Instant until, Instant now) {
        List<Interruption> all = new ArrayList<>(handle.createQuery("""
                        SELECT * FROM interruption WHERE until > :since AND since < :until
                        UNION ALL SELECT 'UNREACHABLE', id, unreachable_since, :now FROM cluster WHERE unreachable_since IS NOT NULL
                        UNION ALL SELECT 'NOT_WORKING', CAST(id AS text), CAST(health ->> 'idleSince' AS timestamptz), :now FROM run WHERE idle
                        """)
                .bind("since", since)
                .bind("until", until)
                .bind("now", now)
                .mapTo(Interruption.class)
                .list());
        new ShardStore(handle).all().forEach((number, shard) -> {
            if (now.isAfter(shard.polledUntil().plus(Interruption.LONGEST_HANDOVER))) {
                all.add(new Interruption(Interruption.Kind.NOT_POLLED, number.toString(), shard.polledUntil(), now));
            }
        });
        return all;
    }

    /** Deletes some, and returns how many. */
    public int deleteOld(Instant before) {
        return Sql.deleteSome(handle, "interruption", "until < ?", before);
    }
}
