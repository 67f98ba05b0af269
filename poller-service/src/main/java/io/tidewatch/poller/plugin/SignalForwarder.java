package io.tidewatch.poller.plugin;

import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.events.Topic;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.shards.ShardManager;
import io.tidewatch.service.Inbox;
import io.tidewatch.service.OutageException;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Threads;
import io.tidewatch.service.Topics;
import io.vertx.core.Future;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A load balancer gives a signal to any poller. This passes it through Kafka to the one that has its cluster. */
@Singleton
final class SignalForwarder {
    private static final String READING = "read the plugin's signals from Kafka";

    private final Map<String, Object> kafka;
    private final Topics topics;
    private final Publisher publisher;
    private final Inbox inbox;
    private final Outages outages;
    private final ShardManager shards;
    private final EventLoop loop;

    SignalForwarder(
            @Identifier("default-kafka-broker") Map<String, Object> kafka,
            Topics topics,
            Publisher publisher,
            Inbox inbox,
            Outages outages,
            ShardManager shards,
            EventLoop loop) {
        this.kafka = kafka;
        this.topics = topics;
        this.publisher = publisher;
        this.inbox = inbox;
        this.outages = outages;
        this.shards = shards;
        this.loop = loop;
    }

    void start(@Observes StartupEvent event) {
        var unused = topics.whenSetUp(Topic.PLUGIN_SIGNALS)
                .thenRun(() -> Threads.start("plugin-signals", () -> outages.outlast(READING, this::read)));
    }

    /** Fails if Kafka does not take it soon. The plugin then sends it again. */
    Future<Void> forward(PluginSignalled signal) {
        return topics.whenSetUp(Topic.PLUGIN_SIGNALS).toCompletableFuture().isDone()
                ? loop.await(publisher.send(signal, UUID.randomUUID())).timeout(1, TimeUnit.SECONDS)
                : Future.failedFuture("the topic does not exist yet");
    }

    /** It starts at the end: a poller that starts asks every cluster anyway. */
    private Void read() {
        Map<String, Object> config = new HashMap<>(kafka);
        config.remove(ConsumerConfig.GROUP_ID_CONFIG);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        String topic = topics.name(Topic.PLUGIN_SIGNALS);
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            if (partitions.isEmpty()) {
                throw new OutageException("the broker does not know " + topic + " yet", null);
            }
            consumer.assign(partitions);
            outages.ended(READING);
            while (true) {
                consumer.poll(Duration.ofMinutes(1))
                        .forEach(record -> inbox.read(record, PluginSignalled.class)
                                .ifPresent(signal -> loop.execute(() -> shards.offer(signal))));
            }
        }
    }
}
