package io.tidewatch.notification.intake;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Multi;
import io.tidewatch.events.ArchiveEvent;
import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Event;
import io.tidewatch.events.LogsFetched;
import io.tidewatch.events.RecoveryReported;
import io.tidewatch.events.TokenReport;
import io.tidewatch.events.Topic;
import io.tidewatch.events.UnreadableEventException;
import io.tidewatch.notification.alerting.logs.LogAnswers;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.intake.Backlog.Batch;
import io.tidewatch.notification.intake.ReadRecord.Kind;
import io.tidewatch.notification.intake.ReadRecord.Origin;
import io.tidewatch.service.Threads;
import io.tidewatch.service.Topics;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** The topics that the service consumes, and how each is stored. */
@Singleton
final class Consumers {
    /** One decides while the other waits for PostgreSQL. */
    private static final int JOB_WORKERS = 2;

    /** A backlog comes in long runs of one partition's records, so that a run is read and written once for many of its events. */
    private static final int JOBS_BATCH = 5_000;

    /** Small, since a batch of archives locks the clusters and job ids that it is about. */
    private static final int ARCHIVES_BATCH = 100;

    private static final int OTHER_BATCH = 500;

    /** In a storm, answers come one by one. Stored in batches, they cost less, and so do the messages that wait for them. */
    private static final Duration PAUSE_FOR_EACH_ANSWER = Duration.ofMillis(10);

    private static final Duration LONGEST_PAUSE = Duration.ofMillis(100);

    private final BatchApplier applier;
    private final Intake intake;
    private final FollowUps followUps;
    private final DueEvaluations due;
    private final MeterRegistry metrics;
    private final TopicReader<StampedEvent> jobs;
    private final TopicReader<ArchiveEvent> archives;
    private final TopicReader<Event> checkAnswers;
    private final TopicReader<TokenReport> tokens;

    Consumers(BatchApplier applier, Intake intake, FollowUps followUps, DueEvaluations due, MeterRegistry metrics) {
        this.due = due;
        this.applier = applier;
        this.intake = intake;
        this.followUps = followUps;
        this.metrics = metrics;
        this.jobs = new TopicReader<>(
                Consumers::stamped,
                this::originsFor,
                IntStream.range(0, JOB_WORKERS)
                        .mapToObj(number -> this.<StampedEvent>worker(
                                Topic.JOBS,
                                JOBS_BATCH,
                                batch -> store(
                                        batch,
                                        Topic.JOBS,
                                        batch.ahead() ? intake::applyPollsAhead : intake::applyPolls)))
                        .toList(),
                new OffsetCommits());
        this.archives = reader(Topic.ARCHIVES, ArchiveEvent.class, ARCHIVES_BATCH, intake::applyArchives);
        this.checkAnswers = reader(Topic.RESTORE_POINTS, Event.class, OTHER_BATCH, intake::applyChecks);
        this.tokens = reader(Topic.TOKENS, TokenReport.class, OTHER_BATCH, intake::applyTokens);
    }

    @Incoming("jobs")
    @Blocking
    CompletionStage<Void> jobs(Message<ConsumerRecords<byte[], byte[]>> batch) throws InterruptedException {
        return read(jobs, batch);
    }

    @Incoming("archives")
    @Blocking
    CompletionStage<Void> archives(Message<ConsumerRecords<byte[], byte[]>> batch) throws InterruptedException {
        return read(archives, batch);
    }

    @Incoming("restore-points")
    @Blocking
    CompletionStage<Void> checkAnswers(Message<ConsumerRecords<byte[], byte[]>> batch) throws InterruptedException {
        return read(checkAnswers, batch);
    }

    @Incoming("tokens")
    @Blocking
    CompletionStage<Void> tokens(Message<ConsumerRecords<byte[], byte[]>> batch) throws InterruptedException {
        return read(tokens, batch);
    }

