package io.tidewatch.poller.shards;

import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.events.Event;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Topic;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.watch.FailureBacklog;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Publisher;
import io.vertx.core.Future;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Connects outboxes to Kafka. */
@Singleton
record KafkaSender(Publisher publisher, EventLoop loop, Outages outages, FailureBacklog failures)
        implements Outbox.Sender {
    private static final String SENDING = "send to Kafka";

    @Produces
    @Singleton
    static FailureBacklog newFailureBacklog() {
        return new FailureBacklog();
    }

    @Override
    public boolean isInAStorm(String source) {
        return failures.isInAStorm(source, loop.now());
    }

    @Override
    public Future<Void> send(Event event, Stamp stamp) {
        loop.metrics()
                .counter("tidewatch.poller.events", "type", event.type().wireName())
                .increment();
        return loop.await(publisher.send(event, stamp)).onSuccess(sent -> outages.ended(SENDING));
    }

    Future<Void> addToWorkList(ClusterDiscovered entry) {
        return loop.await(publisher.send(entry, UUID.randomUUID()));
    }

    @Override
    public Future<Void> deleteFromWorkList(String cluster) {
        return loop.await(publisher.delete(Topic.CLUSTERS, cluster));
    }

    @Override
    public void resume(@Nullable Throwable failure, Runnable task) {
        if (failure == null) {
            loop.execute(task);
        } else {
            outages.began(SENDING, failure);
            loop.at(loop.now().plusSeconds(1), task);
        }
    }

    @Override
    public void runAfter(Duration delay, Runnable task) {
        loop.at(loop.now().plus(delay), task);
    }
}
