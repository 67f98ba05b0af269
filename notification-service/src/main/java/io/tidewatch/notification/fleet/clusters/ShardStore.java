package io.tidewatch.notification.fleet.clusters;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Stamp;
import java.util.Collection;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.mapper.RowMappers;

/** The shard table. */
public record ShardStore(Handle handle) {
    public Map<Integer, ShardState> all() {
        RowMapper<Stamp> stamps =
                handle.getConfig(RowMappers.class).findFor(Stamp.class).orElseThrow();
        return handle.createQuery("SELECT *, number AS shard FROM shard")
                .map((row, context) -> new ShardState(stamps.map(row, context), Sql.optionalTime(row, "beat_at")))
                .collectToMap(shard -> shard.stamp().shard(), shard -> shard);
    }

    public void save(Collection<ShardState> shards) {
        Sql.batch(handle, """
                INSERT INTO shard VALUES (:stamp.shard, :stamp.generation, :stamp.takenAt, :stamp.sequence, :beatAt)
                ON CONFLICT (number) DO UPDATE SET generation = excluded.generation, taken_at = excluded.taken_at,
                    sequence = excluded.sequence, beat_at = excluded.beat_at
                """, shards);
    }
}
