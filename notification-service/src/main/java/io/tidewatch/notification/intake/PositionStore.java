package io.tidewatch.notification.intake;

import io.tidewatch.database.Sql;
import java.util.Collection;
import java.util.Map;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;

/** The position table. */
record PositionStore(Handle handle) {
    /** Locks the partitions until the transaction ends, so that two replicas never apply one at the same time. */
    Map<Integer, Position> lock(String topic, Collection<Integer> partitions) {
        handle.createUpdate("SELECT pg_advisory_xact_lock(hashtext(:topic), number) FROM unnest(:numbers) AS number")
                .bind("topic", topic)
                .bindArray("numbers", Integer.class, new TreeSet<>(partitions))
                .execute();
        return all(topic);
    }

    Map<Integer, Position> all(String topic) {
        return handle.select("SELECT * FROM position WHERE topic = ?", topic)
                .mapTo(Position.class)
                .collectToMap(Position::partition, position -> position);
    }

    void save(Collection<Position> positions) {
        Sql.batch(handle, """
                INSERT INTO position VALUES (:topic, :partition, :lastOffset, :lastTimestamp, :ahead) ON CONFLICT (topic, partition)
                DO UPDATE SET last_offset = excluded.last_offset, last_timestamp = excluded.last_timestamp, ahead = excluded.ahead
                """, positions);
    }
}
