package io.tidewatch.poller.flink;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Limits one cluster's requests for details. A failed job's go first, and have lanes that no other can block. */
final class Lanes {
    private static final int ROUTINE = 12;
    private static final int ALL = 24;

    /** A place in the queue. */
    final class Ticket {
        private final boolean urgent;
        private final Instant changedAt;
        private final long number = issued++;
        private final Function<Ticket, Future<?>> request;

        private Ticket(boolean urgent, Instant changedAt, Function<Ticket, Future<?>> request) {
            this.urgent = urgent;
            this.changedAt = changedAt;
            this.request = request;
        }

        /** Does not stop a request that is under way. */
        void withdraw() {
            waiting.remove(this);
        }
    }

    /** Among failures the newest goes first, so that a cluster's history does not delay it. */
    private final TreeSet<Ticket> waiting = new TreeSet<>(Comparator.<Ticket, Boolean>comparing(
                    ticket -> !ticket.urgent)
            .thenComparing(ticket -> ticket.urgent ? ticket.changedAt : Instant.EPOCH, Comparator.reverseOrder())
            .thenComparingLong(ticket -> ticket.number));

    private final Executor later;
    private final Executor unhurried;
    private boolean queuing;
    private long issued;
    private int busy;
    private boolean open = true;

    /** A failed job's requests start through {@code later} and the others through {@code unhurried}, never inside the call that queued them. */
    Lanes(Executor later, Executor unhurried) {
        this.later = later;
        this.unhurried = unhurried;
    }

    Ticket enter(boolean urgent, Instant changedAt, Function<Ticket, Future<?>> request) {
        Ticket ticket = new Ticket(urgent, changedAt, request);
        waiting.add(ticket);
        later.execute(this::admit);
        return ticket;
    }

    /** Closed while the cluster is unreachable. */
    void setOpen(boolean open) {
        this.open = open;
        admit();
    }

    private void admit() {
        while (mayStart() && waiting.first().urgent) {
            start();
        }
        // One at a time, so that clusters take turns, and each needs few connections.
        if (mayStart() && !queuing) {
            queuing = true;
            unhurried.execute(() -> {
                queuing = false;
                if (mayStart()) {
                    start();
                }
                admit();
            });
        }
    }

    private boolean mayStart() {
        return open && !waiting.isEmpty() && busy < (waiting.first().urgent ? ALL : ROUTINE);
    }

    private void start() {
        Ticket next = requireNonNull(waiting.pollFirst());
        busy++;
        next.request.apply(next).onComplete(done -> {
            busy--;
            later.execute(this::admit);
        });
    }
}
