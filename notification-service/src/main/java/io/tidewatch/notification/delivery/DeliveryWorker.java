package io.tidewatch.notification.delivery;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidewatch.database.Database;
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
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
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

    /** For what no wake-up announces: retries, ended holds and leases, and the work of other replicas. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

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
    private final Set<UUID> inFlight = ConcurrentHashMap.newKeySet();
    private final Semaphore wakeUps = new Semaphore(0);
    private final ExecutorService senders = Executors.newCachedThreadPool();
    private final AtomicBoolean failing = new AtomicBoolean();
    private Instant refreshAt = Instant.EPOCH;
    private volatile boolean stopped;

    DeliveryWorker(String name, Dependencies uses) {
        this.name = name;
        this.uses = uses;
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
        senders.shutdown();
        senders.awaitTermination(within.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void run() throws InterruptedException {
        while (!stopped) {
            wakeUps.drainPermits();
            Receiver receiver = uses.receivers().get().byName().get(name);
            if (receiver != null && inFlight.size() < AT_ONCE) {
                List<Delivery> claimed = transaction("read the outbox", handle -> claim(handle, receiver));
                Map<UUID, Attempt> prepared = prepareFirstMessages(receiver, claimed);
                for (Delivery delivery : claimed) {
                    inFlight.add(delivery.id());
                    senders.execute(() -> deliver(receiver, delivery, prepared.get(delivery.id())));
                }
            }
            wakeUps.tryAcquire(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private <T> T transaction(String what, Function<Handle, T> work) {
        return uses.outages().outlast(what, () -> uses.database().transaction(work));
    }

    private List<Delivery> claim(Handle handle, Receiver receiver) {
        DeliveryStore store = new DeliveryStore(handle);
        Set<UUID> busy = Set.copyOf(inFlight);
        Instant now = uses.clock().instant();
        receiver.refreshInterval().filter(interval -> now.isAfter(refreshAt)).ifPresent(interval -> {
            store.refresh(name, uses.messages().openAlertsOf(handle, name), now.minus(interval), now);
            refreshAt = now.plus(interval.dividedBy(10));
        });
        boolean limited = !receiver.minInterval().isZero();
        if (limited && !store.maySend(name, now)) {
            return List.of();
        }
        List<Delivery> claimed = store.claim(name, limited ? 1 : AT_ONCE - busy.size(), busy, now, receiver.lease());
        if (limited && !claimed.isEmpty()) {
            store.pause(name, now.plus(receiver.minInterval()));
        }
        return claimed;
    }

    private Map<UUID, Attempt> prepareFirstMessages(Receiver receiver, List<Delivery> claimed) {
        List<Delivery> first = claimed.stream()
                .filter(delivery -> delivery.isFirstMessage() && delivery.payload() == null)
                .toList();
        try {
            return first.isEmpty()
                    ? Map.of()
                    : transaction(
                            "read the outbox",
                            handle -> Attempt.prepareFirstMessages(
                                    handle,
                                    uses.messages(),
                                    receiver,
                                    first,
                                    uses.clock().instant()));
        } catch (RuntimeException e) {
            // Each is then prepared by itself, so that only the one with the bug fails, and says so.
            return Map.of();
        }
    }

    private void deliver(Receiver receiver, Delivery delivery, @Nullable Attempt prepared) {
        try {
            Outcome outcome = attempt(receiver, delivery, prepared);
            report(outcome);
            transaction("record a delivery", handle -> record(handle, receiver, delivery, outcome));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            inFlight.remove(delivery.id());
            wake();
        }
    }

    /** A bug fails this one delivery. It is tried again, perhaps by a replica that does not have the bug. */
    private Outcome attempt(Receiver receiver, Delivery delivery, @Nullable Attempt prepared)
            throws InterruptedException {
        try {
            if (prepared != null) {
                return prepared.make();
            }
            return transaction(
                            "read the outbox",
                            handle -> Attempt.prepare(
                                    handle,
                                    uses.messages(),
                                    receiver,
                                    delivery,
                                    uses.clock().instant()))
                    .make();
        } catch (RuntimeException e) {
            // Not its message, which could hold the receiver's URL.
            String place = Stream.of(e.getStackTrace()).limit(1).toList().toString();
            return new Outcome.Failed("a bug in Tidewatch: " + e.getClass().getName() + " " + place, Duration.ZERO);
        }
    }

    private DeliveryStore.State record(Handle handle, Receiver receiver, Delivery delivery, Outcome outcome) {
        DeliveryStore store = new DeliveryStore(handle);
        Instant now = uses.clock().instant();
        DeliveryStore.State state = outcome instanceof Outcome.Delivered
                ? DeliveryStore.State.DELIVERED
                : outcome instanceof Outcome.Skipped ? DeliveryStore.State.SKIPPED : DeliveryStore.State.FAILED;
        if (outcome instanceof Outcome.Failed failed && failed.done() != null) {
            store.saveRecipients(delivery.id(), failed.done());
        } else if (!(outcome instanceof Outcome.Failed) && delivery.recipients() != null) {
            // If it is ever sent again, it goes to all.
            store.saveRecipients(delivery.id(), null);
        }
        if (outcome instanceof Outcome.Failed failed
                && (receiver.isRetriedForever() || !RetrySchedule.isOver(delivery.waitingSince(), now))) {
            state = DeliveryStore.State.PENDING;
            double random = ThreadLocalRandom.current().nextDouble();
            store.postpone(
                    delivery.id(),
                    failed.answer(),
                    RetrySchedule.next(delivery.attempts(), failed.retryAfter(), now, random));
            // A vendor's rate limit applies to all its messages.
            store.pause(name, now.plus(Collections.min(List.of(failed.retryAfter(), LONGEST_PAUSE))));
        } else {
            store.end(delivery.id(), state, outcome.answer(), now);
        }
        if (state == DeliveryStore.State.FAILED) {
            LOG.errorf("Gave up delivering alert %s to %s: %s", delivery.alert(), name, outcome.answer());
        }
        boolean refreshed = delivery.isRefresh() && state == DeliveryStore.State.DELIVERED;
        if (!name.equals(TopicReceiver.NAME) && !refreshed) {
            uses.messages().recordAttempt(handle, delivery, state, outcome.answer(), now);
        }
        return state;
    }

    private void report(Outcome outcome) {
        if (outcome instanceof Outcome.Skipped) {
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
