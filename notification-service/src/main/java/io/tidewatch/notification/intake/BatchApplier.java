package io.tidewatch.notification.intake;

import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.database.Sql.LockedException;
import io.tidewatch.events.Text;
import io.tidewatch.notification.intake.Backlog.Batch;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Records;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/**
 * Applies each record exactly once. It waits through an outage. A record that cannot be read, or that fails for any other
 * reason, goes to the dead-letter topic, and the others are applied.
 */
@Singleton
record BatchApplier(Database database, Publisher publisher, Outages outages, Clock clock) {
    private static final Logger LOG = Logger.getLogger(BatchApplier.class);

    /** Longer than another batch usually keeps its locks. */
    private static final Duration LOCK_TIMEOUT = Duration.ofMillis(300);

    /** While it looks for the record whose lock is kept longer. */
    private static final Duration SHORT_LOCK_TIMEOUT = Duration.ofMillis(50);

    interface Handler<T> {
        FollowUp handle(Handle handle, List<T> events, Instant now);
    }

    /** The first {@code count} records are stored. The one after them, if there is one, waited too long for a lock. */
    record Stored(int count, FollowUp followUp) {}

    <T> Stored apply(Batch<T> batch, Handler<T> handler) {
        return store(batch, handler, batch.records().size() == 1 ? SHORT_LOCK_TIMEOUT : LOCK_TIMEOUT);
    }

    private <T> Stored store(Batch<T> batch, Handler<T> handler, Duration lockTimeout) {
        List<ReadRecord<T>> records = batch.records();
        try {
            return new Stored(
                    records.size(), transaction(batch, lockTimeout, (handle, fresh) -> handle(handle, fresh, handler)));
        } catch (RuntimeException e) {
            if (Outages.isOutage(e)) {
                throw e;
            }
            if (records.size() > 1) {
                return storeHalves(batch, handler);
            }
            if (e instanceof LockedException) {
                return new Stored(0, FollowUp.NONE);
            }
            if (!Sql.isBadData(e)) {
                LOG.error(
                        "A bug stopped record " + Records.origin(records.get(0).record()), e);
            }
            return new Stored(1, transaction(batch, Duration.ZERO, (handle, fresh) -> {
                publisher.deadLetter(fresh.get(0).record(), Text.reason(e)).join();
                return FollowUp.NONE;
            }));
        }
    }

    /** Halving finds the record that fails or waits. */
    private <T> Stored storeHalves(Batch<T> batch, Handler<T> handler) {
        List<ReadRecord<T>> records = batch.records();
        int half = records.size() / 2;
        Stored first = store(new Batch<>(records.subList(0, half), batch.ahead()), handler, SHORT_LOCK_TIMEOUT);
        if (first.count() < half) {
            return first;
        }
        Stored second =
                store(new Batch<>(records.subList(half, records.size()), batch.ahead()), handler, SHORT_LOCK_TIMEOUT);
        return new Stored(half + second.count(), first.followUp().and(second.followUp()));
    }

    /** Gives {@code work} the records that are not applied yet, and moves their partitions' positions with it. */
    private <T> FollowUp transaction(
            Batch<T> batch, Duration lockTimeout, BiFunction<Handle, List<ReadRecord<T>>, FollowUp> work) {
        return outages.outlast(
                "store events",
                () -> database.transactionByIndex(handle -> {
                    List<ReadRecord<T>> fresh = movePositions(handle, batch);
                    return fresh.isEmpty()
                            ? FollowUp.NONE
                            : Sql.withLockTimeout(handle, lockTimeout, () -> work.apply(handle, fresh));
                }));
    }

    private <T> List<ReadRecord<T>> movePositions(Handle handle, Batch<T> batch) {
        String topic = batch.records().get(0).record().topic();
        Map<Integer, List<ConsumerRecord<byte[], byte[]>>> byPartition =
                batch.records().stream().map(ReadRecord::record).collect(groupingBy(ConsumerRecord::partition));
        PositionStore store = new PositionStore(handle);
        Map<Integer, Position> stored = store.lock(topic, byPartition.keySet());
        List<Position> moved = new ArrayList<>();
        Set<ConsumerRecord<?, ?>> fresh = new HashSet<>();
        byPartition.forEach((partition, records) -> {
            Position from = stored.getOrDefault(partition, Position.start(topic, partition));
            Position.Move move = from.over(records, batch.ahead());
            if (move.gap()) {
                // The database was restored while this service ran, or Kafka has deleted records that it never read.
                Recoveries.databaseWasRestored(handle, clock.instant());
            }
            if (!move.to().equals(from)) {
                moved.add(move.to());
            }
            fresh.addAll(move.fresh());
        });
        store.save(moved);
        return batch.records().stream()
                .filter(read -> fresh.contains(read.record()))
                .toList();
    }

    private <T> FollowUp handle(Handle handle, List<ReadRecord<T>> records, Handler<T> handler) {
        List<T> events = records.stream()
                .flatMap(read -> Stream.ofNullable(read.event()))
                .toList();
        FollowUp followUp = handler.handle(handle, events, clock.instant());
        // Just before the commit, so that a dead letter is never lost, and seldom sent twice.
        records.stream()
                .flatMap(read ->
                        Stream.ofNullable(read.unreadable()).map(reason -> publisher.deadLetter(read.record(), reason)))
                .toList()
                .forEach(CompletableFuture::join);
        return followUp;
    }
}
