package io.tidewatch.notification.intake;

import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Text;
import io.tidewatch.events.UnreadableEventException;
import io.tidewatch.notification.intake.ReadRecord.Kind;
import io.tidewatch.notification.intake.ReadRecord.Origin;
import io.tidewatch.service.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Decodes a topic's records, and shares its partitions out among workers.
 *
 * @param originsFor the events that were read together
 */
record TopicReader<T>(
        Decoder<T> decoder,
        Function<List<T>, Origins<T>> originsFor,
        List<BacklogWorker<T>> workers,
        OffsetCommits commits) {

    interface Decoder<T> {
        /** Empty for a type of event that this consumer ignores. */
        Optional<T> decode(CloudEvent wire) throws UnreadableEventException;
    }

    interface Origins<T> {
        Origin of(T event, String key);
    }

    /** Kafka learns of the new position only once the database has it. */
    void read(Message<ConsumerRecords<byte[], byte[]>> message) throws InterruptedException {
        List<ReadRecord<T>> records =
                withOrigins(StreamSupport.stream(message.getPayload().spliterator(), false)
                        .map(this::decode)
                        .toList());
        List<CompletableFuture<Void>> stored = new ArrayList<>();
        for (BacklogWorker<T> worker : workers) {
            List<ReadRecord<T>> own = records.stream()
                    .filter(read -> workers.get(read.record().partition() % workers.size())
                            .equals(worker))
                    .toList();
            if (!own.isEmpty()) {
                stored.add(worker.add(own));
            }
        }
        var unused = CompletableFuture.allOf(stored.toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> commits.add(message));
    }

    private List<ReadRecord<T>> withOrigins(List<ReadRecord<T>> decoded) {
        Origins<T> origins = originsFor.apply(decoded.stream()
                .flatMap(read -> Stream.ofNullable(read.event()))
                .toList());
        return decoded.stream()
                .map(read -> Optional.ofNullable(read.event())
                        .map(event -> new ReadRecord<>(read.record(), event, null, origins.of(event, read.key())))
                        .orElse(read))
                .toList();
    }

    private ReadRecord<T> decode(ConsumerRecord<byte[], byte[]> record) {
        Origin unknown = new Origin(ReadRecord.keyOf(record), Kind.IN_ORDER, null);
        try {
            return new ReadRecord<>(record, decoder.decode(Records.read(record)).orElse(null), null, unknown);
        } catch (UnreadableEventException e) {
            return new ReadRecord<>(record, null, e.reason(), unknown);
        } catch (RuntimeException e) {
            return new ReadRecord<>(record, null, Text.reason(e), unknown);
        }
    }
}
