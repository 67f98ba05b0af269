package io.tidewatch.poller.shards;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.smallrye.common.annotation.Blocking;
import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.service.Inbox;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Reads the whole clusters topic. */
@Singleton
record WorkListReader(ShardManager shards, EventLoop loop, Inbox inbox) {

    @Incoming("work-list")
    @Blocking
    void read(ConsumerRecords<byte[], byte[]> records) {
        Map<String, Optional<ClusterDiscovered>> changes = new HashMap<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.value() == null && record.key() != null) {
                changes.put(new String(record.key(), UTF_8), Optional.empty());
            } else {
                inbox.read(record, ClusterDiscovered.class)
                        .ifPresent(entry -> changes.put(entry.key(), Optional.of(entry)));
            }
        }
        loop.execute(() -> shards.updateWorkList(changes));
    }
}
