package io.tidewatch.notification.fleet.clusters;

import static java.util.Comparator.naturalOrder;

import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Json;
import io.tidewatch.events.Topic;
import io.tidewatch.service.Topics;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The heartbeat table. */
public record HeartbeatStore(Handle handle) {
    public void save(Map<Integer, Heartbeat> byShard, Instant now) {
        byShard.forEach((shard, heartbeat) -> handle.execute(
                "INSERT INTO heartbeat VALUES (?, ?, ?) ON CONFLICT (shard) DO UPDATE SET heartbeat = excluded.heartbeat, heard_at = excluded.heard_at",
                shard,
                continued(shard, heartbeat),
                now));
    }

    private Heartbeat continued(int shard, Heartbeat heartbeat) {
        return heartbeat.blindSpots().isEmpty() && !heartbeat.starting()
                ? heartbeat
                : handle.select("SELECT heartbeat FROM heartbeat WHERE shard = ?", shard)
                        .mapTo(String.class)
                        .findOne()
                        .map(json -> heartbeat.continuing(Json.read(json, Heartbeat.class)))
                        .orElse(heartbeat);
    }

    /** Up to when the pollers have reported all that they saw of the source. Empty if they cannot list it. */
    public Optional<Instant> watchedUntil(String source) {
        List<Heartbeat> polling = handle.select(
                        "SELECT heartbeat FROM heartbeat WHERE heard_at > (SELECT max(heard_at) FROM heartbeat) - interval '1 day'")
                .mapTo(String.class)
                .map(json -> Json.read(json, Heartbeat.class))
                .filter(heartbeat -> heartbeat.service().equals(Heartbeat.POLLER))
                .list();
        // A poller that does not say which source it cannot list may mean this one.
        boolean blind = polling.stream()
                .flatMap(heartbeat -> heartbeat.blindSpots().stream())
                .anyMatch(spot -> spot.source() == null || spot.source().equals(source));
        return polling.stream().map(Heartbeat::observedAt).min(naturalOrder()).filter(unused -> !blind);
    }

    /** When a poller last took over clusters. Until then, their jobs may have changed unseen. */
    public Optional<Instant> lastTakeOver() {
        return new ShardStore(handle)
                .all().values().stream().map(shard -> shard.stamp().takenAt()).max(naturalOrder());
    }

    /** Without the shards of an earlier topic that had more partitions. */
    public List<ReceivedHeartbeat> all(Topics topics) {
        // Asking for the partitions would block while Kafka is down.
        int shardCount = topics.exist() ? topics.partitions(Topic.CLUSTERS) : Integer.MAX_VALUE;
        return handle.select("SELECT heartbeat, heard_at AS at FROM heartbeat WHERE shard < ?", shardCount)
                .mapTo(ReceivedHeartbeat.class)
                .list();
    }
}
