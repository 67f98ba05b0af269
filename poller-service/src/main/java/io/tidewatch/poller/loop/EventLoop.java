package io.tidewatch.poller.loop;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** The event loop, with its clock and timers. */
@Singleton
public final class EventLoop implements Executor {
    private final Vertx vertx;
    private final Context context;
    private final Clock clock;
    private final MeterRegistry metrics;
    private final Executor throttled;
    private final ThrottledExecutor yielding;

    public EventLoop(Vertx vertx, Clock clock, MeterRegistry metrics) {
        this.vertx = vertx;
        this.context = vertx.getOrCreateContext();
        this.clock = clock;
        this.metrics = metrics;
        this.throttled = new ThrottledExecutor(turn -> vertx.setTimer(5, timer -> turn.run()));
        this.yielding = new ThrottledExecutor(turn -> vertx.setTimer(1, timer -> turn.run()));
    }

    @Override
    public void execute(Runnable task) {
        context.runOnContext(unused -> task.run());
    }

    /** For requests that can wait. Call it on the loop. */
    public Executor throttled() {
        return throttled;
    }

    /** For a storm's requests. They may take the whole loop, but let other work in between. Call it on the loop. */
    public ThrottledExecutor yielding() {
        return yielding;
    }

    public Instant now() {
        return clock.instant();
    }

    /** Call it on the loop. The result is for {@link #cancel}. */
    public long at(Instant time, Runnable task) {
        return vertx.setTimer(Math.max(1, Duration.between(now(), time).toMillis()), timer -> task.run());
    }

    public void cancel(long timer) {
        vertx.cancelTimer(timer);
    }

    /** Runs on a worker, and completes on the loop. */
    public <T> Future<T> runBlocking(Callable<T> work) {
        return context.executeBlocking(work, false);
    }

    /** Completes on the loop. */
    public <T> Future<T> await(CompletionStage<T> elsewhere) {
        return Future.fromCompletionStage(elsewhere, context);
    }

    public MeterRegistry metrics() {
        return metrics;
    }
}
