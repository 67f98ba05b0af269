package io.tidewatch.notification.web.stream;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Threads;
import io.tidewatch.service.Topics;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs the {@link Subscribers} on a thread of its own, and only while there are any. */
@Singleton
public final class EventStream {
    private static final int MAX_SUBSCRIBERS = 500;
    private static final String STREAMING = "stream events";

    /** Events are collected for this long, so that a subscriber gets many in one write. */
    private static final Duration BATCH_WAIT = Duration.ofMillis(200);

    private final Set<Subscriber> all = ConcurrentHashMap.newKeySet();
    private final BlockingQueue<Subscriber> arrivals = new LinkedBlockingQueue<>();
    private final Map<String, Object> kafka;
    private final Topics topics;
    private final EventLabels labels;
    private final Outages outages;
    private final Clock clock;
    private final Counter slow;

    EventStream(
            @Identifier("default-kafka-broker") Map<String, Object> kafka,
            Topics topics,
            EventLabels labels,
            Outages outages,
            Clock clock,
            MeterRegistry metrics) {
        this.kafka = kafka;
        this.topics = topics;
        this.labels = labels;
        this.outages = outages;
        this.clock = clock;
        this.slow = metrics.counter("tidewatch.stream.dropped");
        metrics.gaugeCollectionSize("tidewatch.stream.subscribers", List.of(), all);
    }

    /** Completes when the stream has ended. */
    public synchronized CompletionStage<Void> subscribe(
            RoutingContext request, EventFilter filter, Optional<String> lastEventId) {
        Subscriber subscriber = new Subscriber(request, filter, lastEventId.map(Offsets::decode));
        if (!topics.exist()) {
            throw ProblemException.unavailable("Kafka cannot be reached. Try again.");
        }
        if (all.size() >= MAX_SUBSCRIBERS) {
            throw ProblemException.unavailable("This replica has its limit of " + MAX_SUBSCRIBERS + " subscribers.");
        }
        all.add(subscriber);
        arrivals.add(subscriber);
        return subscriber.ended.whenComplete((unused, failure) -> all.remove(subscriber));
    }

    void start(@Observes StartupEvent event) {
        Threads.start("stream", () -> {
            while (true) {
                serve(arrivals.take());
            }
        });
    }

    private void serve(Subscriber first) throws InterruptedException {
        try (PartitionReader live = new PartitionReader(kafka, topics, labels);
                PartitionReader replay = new PartitionReader(kafka, topics, labels)) {
            Subscribers subscribers = new Subscribers(live, replay, clock, slow::increment);
            subscribers.add(List.of(first));
            outages.ended(STREAMING);
            while (!subscribers.isEmpty()) {
                if (!subscribers.readAndSend()) {
                    Thread.sleep(BATCH_WAIT.toMillis());
                }
                List<Subscriber> newSubscribers = new ArrayList<>();
                arrivals.drainTo(newSubscribers);
                subscribers.add(newSubscribers);
            }
        } catch (RuntimeException e) {
            // Each comes back with its last id, and so loses nothing.
            outages.began(STREAMING, e);
            dropAll();
        }
    }

    private synchronized void dropAll() {
        arrivals.clear();
        all.forEach(Subscriber::drop);
    }
}
