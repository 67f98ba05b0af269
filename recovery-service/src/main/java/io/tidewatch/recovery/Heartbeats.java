package io.tidewatch.recovery;

import io.quarkus.scheduler.Scheduled;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Stamp;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Topics;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Tells the notification service how this one stands with the settings file. */
@Singleton
final class Heartbeats {
    private final CurrentSettings settings;
    private final Publisher publisher;
    private final Topics topics;
    private final Clock clock;
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    Heartbeats(CurrentSettings settings, Publisher publisher, Topics topics, Clock clock) {
        this.settings = settings;
        this.publisher = publisher;
        this.topics = topics;
        this.clock = clock;
    }

    @Scheduled(every = "5s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    synchronized void send() {
        if (topics.exist() && last.isDone()) {
            Instant now = clock.instant();
            last = publisher.send(
                    new Heartbeat(Heartbeat.RECOVERY, List.of(), now, settings.status()),
                    Stamp.unowned(Stamp.RECOVERIES, now));
        }
    }
}
