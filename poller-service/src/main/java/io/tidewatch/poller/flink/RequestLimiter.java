package io.tidewatch.poller.flink;

import static java.util.Objects.requireNonNull;

import io.tidewatch.poller.loop.ThrottledExecutor;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Limits the concurrent requests for job details to one cluster. Failed jobs go first, and have reserved slots. */
final class RequestLimiter {
    private static final int MAX_ROUTINE = 12;
    private static final int MAX_TOTAL = 24;
    /** In a storm a cluster keeps its turn for this many requests. Its failures are then published, stored and evaluated together. */
    private static final int TURN = 32;

    /** A request that waits for a free slot. */
    final class QueuedRequest {
        private final boolean urgent;
        private final Instant changedAt;
        private final long number = nextNumber++;
        private final Function<QueuedRequest, Future<?>> request;

        private QueuedRequest(boolean urgent, Instant changedAt, Function<QueuedRequest, Future<?>> request) {
            this.urgent = urgent;
            this.changedAt = changedAt;
            this.request = request;
        }

        /** Does not stop a request that is under way. */
        void cancel() {
            waiting.remove(this);
        }
    }

    /** Among failures the newest goes first, so that a cluster's history does not delay it. */
    private final TreeSet<QueuedRequest> waiting = new TreeSet<>(Comparator.<QueuedRequest, Boolean>comparing(
                    queued -> !queued.urgent)
            .thenComparing(queued -> queued.urgent ? queued.changedAt : Instant.EPOCH, Comparator.reverseOrder())
            .thenComparingLong(queued -> queued.number));

    private final Executor immediate;
    private final ThrottledExecutor yielding;
    private final Executor throttled;
    private final BooleanSupplier inAStorm;
    private boolean queuing;
    private long nextNumber;
    private int inFlight;
    private long answered;

    private boolean open = true;

    /**
     * A failed job's requests start on {@code immediate}, or on {@code yielding} if its source is in a storm. The others start on
     * {@code throttled}, and none inside {@link #submit}.
     */
    RequestLimiter(Executor immediate, ThrottledExecutor yielding, Executor throttled, BooleanSupplier inAStorm) {
        this.yielding = yielding;
        this.inAStorm = inAStorm;
        this.immediate = immediate;
        this.throttled = throttled;
    }

    QueuedRequest submit(boolean urgent, Instant changedAt, Function<QueuedRequest, Future<?>> request) {
        QueuedRequest queued = new QueuedRequest(urgent, changedAt, request);
        waiting.add(queued);
        immediate.execute(this::startWaiting);
        return queued;
    }

    /** Closed while the cluster is unreachable. */
    void setOpen(boolean open) {
        this.open = open;
        startWaiting();
    }

    boolean isInAStorm() {
        return inAStorm.getAsBoolean();
    }

    private void startWaiting() {
        while (mayStart() && waiting.first().urgent && !isInAStorm()) {
            start();
        }
        // One at a time, so that clusters take turns, and each needs few connections.
        if (mayStart() && !queuing) {
            queuing = true;
            (waiting.first().urgent ? yielding : throttled).execute(() -> {
                queuing = false;
                startNext();
            });
        }
    }

    private void startNext() {
        if (mayStart()) {
            start();
        }
        startWaiting();
    }

    private boolean mayStart() {
        return open && !waiting.isEmpty() && inFlight < (waiting.first().urgent ? MAX_TOTAL : MAX_ROUTINE);
    }

    private void start() {
        QueuedRequest next = requireNonNull(waiting.pollFirst());
        inFlight++;

        next.request.apply(next).onComplete(done -> {
            inFlight--;
            if (mayStart() && waiting.first().urgent && isInAStorm() && ++answered % TURN != 0) {
                yielding.executeFirst(this::startNext);
            } else {
                immediate.execute(this::startWaiting);
            }
        });
    }
}
