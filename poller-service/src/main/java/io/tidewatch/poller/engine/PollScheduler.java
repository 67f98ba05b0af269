package io.tidewatch.poller.engine;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterMissed;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.loop.EventSink;
import io.tidewatch.poller.source.ClusterConnection;
import io.tidewatch.poller.watch.PollIntervals;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jboss.logging.Logger;

/** Polls a cluster at its interval, backs off on failures, and publishes an event when it becomes unreachable. */
public final class PollScheduler<T> {
    private static final Logger LOG = Logger.getLogger(PollScheduler.class);

    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(15);

    /** The engine-specific request, and the handling of its result. */
    public interface Listener<T> {
        Future<T> poll();

        void onReply(T answer);

        void onFailure();

        default boolean maySkipPoll(Instant now) {
            return false;
        }
    }

    private final Cluster cluster;
    private final ClusterConnection connection;
    private final ClusterRequests requests;
    private final EventSink events;
    private final EventLoop loop;
    private Runnable poll = () -> {};
    private long timer = -1;
    private Instant repliedAt = Instant.EPOCH;
    private boolean polling;
    private boolean wantedSoon;
    private int misses;
    private boolean stopped;

    public PollScheduler(
            Cluster cluster, ClusterConnection connection, ClusterRequests requests, EventSink events, EventLoop loop) {
        this.cluster = cluster;
        this.connection = connection;
        this.requests = requests;
        this.events = events;
        this.loop = loop;
    }

    public void start(Listener<T> listener) {
        poll = () -> pollOnce(listener);
        schedule(loop.now()
                .plus(PollIntervals.beforeFirst(
                        connection.pollInterval(), ThreadLocalRandom.current().nextDouble())));
    }

    public void stop() {
        stopped = true;
    }

    /** Does not wait for the interval. However often it is called, one poll is under way at a time. */
    public void pollSoon() {
        if (!wantedSoon && !polling) {
            schedule(repliedAt.plus(SHORTEST_PAUSE));
        }
        wantedSoon = true;
    }

    private void schedule(Instant time) {
        loop.cancel(timer);
        timer = loop.at(time, poll);
    }

    private void pollOnce(Listener<T> listener) {
        if (stopped) {
            return;
        }
        Instant began = loop.now();
        if (events.isFull() || (!wantedSoon && listener.maySkipPoll(began))) {
            schedule(began.plus(connection.pollInterval()));
            return;
        }
        wantedSoon = false;
        polling = true;
        listener.poll().onComplete(reply -> {
            if (stopped) {
                return;
            }
            try {
                handleReply(reply, listener);
            } finally {
                polling = false;
                repliedAt = loop.now();
                schedule(
                        wantedSoon
                                ? repliedAt.plus(SHORTEST_PAUSE)
                                : began.plus(PollIntervals.between(connection.pollInterval(), misses)));
            }
        });
    }

    private void handleReply(AsyncResult<T> reply, Listener<T> listener) {
        if (reply.succeeded()) {
            if (misses > 0) {
                LOG.infof("Cluster %s answers again", cluster.id());
            }
            misses = 0;
            listener.onReply(reply.result());
            return;
        }
        listener.onFailure();
        requests.countBadReply();
        if (misses++ == 0) {
            String cause = ClusterRequests.describe(reply.cause());
            LOG.warnf("Cluster %s is unreachable: %s", cluster.id(), cause);
            events.add(new ClusterMissed(cluster, cause, loop.now()));
        }
    }
}
