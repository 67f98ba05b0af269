package io.tidewatch.archive.ingest;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import io.tidewatch.archive.storage.StorageResolver;
import io.tidewatch.archive.store.ArchiveStore;
import io.tidewatch.archive.store.ChunkStore;
import io.tidewatch.database.Database;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.SettingsStatus;
import io.tidewatch.events.Stamp;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.service.OutageException;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Threads;
import io.tidewatch.service.Topics;
import io.tidewatch.settings.ArchiveSettings;
import io.tidewatch.settings.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jdbi.v3.core.Handle;

/** Starts the watchers, and does what they share: sending events and heartbeats, and dropping old copies. */
@Singleton
final class ArchiveIngester {
    private static final int EVENTS_AT_ONCE = 500;

    private final DirectoryWatcher.Dependencies dependencies;
    private final Publisher publisher;
    private final Topics topics;
    private final Supplier<SettingsStatus> settingsStatus;
    private final Map<String, DirectoryWatcher> watchers = new TreeMap<>();
    private CompletableFuture<Void> lastHeartbeat = CompletableFuture.completedFuture(null);

    ArchiveIngester(
            CurrentSettings settings,
            StorageResolver storages,
            Database database,
            Outages outages,
            Clock clock,
            MeterRegistry metrics,
            Publisher publisher,
            Topics topics) {
        this.dependencies = new DirectoryWatcher.Dependencies(
                settings.part(Settings::archives), storages, database, outages, clock, metrics);
        this.publisher = publisher;
        this.topics = topics;
        this.settingsStatus = settings::status;
        dependencies
                .settings()
                .get()
                .dirs()
                .forEach((name, directory) -> watchers.put(name, new DirectoryWatcher(name, directory, dependencies)));
    }

    void start(@Observes StartupEvent event) {
        watchers.forEach((name, watcher) -> Threads.start("archives " + name, watcher::run));
        Threads.start("archive events", this::sendEvents);
        Threads.start("archive retention", this::applyRetention);
    }

    @Scheduled(every = "5s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    synchronized void sendHeartbeat() {
        if (topics.exist() && lastHeartbeat.isDone()) {
            Instant now = dependencies.clock().instant();
            List<Heartbeat.BlindSpot> blind = watchers.values().stream()
                    .flatMap(watcher -> watcher.blindSpot(now).stream())
                    .toList();
            List<String> empty = watchers.entrySet().stream()
                    .filter(watcher -> watcher.getValue().hasNeverHadAFile())
                    .map(Map.Entry::getKey)
                    .toList();
            lastHeartbeat = publisher.send(
                    new Heartbeat(Heartbeat.ARCHIVE, blind, now, settingsStatus.get(), empty, false),
                    Stamp.unowned(Stamp.ARCHIVES, now));
        }
    }

    private void sendEvents() throws InterruptedException {
        while (true) {
            if (dependencies
                            .outages()
                            .outlast(
                                    "send the archives' events",
                                    () -> dependencies.database().transaction(this::sendBatch))
                    < EVENTS_AT_ONCE) {
                // Without a directory, only an earlier start can have left events.
                Thread.sleep(watchers.isEmpty() ? 10_000 : 500);
            }
        }
    }

    private int sendBatch(Handle handle) {
        OutboxStore outbox = new OutboxStore(handle);
        // Recording old runs takes as long as reading their files, and people wait for those.
        boolean withHistory = watchers.values().stream().noneMatch(DirectoryWatcher::isReading);
        List<OutboxStore.Unsent> batch = topics.exist() ? outbox.lockOldest(EVENTS_AT_ONCE, withHistory) : List.of();
        if (!batch.isEmpty()) {
            List<CompletableFuture<Void>> sends = batch.stream()
                    .map(unsent -> publisher.send(unsent.event(), unsent.id()))
                    .toList();
            List<OutboxStore.Unsent> sent = new ArrayList<>();
            for (int i = 0; i < batch.size(); i++) {
                try {
                    sends.get(i).join();
                    sent.add(batch.get(i));
                } catch (RuntimeException e) {
                    if (!(e.getCause() instanceof RecordTooLargeException)) {
                        // No other failure of a send is the event's fault, so the event must be sent again.
                        throw new OutageException("Kafka did not accept an event", e);
                    }
                    outbox.setAside(batch.get(i).number(), e);
                }
            }
            outbox.remove(sent);
        }
        return batch.size();
    }

    private void applyRetention() throws InterruptedException {
        Instant sweptAt = Instant.EPOCH;
        while (true) {
            Instant now = dependencies.clock().instant();
            boolean deleteOrphans = now.isAfter(sweptAt.plus(Duration.ofMinutes(10)));
            sweptAt = deleteOrphans ? now : sweptAt;
            dependencies
                    .outages()
                    .outlast(
                            "drop old archives",
                            () -> dependencies.database().transaction(handle -> {
                                int dropped = dropOld(
                                        new ArchiveStore(handle),
                                        dependencies.settings().get(),
                                        now);
                                return deleteOrphans || dropped > 0 ? new ChunkStore(handle).deleteOrphans() : 0;
                            }));
            Thread.sleep(dependencies.settings().get().refreshInterval().toMillis());
        }
    }

    private static int dropOld(ArchiveStore store, ArchiveSettings settings, Instant now) {
        boolean nested = settings.retainedApplications().isEmpty();
        return settings.retainedTtl()
                        .map(ttl -> store.dropOlderThan(now.minus(ttl)))
                        .orElse(0)
                + settings.retainedApplications()
                        .map(store::keepNewestApplications)
                        .orElse(0)
                + settings.retainedJobs()
                        .map(count -> store.keepNewest(count, nested))
                        .orElse(0);
    }
}
