package io.tidewatch.notification.intake;

import io.tidewatch.notification.intake.Backlog.Batch;
import io.tidewatch.service.Threads;
import java.time.Clock;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;

/** Stores a {@link Backlog} on a thread of its own, so that its consumer goes on reading. */
final class BacklogWorker<T> {
    private static final int MAX_RECORDS = 10_000;
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 32;

    private final Backlog<T> backlog;
    private final ToIntFunction<Batch<T>> store;
    private final Clock clock;
    private final IdentityHashMap<ReadRecord<T>, CompletableFuture<Void>> passed = new IdentityHashMap<>();

    /** {@code store} returns how many records it has stored. */
    BacklogWorker(Backlog<T> backlog, ToIntFunction<Batch<T>> store, Clock clock) {
        this.backlog = backlog;
        this.store = store;
        this.clock = clock;
    }

    BacklogWorker<T> start(String name) {
        Threads.start(name, () -> {
            while (true) {
                Batch<T> batch = next();
                stored(batch, store.applyAsInt(batch));
            }
        });
        return this;
    }

    /** Waits while the backlog is full. The result completes when the positions in the database are past these records. */
    synchronized CompletableFuture<Void> add(List<ReadRecord<T>> records) throws InterruptedException {
        while (backlog.size() >= MAX_RECORDS || backlog.bytes() >= MAX_BYTES) {
            wait();
        }
        Map<Integer, ReadRecord<T>> lastByPartition = new HashMap<>();
        for (ReadRecord<T> record : records) {
            backlog.add(record);
            lastByPartition.put(record.record().partition(), record);
        }
        notifyAll();
        return CompletableFuture.allOf(lastByPartition.values().stream()
                .map(last -> passed.computeIfAbsent(last, unused -> new CompletableFuture<>()))
                .toArray(CompletableFuture<?>[]::new));
    }

    private synchronized Batch<T> next() throws InterruptedException {
        while (true) {
            Optional<Batch<T>> batch = backlog.next(clock.instant());
            if (batch.isPresent()) {
                return batch.get();
            }
            wait(backlog.size() == 0 ? 0 : Backlog.RETRY_AFTER.toMillis());
        }
    }

    private synchronized void stored(Batch<T> batch, int count) {
        backlog.stored(batch, count, clock.instant());
        if (!batch.ahead()) {
            batch.records()
                    .subList(0, count)
                    .forEach(record ->
                            Optional.ofNullable(passed.remove(record)).ifPresent(done -> done.complete(null)));
        }
        notifyAll();
    }
}
