package io.tidewatch.notification.delivery;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidewatch.database.Database;
import io.tidewatch.events.Text;
import io.tidewatch.notification.delivery.receivers.Outcome;
import io.tidewatch.notification.delivery.receivers.Receiver;
import io.tidewatch.notification.delivery.receivers.Receivers;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Threads;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Delivers to one receiver, on threads of its own, so that a dead receiver delays no other. */
final class DeliveryWorker {
    private static final Logger LOG = Logger.getLogger(DeliveryWorker.class);
    private static final int AT_ONCE = 8;

    /** What is claimed together is rendered and recorded together, which saves most of a storm's queries. */
    private static final int MAX_CLAIMED = 64;

    /** Another source's message waits for those that are claimed, so they are only as many as the receiver takes in this time. */
    private static final Duration CLAIMED_WORK = Duration.ofMillis(250);

    /** An attempt that starts later than this after its claim could outlast its lease. */
    private static final Duration LATEST_START = Duration.ofSeconds(2);

    /** For what no wake-up announces: retries, ended holds and leases, and the work of other replicas. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    /** What all workers share. */
    @Singleton
    record Dependencies(
            Supplier<Receivers> receivers,
            MessageSource messages,
            Database database,
            Outages outages,
            Clock clock,
            MeterRegistry metrics) {}

    private final String name;
    private final Dependencies uses;
    private final Set<UUID> claimedIds = new HashSet<>();
    private final BlockingQueue<OutcomeRecorder.Finished> finished = new LinkedBlockingQueue<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final int atOnce;
    private final ThreadPoolExecutor senders;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicBoolean failing = new AtomicBoolean();
    private Instant refreshAt = Instant.EPOCH;
    /** A moving average of how long a delivery takes. An attempt that fails counts as slow. */
    private final AtomicLong usualMs = new AtomicLong(CLAIMED_WORK.toMillis());

    private volatile boolean stopped;

