package io.tidewatch.notification.web.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Topic;
import io.tidewatch.events.UnreadableEventException;
import io.tidewatch.service.Records;
import io.tidewatch.service.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A Kafka consumer of no group, which reads from wherever it is told. */
final class PartitionReader implements AutoCloseable {
    /** Bounds what one write to a subscriber holds. */
    static final int AT_ONCE = 100;

    private final Topics topics;
    private final EventLabels labels;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Partition> assigned = new HashMap<>();

    PartitionReader(Map<String, Object> kafka, Topics topics, EventLabels labels) {
        Map<String, Object> config = new HashMap<>(kafka);
        config.remove(ConsumerConfig.GROUP_ID_CONFIG);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, AT_ONCE);
        config.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 128 << 10);
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        config.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 5_000);
        this.topics = topics;
        this.labels = labels;
        this.consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    Offsets first(Set<Topic> wanted) {
        return offsets(wanted, consumer::beginningOffsets);
    }

    Offsets end(Set<Topic> wanted) {
        return offsets(wanted, consumer::endOffsets);
    }

    private Offsets offsets(Set<Topic> wanted, Function<Set<TopicPartition>, Map<TopicPartition, Long>> query) {
        Map<TopicPartition, Partition> parts = wanted.stream()
                .flatMap(topic ->
                        IntStream.range(0, topics.partitions(topic)).mapToObj(number -> new Partition(topic, number)))
                .collect(toMap(this::named, partition -> partition));
        return new Offsets(query.apply(parts.keySet()).entrySet().stream()
                .collect(toMap(entry -> parts.get(entry.getKey()), Map.Entry::getValue)));
    }

    Offsets position() {
        return new Offsets(assigned.keySet().stream().collect(toMap(assigned::get, consumer::position)));
    }

    /** What it has fetched ahead is kept for the partitions that stay where they are. */
    void moveTo(Map<Partition, Long> offsets) {
        Map<Partition, Long> before = position().next();
        if (!before.keySet().equals(offsets.keySet())) {
            assigned.clear();
            offsets.keySet().forEach(partition -> assigned.put(named(partition), partition));
            consumer.assign(assigned.keySet());
        }
        offsets.forEach((partition, offset) -> {
            if (!offset.equals(before.get(partition))) {
                consumer.seek(named(partition), offset);
            }
        });
    }

    Set<Partition> skipToEnd(Set<TopicPartition> partitions) {
        consumer.endOffsets(partitions).forEach(consumer::seek);
        return partitions.stream().map(assigned::get).collect(toSet());
    }

    List<EventBatch> read(Duration timeout) {
        if (assigned.isEmpty()) {
            return List.of();
        }
        Offsets from = position();
        ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
        return position().next().entrySet().stream()
                .filter(to -> to.getValue() > from.at(to.getKey()))
                .map(to -> new EventBatch(
                        to.getKey(),
                        from.at(to.getKey()),
                        to.getValue(),
                        records.records(named(to.getKey())).stream()
                                .flatMap(record -> item(record).stream())
                                .toList()))
                .toList();
    }

    /** Empty for a tombstone, a type of a later release, and an unreadable record, which its consumer sets aside. */
    private Optional<EventBatch.Item> item(ConsumerRecord<byte[], byte[]> record) {
        try {
            CloudEvent wire = Records.read(record);
            JsonNode event = wire.structured(record.key() == null ? "" : new String(record.key(), UTF_8));
            return EventType.named(event.path("type").asText())
                    .map(type -> new EventBatch.Item(
                            record.offset(), type, event.path("data"), event.toString(), labels.lazily(wire)));
        } catch (UnreadableEventException e) {
            return Optional.empty();
        }
    }

    private TopicPartition named(Partition partition) {
        return new TopicPartition(topics.name(partition.topic()), partition.number());
    }

    @Override
    public void close() {
        consumer.close();
    }
}