    private static CompletionStage<Void> read(TopicReader<?> reader, Message<ConsumerRecords<byte[], byte[]>> batch)
            throws InterruptedException {
        reader.read(batch);
        return CompletableFuture.completedStage(null);
    }

    /** Its topic is made only once a recovery policy is set, which may be at a reload. */
    void recoveryReports(
            @Observes StartupEvent event,
            Topics topics,
            @Channel("recovery-reports") Multi<Message<ConsumerRecords<byte[], byte[]>>> reports) {
        readOnceSetUp(
                topics,
                Topic.RECOVERY_REPORTS,
                reports,
                () -> reader(
                        Topic.RECOVERY_REPORTS, RecoveryReported.class, OTHER_BATCH, intake::applyRecoveryReports));
    }

    /** The same, once a source has logs. They are stored one at a time, since a diagnosis from a log locks its source. */
    void logs(
            @Observes StartupEvent event,
            Topics topics,
            LogAnswers answers,
            @Channel("logs") Multi<Message<ConsumerRecords<byte[], byte[]>>> logs) {
        readOnceSetUp(
                topics,
                Topic.LOGS,
                logs,
                () -> reader(Topic.LOGS, LogsFetched.class, 1, (handle, fetched, now) -> {
                    answers.apply(handle, fetched, now);
                    return FollowUp.ALERTS_CHANGED;
                }));
    }

    private static void readOnceSetUp(
            Topics topics,
            Topic topic,
            Multi<Message<ConsumerRecords<byte[], byte[]>>> batches,
            Supplier<TopicReader<?>> newReader) {
        var unused = topics.whenSetUp(topic)
                .thenRun(() -> Threads.start(topic.word(), () -> {
                    TopicReader<?> reader = newReader.get();
                    for (var batch : batches.subscribe().asIterable()) {
                        reader.read(batch);
                    }
                }));
    }

    private <T> TopicReader<T> reader(Topic topic, Class<T> type, int batchSize, BatchApplier.Handler<T> handler) {
        return new TopicReader<>(
                wire -> wire.event().filter(type::isInstance).map(type::cast),
                events -> (event, key) -> new Origin(key, Kind.ROUTINE, null),
                List.of(this.<T>worker(topic, batchSize, batch -> store(batch, topic, handler))),
                new OffsetCommits());
    }

    private <T> BacklogWorker<T> worker(Topic topic, int batchSize, ToIntFunction<Batch<T>> store) {
        return new BacklogWorker<>(new Backlog<>(batchSize), store, applier.clock()).start("store " + topic.word());
    }

    private <T> int store(Batch<T> batch, Topic topic, BatchApplier.Handler<T> handler) {
        BatchApplier.Stored stored = applier.apply(batch, handler);
        followUps.run(stored.followUp());
        due.add(stored.followUp().dueClusters());
        metrics.counter("tidewatch.records.consumed", "topic", topic.word())
                .increment(batch.ahead() ? 0 : stored.count());
        if (topic == Topic.RESTORE_POINTS && stored.count() < OTHER_BATCH) {
            LockSupport.parkNanos(
                    Math.min(PAUSE_FOR_EACH_ANSWER.toNanos() * (stored.count() - 1), LONGEST_PAUSE.toNanos()));
        }
        return stored.count();
    }

    private static Optional<StampedEvent> stamped(CloudEvent wire) throws UnreadableEventException {
        Optional<Event> event = wire.event().filter(known -> known.type().topic() == Topic.JOBS);
        return event.isEmpty() ? Optional.empty() : Optional.of(new StampedEvent(event.get(), wire.stamp()));
    }

    private JobEventOrigins originsFor(List<StampedEvent> events) {
        List<String> clusters = JobEventOrigins.clustersIn(events);
        return new JobEventOrigins(
                clusters.isEmpty()
                        ? Map.of()
                        : applier.outages()
                                .outlast(
                                        "store events",
                                        () -> applier.database()
                                                .transactionByIndex(
                                                        handle -> new RunStore(handle).countLive(clusters))));
    }
}
