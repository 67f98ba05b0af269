package io.tidewatch.service;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidewatch.events.Event;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Keeps what would go to Kafka. It is in this package, since only that can make a {@link Publisher} or an {@link Inbox}. */
public final class RecordingPublisher extends Publisher {
    public final List<Event> events = new CopyOnWriteArrayList<>();
    public final List<ConsumerRecord<byte[], byte[]>> deadLetters = new CopyOnWriteArrayList<>();

    public RecordingPublisher() {
        super(null, null, null, "recovery-service", new SimpleMeterRegistry());
    }

    public Inbox inbox() {
        return new Inbox(this, new Outages());
    }

    @Override
    public CompletableFuture<Void> send(Event event, UUID id) {
        events.add(event);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> deadLetter(ConsumerRecord<byte[], byte[]> record, String reason) {
        deadLetters.add(record);
        return CompletableFuture.completedFuture(null);
    }
}
