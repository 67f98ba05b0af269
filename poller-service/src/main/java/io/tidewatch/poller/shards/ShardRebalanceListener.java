package io.tidewatch.poller.shards;

import io.smallrye.common.annotation.Identifier;
import io.tidewatch.events.Topic;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.service.GroupMember;
import io.tidewatch.service.Topics;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/**
 * Passes this poller's partition assignment to the {@link ShardManager}. The service is not ready until it has joined
 * the group.
 */
@Readiness
@Singleton
@Identifier("shard-rebalance")
final class ShardRebalanceListener extends GroupMember {
    private final ShardManager shards;
    private final Topics topics;
    private final EventLoop loop;

    ShardRebalanceListener(ShardManager shards, Topics topics, EventLoop loop) {
        super("pollers");
        this.shards = shards;
        this.topics = topics;
        this.loop = loop;
    }

    @Incoming("shards")
    void ignore(ConsumerRecords<byte[], byte[]> records) {
        // Only the assignment matters here. WorkListReader reads the records, from all partitions.
    }

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        int count = topics.partitions(Topic.CLUSTERS);
        int generation = consumer.groupMetadata().generationId();
        Instant now = loop.now();
        List<Outbox.Assignment> assignments = partitions.stream()
                .map(partition -> new Outbox.Assignment(partition.partition(), generation, now))
                .toList();
        loop.execute(() -> shards.take(assignments, count));
        super.onPartitionsAssigned(consumer, partitions);
    }

    @Override
    public void onPartitionsRevoked(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        List<Integer> numbers =
                partitions.stream().map(TopicPartition::partition).toList();
        loop.execute(() -> shards.release(numbers));
    }
}
