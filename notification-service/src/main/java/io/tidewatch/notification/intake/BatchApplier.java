package io.tidewatch.notification.intake;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Text;
import io.tidewatch.events.UnreadableEventException;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Records;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/**
 * Applies each record exactly once. It waits through an outage. A record that cannot be read, or that fails for any other
 * reason, goes to the dead-letter topic, and the others are applied.
 */
@Singleton
final class BatchApplier {
    private static final Logger LOG = Logger.getLogger(BatchApplier.class);

    interface Decoder<T> {
        /** Empty for a type of event that this consumer ignores. */
        Optional<T> decode(CloudEvent wire) throws UnreadableEventException;
    }

    interface Handler<T> {
        FollowUp handle(Handle handle, List<T> events, Instant now);
    }

    private interface Work extends BiFunction<Handle, List<ConsumerRecord<byte[], byte[]>>, FollowUp> {}

    private final Database database;
    private final Publisher publisher;
    private final Outages outages;
    private final Clock clock;
    private volatile boolean interrupted;

    BatchApplier(Database database, Publisher publisher, Outages outages, Clock clock) {
        this.database = database;
        this.publisher = publisher;
        this.outages = outages;
        this.clock = clock;
    }

    <T> FollowUp apply(ConsumerRecords<byte[], byte[]> batch, Decoder<T> decoder, Handler<T> handler) {
        if (interrupted) {
            // This batch would move the position past the one that a shutdown interrupted.
            throw new IllegalStateException("an earlier batch was not stored");
        }
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        batch.forEach(records::add);
        Work work = (handle, fresh) -> decodeAndHandle(handle, fresh, decoder, handler);
        try {
            return records.isEmpty() ? FollowUp.NONE : outages.outlast("store events", () -> store(records, work));
        } catch (RuntimeException | Error e) {
            interrupted = true;
            throw e;
        }
    }

    private FollowUp store(List<ConsumerRecord<byte[], byte[]>> records, Work work) {
        try {
            return transaction(records, work);
        } catch (RuntimeException e) {
            if (Outages.isOutage(e)) {
                throw e;
            }
            if (records.size() > 1) {
                // Halving finds the record that fails.
                int half = records.size() / 2;
                return store(records.subList(0, half), work).and(store(records.subList(half, records.size()), work));
            }
            if (!Sql.isBadData(e)) {
                LOG.error("A bug stopped record " + Records.origin(records.get(0)), e);
            }
            return transaction(records, (handle, fresh) -> {
                publisher.deadLetter(fresh.get(0), Text.reason(e)).join();
                return FollowUp.NONE;
            });
        }
    }

    /** Gives {@code work} the records that are past their partition's position, and moves the position with it. */
    private FollowUp transaction(List<ConsumerRecord<byte[], byte[]>> records, Work work) {
        return database.transactionByIndex(handle -> {
            PositionStore store = new PositionStore(handle);
            Map<Integer, Position> stored = store.lock(
                    records.get(0).topic(),
                    records.stream().map(ConsumerRecord::partition).collect(toSet()));
            Map<Integer, Position> moved = new HashMap<>();
            List<ConsumerRecord<byte[], byte[]>> fresh = new ArrayList<>();
            for (ConsumerRecord<byte[], byte[]> record : records) {
                Position position = moved.getOrDefault(record.partition(), stored.get(record.partition()));
                if (record.offset() > (position == null ? 0 : position.lastOffset() + 1)) {
                    // The database was restored while this service ran, or Kafka has deleted records that it never
                    // read.
                    Recoveries.databaseWasRestored(handle, clock.instant());
                }
                if (position == null || !position.covers(record)) {
                    fresh.add(record);
                    moved.put(record.partition(), Position.after(position, record));
                }
            }
            store.save(moved.values());
            return fresh.isEmpty() ? FollowUp.NONE : work.apply(handle, fresh);
        });
    }

    private <T> FollowUp decodeAndHandle(
            Handle handle, List<ConsumerRecord<byte[], byte[]>> records, Decoder<T> decoder, Handler<T> handler) {
        List<T> events = new ArrayList<>();
        Map<ConsumerRecord<byte[], byte[]>, String> unreadable = new LinkedHashMap<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            try {
                decoder.decode(Records.read(record)).ifPresent(events::add);
            } catch (UnreadableEventException e) {
                unreadable.put(record, e.reason());
            }
        }
        FollowUp followUp = handler.handle(handle, events, clock.instant());
        // Just before the commit, so that a dead letter is never lost, and seldom sent twice.
        unreadable.entrySet().stream()
                .map(letter -> publisher.deadLetter(letter.getKey(), letter.getValue()))
                .toList()
                .forEach(CompletableFuture::join);
        return followUp;
    }
}
