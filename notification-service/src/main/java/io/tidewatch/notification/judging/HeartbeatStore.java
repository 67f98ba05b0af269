package io.tidewatch.notification.judging;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Json;
import io.tidewatch.events.Topic;
import io.tidewatch.notification.rules.MonitorBlind;
import io.tidewatch.service.Topics;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The heartbeat table. */
public record HeartbeatStore(Handle handle) {
    public void heard(Map<Integer, Heartbeat> byShard, Instant now) {
        Sql.batch(
                handle,
                """
                INSERT INTO heartbeat VALUES (:shard, :heartbeat, :now)
                ON CONFLICT (shard) DO UPDATE SET heartbeat = excluded.heartbeat, heard_at = excluded.heard_at
                """,
                byShard.entrySet(),
                (row, beat) -> row.bind("shard", beat.getKey())
                        .bind("heartbeat", Json.write(beat.getValue()))
                        .bind("now", now));
    }

    /** Without the shards that went with an older topic. */
    public List<MonitorBlind.Heard> all(Topics topics) {
        // Kafka may be the very thing that is missing.
        int shardCount = topics.exist() ? topics.partitions(Topic.CLUSTERS) : Integer.MAX_VALUE;
        return handle.select("SELECT * FROM heartbeat WHERE shard < ?", shardCount)
                .map((row, context) -> new MonitorBlind.Heard(
                        Json.read(row.getString("heartbeat"), Heartbeat.class), Sql.time(row, "heard_at")))
                .list();
    }
}
