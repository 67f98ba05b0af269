package io.tidewatch.archive.checks;

import static java.util.stream.Collectors.toSet;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Blocking;
import io.tidewatch.archive.kafka.Brokers;
import io.tidewatch.archive.storage.AllowListStorage;
import io.tidewatch.archive.storage.Storage;
import io.tidewatch.archive.storage.StorageResolver;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.Event;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Text;
import io.tidewatch.events.Topic;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.service.Inbox;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Threads;
import io.tidewatch.settings.FleetSize;
import io.tidewatch.settings.Location;
import io.tidewatch.settings.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Answers check requests. */
@Singleton
final class CheckConsumer {
    private static final Logger LOG = Logger.getLogger(CheckConsumer.class);

    private final StorageResolver storages;
    private final Publisher publisher;
    private final Brokers brokers;
    private final Inbox inbox;
    private final Clock clock;
    private final MeterRegistry metrics;
    private final CheckQueues queues = new CheckQueues(Executors.newCachedThreadPool());

    CheckConsumer(
            StorageResolver storages,
            Publisher publisher,
            Brokers brokers,
            Inbox inbox,
            Clock clock,
            MeterRegistry metrics) {
        this.brokers = brokers;
        this.storages = storages;
        this.publisher = publisher;
        this.inbox = inbox;
        this.clock = clock;
        this.metrics = metrics;
    }

    /**
     * A request that is lost in a crash is not repeated: the notification service times out and reports "unverified".
     */
    @Incoming("checks")
    @Blocking
    void consume(ConsumerRecords<byte[], byte[]> records) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            inbox.read(record, CheckRequested.class)
                    .ifPresent(request -> queues.add(keyOf(request), () -> answer(request)));
        }
    }

    private CheckQueues.Key keyOf(CheckRequested request) {
        Set<Location> fileSystems = Stream.of(request.run(), request.earlier())
                .filter(Objects::nonNull)
                .flatMap(run -> run.queries() != null
                        ? run.queries().stream().map(CheckRequested.Query::location)
                        : Stream.concat(
                                run.directory().stream(),
                                run.snapshots().newestFirst().stream().map(Snapshot::path)))
                .filter(Objects::nonNull)
                .flatMap(path -> storages.fileSystemOf(path).stream())
                .collect(toSet());
        return new CheckQueues.Key(request.source(), fileSystems, request.survey() || request.watch() != null);
    }

    private void answer(CheckRequested request) {
        if (clock.instant().isAfter(request.deadline())) {
            return;
        }
        Storage storage = storages.ofSource(request.source());
        // The thread does not wait for a broker, so that one that hangs holds up no other check.
        var unused = QueryCheck.holderIn(request)
                .map(holder -> new QueryCheck(storage, brokers, request, holder, clock.instant()).answer())
                .orElseGet(() -> checkFlink(storage, request))
                .thenAccept(answer -> publisher.offer(answer, request.id()))
                .exceptionally(bug -> {
                    LOG.error("A bug stopped a check", bug);
                    return null;
                });
    }

    private CompletableFuture<Event> checkFlink(Storage storage, CheckRequested request) {
        RestoreCheck check = new RestoreCheck(storage, clock.instant());
        RestoreCheck.Result found = check.check(request);
        metrics.counter(
                        "tidewatch.checks",
                        "status",
                        found.answer().status().name().toLowerCase(Locale.ROOT))
                .increment();
        return new DataCheck(check, brokers, request, found).answer();
    }

    /** Logs in, connects and loads Flink's reader at the start, because that takes seconds and would delay the first alert. */
    void warmUp(@Observes StartupEvent event, CurrentSettings settings) {
        Set<String> sources = settings.part(Settings::sources).get().keySet();
        // The JVM compiles a method after 256 calls.
        int checks = settings.part(FleetSize::mayBeLarge).get() ? 300 : 1;
        Threads.start("warm-up", () -> {
            publisher.connect(Topic.RESTORE_POINTS);
            sources.stream()
                    .flatMap(source -> rootsOf(source).stream())
                    .distinct()
                    .forEach(CheckConsumer::connect);
            try {
                WarmUp.run(checks, clock.instant());
            } catch (IOException e) {
                LOG.infof("The first check may be slower: %s", Text.reason(e));
            }
        });
    }

    private List<AllowListStorage.Root> rootsOf(String source) {
        try {
            return storages.ofSource(source).roots();
        } catch (RuntimeException e) {
            LOG.warnf("Cannot check the restore points of source %s yet: %s", source, Text.reason(e));
            return List.of();
        }
    }

    private static void connect(AllowListStorage.Root root) {
        try {
            root.storage().stat(root.location());
        } catch (IOException | RuntimeException e) {
            LOG.warnf("Cannot check restore points on %s yet: %s", root.location(), Storage.reason(e));
        }
    }
}
