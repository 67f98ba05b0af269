package io.tidewatch.poller.flink;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Flow;
import io.tidewatch.events.Vitals;
import io.tidewatch.poller.engine.ClusterRequests;
import io.tidewatch.poller.flow.FlowTracker;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.watch.PollIntervals;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Takes a working job's flow readings at the metrics interval, and keeps the latest for the job's report. */
final class FlowPoller {
    private static final Logger LOG = Logger.getLogger(FlowPoller.class);

    /** Flink answers with the metrics that it has, and fetches new ones meanwhile. */
    private static final Duration FETCH_TIME = Duration.ofSeconds(1);

    private final String jobId;
    private final ClusterRequests requests;
    private final RequestLimiter limiter;
    private final EventLoop loop;
    private final Supplier<Duration> interval;
    private final Runnable publish;
    private @Nullable FlowReader reader;
    private Vitals.@Nullable Load load;
    private @Nullable Flow flow;
    private boolean firstFlow;
    private boolean streaming;
    private boolean busy;
    private boolean failing;
    private long timer = -1;

    /** {@code publish} sends the job's report if it has changed. */
    FlowPoller(
            String jobId,
            ClusterRequests requests,
            RequestLimiter limiter,
            EventLoop loop,
            Supplier<Duration> interval,
            Runnable publish) {
        this.jobId = jobId;
        this.requests = requests;
        this.limiter = limiter;
        this.loop = loop;
        this.interval = interval;
        this.publish = publish;
    }

    /** Null if the job has never had back pressure or a backlog. */
    Vitals.@Nullable Load load() {
        return load;
    }

    @Nullable
    Flow flow() {
        return flow;
    }

    void setWorking(boolean working, boolean isStreaming) {
        streaming = isStreaming;
        if (working == (reader != null)) {
            return;
        }
        loop.cancel(timer);
        reader = working ? new FlowReader(jobId, requests) : null;
        firstFlow = true;
        if (working) {
            // A random delay, because a poller that starts finds all its jobs at once.
            Duration period = interval.get();
            schedule(period.plusMillis(ThreadLocalRandom.current().nextLong(period.toMillis()))
                    .dividedBy(2));
        }
    }

    private void schedule(Duration pause) {
        timer = loop.at(loop.now().plus(pause), this::tick);
    }

    private void tick() {
        FlowReader current = reader;
        if (current == null) {
            return;
        }
        // In a storm the failures come first, and the next reading makes up for this one.
        if (!busy && !limiter.isInAStorm()) {
            busy = true;
            limited(current::readVertices)
                    .compose(graph ->
                            pause().compose(done -> limited(() -> current.readMetrics(graph, streaming, loop::now))))
                    .onComplete(result -> {
                        busy = false;
                        if (current.equals(reader)) {
                            update(result);
                        }
                    });
        }
        schedule(PollIntervals.betweenReadings(interval.get(), current.gaugedVertices()));
    }

    private <T> Future<T> limited(Supplier<Future<T>> requestsToSend) {
        return Future.future(result -> limiter.submit(
                false, Instant.EPOCH, queued -> requestsToSend.get().onComplete(result)));
    }

    private Future<Void> pause() {
        Duration pause = Collections.min(List.of(FETCH_TIME, interval.get().dividedBy(4)));
        return Future.future(done -> loop.at(loop.now().plus(pause), done::complete));
    }

    /** A healthy job's reading waits for its next event, which a checkpoint usually brings, or else for the next reading. */
    private void update(AsyncResult<FlowTracker> result) {
        publish.run();
        boolean wasRoutine = isRoutine();
        if (result.failed()) {
            requests.countBadReply();
            if (!failing) {
                LOG.warnf("Cannot read the flow of job %s: %s", jobId, ClusterRequests.describe(result.cause()));
            }
        } else {
            result.result()
                    .load()
                    .filter(next -> hasLoad(next) || hasLoad(load))
                    .ifPresent(next -> load = next);
        }
        failing = result.failed();
        Flow before = flow;
        (failing ? Optional.of(Flow.unknown(loop.now())) : result.result().finish())
                .filter(next -> next.isNewsAfter(before) || (firstFlow && before != null))
                .ifPresent(next -> {
                    flow = next;
                    firstFlow = false;
                });
        if (!wasRoutine || !isRoutine()) {
            publish.run();
        }
    }

    private static boolean hasLoad(Vitals.@Nullable Load reading) {
        return reading != null && (reading.backpressure() > 0 || reading.pendingRecords() > 0);
    }

    private boolean isRoutine() {
        return flow != null
                && flow.readsRecords()
                && requireNonNullElse(flow.backlog(), 0L) <= requireNonNullElse(flow.recordsPerSecond(), 0.0)
                && flow.bottleneck() == null
                && flow.heldWatermark() == null
                && (load == null || load.backpressure() == 0);
    }
}
