package io.tidewatch.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Event;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Topic;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.stack.Kafka;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Reads and writes a rig's topics, as an outside subscriber would. */
public record TopicProbe(Map<String, Object> config, String prefix) {
    public TopicProbe(Kafka kafka, String prefix) {
        this(Map.of("bootstrap.servers", kafka.bootstrapServers()), prefix);
    }

    /** For the broker of {@code up}, with the services' own login. */
    public static TopicProbe ofUp(Path data) {
        Map<String, Object> config = new HashMap<>();
        SettingsFile.read(data.resolve("effective-settings.yaml")).forEach((key, value) -> {
            if (key.startsWith("kafka.")) {
                config.put(key.substring("kafka.".length()), value);
            }
        });
        return new TopicProbe(config, "tidewatch");
    }

    public Admin admin() {
        return Admin.create(config());
    }

    public List<ConsumerRecord<String, String>> read(Topic topic) {
        try (var consumer = new KafkaConsumer<>(config(), new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic.named(prefix)).stream()
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    public List<ConsumerRecord<String, String>> read(EventType type) {
        return read(type.topic()).stream()
                .filter(record -> type.wireName().equals(header(record, "ce_type")))
                .toList();
    }

    public void send(Topic topic, int partition, String value, Map<String, String> headers) {
        ProducerRecord<String, String> record = new ProducerRecord<>(topic.named(prefix), partition, "key", value);
        headers.forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
        try (var producer = new KafkaProducer<>(config(), new StringSerializer(), new StringSerializer())) {
            producer.send(record).get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** As the poller of a shard that no real one has. */
    public void report(Event event) {

        CloudEvent wire = CloudEvent.of(
                event, "poller-service", UUID.randomUUID(), new Stamp(99, 1, Instant.EPOCH, System.nanoTime()));
        send(event.type().topic(), 0, wire.data(), wire.headers());
    }

    /** Sends each of the topic's last 60 events once more. */
    public void replay(Topic topic) {
        try (var producer = new KafkaProducer<>(config(), new StringSerializer(), new StringSerializer())) {
            Map<String, ConsumerRecord<String, String>> byId = new LinkedHashMap<>();
            read(topic).forEach(record -> byId.put(header(record, "ce_id"), record));
            for (ConsumerRecord<String, String> record :
                    byId.values().stream().skip(Math.max(0, byId.size() - 60)).toList()) {
                var unused = producer.send(new ProducerRecord<>(
                        record.topic(), record.partition(), record.key(), record.value(), record.headers()));
            }
        }
    }

    public static String header(ConsumerRecord<?, ?> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null ? null : new String(header.value(), UTF_8);
    }
}
