package io.tidewatch.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Event;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Text;
import io.tidewatch.events.Topic;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Sends to Kafka, in the order of the calls. Each future completes when the broker has the record. */
@ApplicationScoped // Made at its first use: rebalance listeners are made before the channel exists.
public class Publisher {
    private static final Logger LOG = Logger.getLogger(Publisher.class);

    /** Keeps a dead letter within the broker's limit. Its origin header leads to the whole record. */
    private static final int MAX_DEAD_LETTER = 800_000;

    private final Emitter<ProducerRecord<byte[], byte[]>> emitter;
    private final Topics topics;
    private final KafkaClientService clients;
    private final String service;
    private final Counter deadLetters;

    Publisher(
            @Channel("events") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
                    Emitter<ProducerRecord<byte[], byte[]>> emitter,
            Topics topics,
            KafkaClientService clients,
            @ConfigProperty(name = "quarkus.application.name") String service,
            MeterRegistry metrics) {
        this.emitter = emitter;
        this.topics = topics;
        this.clients = clients;
        this.service = service;
        this.deadLetters = metrics.counter("tidewatch.dead.letters");
    }

    /** The client is made at its first use, which would otherwise delay the first alert. */
    public void connect(Topic topic) {
        var unused = topics.whenSetUp()
                .thenCompose(ready -> clients.getProducer("events")
                        .partitionsFor(topics.name(topic))
                        .subscribeAsCompletionStage());
    }

    /** An event keeps its id when it is sent again. */
    public CompletableFuture<Void> send(Event event, UUID id) {
        return send(Records.write(topicOf(event), null, event.key(), CloudEvent.of(event, service, id, null)));
    }

    /** For an event whose loss its reader makes up for, by asking again or by no longer waiting. */
    public void offer(Event event, UUID id) {
        logIfLost(event, send(event, id));
    }

    /** The same, with one more header, which is made from the record's value. */
    public void offer(Event event, String header, UnaryOperator<String> value) {
        CloudEvent wire = CloudEvent.of(event, service, UUID.randomUUID(), null);
        Map<String, String> headers = new LinkedHashMap<>(wire.headers());
        headers.put(header, value.apply(wire.data()));
        logIfLost(event, send(Records.write(topicOf(event), null, event.key(), new CloudEvent(headers, wire.data()))));
    }

    private static void logIfLost(Event event, CompletableFuture<Void> sent) {
        sent.exceptionally(failure -> {
            LOG.debugf("Dropped a %s: %s", event.type().wireName(), Text.reason(failure));
            return null;
        });
    }

    /** All events of a shard go to one partition, so that a heartbeat arrives after the events that were sent before it. */
    public CompletableFuture<Void> send(Event event, Stamp stamp) {
        int partition =
                Math.floorMod(stamp.shard(), topics.partitions(event.type().topic()));
        CloudEvent wire = CloudEvent.of(event, service, UUID.randomUUID(), stamp);
        return send(Records.write(topicOf(event), partition, event.key(), wire));
    }

    public CompletableFuture<Void> delete(Topic topic, String key) {
        return send(new ProducerRecord<>(topics.name(topic), key.getBytes(UTF_8), null));
    }

    public CompletableFuture<Void> deadLetter(ConsumerRecord<byte[], byte[]> record, String reason) {
        // Who may read the dead letters need not be allowed to read a job's log.
        byte[] value = record.topic().equals(topics.name(Topic.LOGS)) ? null : cut(record.value(), MAX_DEAD_LETTER);
        ProducerRecord<byte[], byte[]> letter =
                new ProducerRecord<>(topics.name(Topic.DEAD_LETTERS), cut(record.key(), 10_000), value);
        Stream.of(record.headers().toArray())
                .filter(header -> header.key().length() <= 100)
                .limit(50)
                .forEach(header -> letter.headers().add(header.key(), cut(header.value(), 2_000)));
        letter.headers().add("dead-letter-reason", reason.getBytes(UTF_8));
        letter.headers().add("dead-letter-origin", Records.origin(record).getBytes(UTF_8));
        return send(letter).handle((sent, failure) -> {
            if (failure != null) {
                // Whatever the cause, the record must not be skipped before its copy is stored.
                throw new OutageException("the dead-letter topic took no record", failure);
            }
            deadLetters.increment();
            LOG.warnf("Record %s went to the dead-letter topic: %s", Records.origin(record), Text.oneLine(reason));
            return null;
        });
    }

    private static byte @Nullable [] cut(byte @Nullable [] bytes, int max) {
        return bytes == null || bytes.length <= max ? bytes : Arrays.copyOf(bytes, max);
    }

    private String topicOf(Event event) {
        return topics.name(event.type().topic());
    }

    private CompletableFuture<Void> send(ProducerRecord<byte[], byte[]> record) {
        return topics.whenSetUp().thenCompose(ready -> emitter.send(record));
    }
}