    DeliveryWorker(String name, Dependencies uses) {
        this.name = name;
        this.uses = uses;
        // Kafka takes many records in one request.
        this.atOnce = name.equals(TopicReceiver.NAME) ? MAX_CLAIMED : AT_ONCE;
        this.senders = new ThreadPoolExecutor(atOnce, atOnce, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
        senders.allowCoreThreadTimeOut(true);
    }

    DeliveryWorker start() {
        Threads.start("delivery to " + name, this::run);
        return this;
    }

    void wake() {
        wakeUps.release();
    }

    void stop() {
        stopped = true;
        wake();
    }

    /** An attempt that is interrupted is made again, under the same id, when its lease ends. */
    void awaitStop(Duration within) throws InterruptedException {
        ended.await(within.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void run() throws InterruptedException {
        while (!stopped || !claimedIds.isEmpty()) {
            boolean woken = wakeUps.tryAcquire(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
            wakeUps.drainPermits();
            recordFinished();
            Receiver receiver = uses.receivers().get().byName().get(name);
            long rounds = Math.max(1, CLAIMED_WORK.toMillis() / Math.max(1, usualMs.get()));
            int room = (int) Math.min(MAX_CLAIMED, atOnce * rounds) - claimedIds.size();
            if (!stopped
                    && receiver != null
                    && room > 0
                    && senders.getQueue().isEmpty()
                    && (woken || mayHaveWork(receiver))) {
                Instant claimedAt = uses.clock().instant();
                List<Delivery> claimed = transaction("read the outbox", handle -> claim(handle, receiver, room));
                // A quiet source's message does not wait until a storm's are rendered.
                int quiet = (int)
                        claimed.stream().takeWhile(Delivery::isOfAQuietSource).count();
                startAttempts(receiver, claimed.subList(0, quiet), claimedAt.plus(LATEST_START));
                startAttempts(receiver, claimed.subList(quiet, claimed.size()), claimedAt.plus(LATEST_START));
            }
        }
        ended.countDown();
    }

    /** One query, where a claim takes a transaction. */
    private boolean mayHaveWork(Receiver receiver) {
        Instant now = uses.clock().instant();
        return (receiver.rules().refreshInterval().isPresent() && now.isAfter(refreshAt))
                || uses.outages()
                        .outlast(
                                "read the outbox",
                                () -> uses.database().read(handle -> new DeliveryStore(handle).isAnyDue(name, now)));
    }

    /** Only one that has to wait for a free sender can be too late. */
    private void startAttempts(Receiver receiver, List<Delivery> claimed, Instant latestStart) {
        Map<UUID, Attempt> prepared = prepareTogether(receiver, claimed);
        for (Delivery delivery : claimed) {
            Instant deadline = claimedIds.size() < atOnce ? Instant.MAX : latestStart;
            claimedIds.add(delivery.id());
            senders.execute(() -> deliver(receiver, delivery, prepared.get(delivery.id()), deadline));
        }
    }

    private <T> T transaction(String what, Function<Handle, T> work) {
        return uses.outages().outlast(what, () -> uses.database().transactionByIndex(work));
    }

    private List<Delivery> claim(Handle handle, Receiver receiver, int room) {
        DeliveryStore store = new DeliveryStore(handle);

        Instant now = uses.clock().instant();
        receiver.rules()
                .refreshInterval()
                .filter(interval -> now.isAfter(refreshAt))
                .ifPresent(interval -> {
                    store.refresh(name, uses.messages().openAlertsOf(handle, name), now.minus(interval), now);
                    refreshAt = now.plus(interval.dividedBy(10));
                });
        boolean limited = !receiver.rules().minInterval().isZero();
        if (limited && !store.maySend(name, now)) {
            return List.of();
        }
        List<Delivery> claimed = store.claim(name, limited ? 1 : room, claimedIds, now, receiver.lease());
        if (limited && !claimed.isEmpty()) {
            store.pause(name, now.plus(receiver.rules().minInterval()));
        }
        return claimed;
    }

    private Map<UUID, Attempt> prepare(Receiver receiver, List<Delivery> claimed) {
        return transaction(
                "read the outbox",
                handle -> Attempt.prepare(
                        handle, uses.messages(), receiver, claimed, uses.clock().instant()));
    }

    private Map<UUID, Attempt> prepareTogether(Receiver receiver, List<Delivery> claimed) {
        try {
            return claimed.size() > 1 ? prepare(receiver, claimed) : Map.of();
        } catch (
                RuntimeException
                        e) { // Each is then prepared by itself, so that only the one with the bug fails, and says so.
            return Map.of();
        }
    }

    private void deliver(Receiver receiver, Delivery delivery, @Nullable Attempt prepared, Instant deadline) {
        Instant began = uses.clock().instant();
        Outcome outcome = null;
        try {
            if (!stopped && began.isBefore(deadline)) {
                outcome = attempt(receiver, delivery, prepared);
                long tookMs = Duration.between(began, uses.clock().instant()).toMillis();
                if (outcome instanceof Outcome.Delivered) {
                    usualMs.updateAndGet(usual -> (usual * (AT_ONCE - 1) + tookMs) / AT_ONCE);
                } else {
                    usualMs.set(CLAIMED_WORK.toMillis());
                }
                report(outcome);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            finished.add(new OutcomeRecorder.Finished(receiver, delivery, outcome));
            if (senders.getQueue().isEmpty()) {
                wake();
            }
        }
    }

    /** A bug fails this one delivery. It is tried again, perhaps by a replica that does not have the bug. */
    private Outcome attempt(Receiver receiver, Delivery delivery, @Nullable Attempt prepared)
            throws InterruptedException {
        try {
            Attempt attempt =
                    prepared == null ? prepare(receiver, List.of(delivery)).get(delivery.id()) : prepared;
            return requireNonNull(attempt).make();
        } catch (RuntimeException e) {
            // Not its message, which could hold the receiver's URL.
            String place = Stream.of(e.getStackTrace()).limit(1).toList().toString();
            return new Outcome.Failed("a bug in Tidewatch: " + e.getClass().getName() + " " + place, Duration.ZERO);
        }
    }

    private void recordFinished() {
        List<OutcomeRecorder.Finished> batch = new ArrayList<>();
        if (finished.drainTo(batch) > 0) {
            record(batch);
            batch.forEach(each -> claimedIds.remove(each.delivery().id()));
        }
    }

    /** One that cannot be recorded is attempted again when its lease ends. */
    private void record(List<OutcomeRecorder.Finished> batch) {
        try {
            transaction("record a delivery", handle -> {
                new OutcomeRecorder(handle, uses.messages(), uses.clock().instant()).record(batch);
                return batch;
            });
        } catch (RuntimeException e) {
            if (batch.size() > 1) {
                batch.forEach(each -> record(List.of(each)));
            } else {
                LOG.errorf("Cannot record a delivery to %s: %s", name, Text.reason(e));
            }
        }
    }

    private void report(Outcome outcome) {
        if (outcome instanceof Outcome.Skipped || outcome instanceof Outcome.Muted) {
            return;
        }
        boolean failed = !(outcome instanceof Outcome.Delivered);
        uses.metrics()
                .counter("tidewatch.delivery.attempts", "receiver", name, "result", failed ? "failed" : "delivered")
                .increment();
        if (failing.getAndSet(failed) == failed) {
            return;
        }
        if (failed) {
            LOG.warnf("Cannot deliver to %s: %s", name, outcome.answer());
        } else {
            LOG.infof("Delivering to %s again", name);
        }
    }
}
