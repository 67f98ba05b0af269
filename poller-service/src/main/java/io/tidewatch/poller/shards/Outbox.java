package io.tidewatch.poller.shards;

import static java.util.Comparator.comparing;

import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.ClusterEvent;
import io.tidewatch.events.ClusterRemoved;
import io.tidewatch.events.Event;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Stamp;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Buffers one shard's events for Kafka. Each event holds a full state, so a newer one replaces a waiting one about the
 * same thing. Polling can therefore continue in bounded memory while Kafka is down, and a failed send is safe to
 * repeat.
 */
final class Outbox {
    private static final int CAPACITY = 25_000;
    private static final int BATCH = 1_000;
    /** In this time more events can join the batch. */
    static final Duration LINGER = Duration.ofSeconds(2);
    /** When a storm has brought no event for this long, nothing is left to wait for. */
    static final Duration QUIET = Duration.ofMillis(250);

    /** What the outbox needs of Kafka and of the event loop. */
    interface Sender {
        Future<Void> send(Event event, Stamp stamp);

        Future<Void> deleteFromWorkList(String cluster);

        /** After a pause if {@code failure} is set. */
        void resume(@Nullable Throwable failure, Runnable task);

        void runAfter(Duration delay, Runnable task);

        boolean isInAStorm(String source);
    }

    /** One assignment of the shard to this poller. */
    record Assignment(int shard, int generation, Instant takenAt) {}

    private record Entry(Event event, Assignment assignment) {}

    /**
     * Sent in this order: jobs, clusters, heartbeat. Neither a set of live jobs nor a heartbeat may arrive before a
     * job's end.
     */
    private final Map<List<Object>, Entry> jobs = new LinkedHashMap<>();

    private final Map<List<Object>, Entry> clusters = new LinkedHashMap<>();
    private final Map<List<Object>, Entry> heartbeat = new LinkedHashMap<>();

    private final Sender sender;
    private long sequence;
    private long stormEvents;
    private boolean sending;
    private boolean lingering;
    private boolean flushRequested;

    Outbox(Sender sender) {
        this.sender = sender;
    }

    void add(Event event, Assignment assignment) {
        Entry entry = new Entry(event, assignment);
        if (event instanceof JobChanged changed) {
            // An end has a slot of its own, where a next run under the same id cannot replace it.
            JobReport job = changed.job();
            replace(jobs, List.of(event.key(), job.jobId(), Optional.ofNullable(job.endedAt())), entry);
        } else {
            replace(event instanceof Heartbeat ? heartbeat : clusters, List.of(event.key(), event.type()), entry);
        }
        // Nearly all events are a running job's next checkpoint. Sent together, they cost less at every step, and so do
        // a storm's.
        if (event instanceof JobChanged changed && changed.job().state() == JobState.RUNNING) {
            linger();
        } else if (event instanceof ClusterEvent about
                && sender.isInAStorm(about.cluster().source())) {
            linger();
            long count = ++stormEvents;
            sender.runAfter(QUIET, () -> {
                if (count == stormEvents) {
                    flush();
                }
            });
        } else {
            flush();
        }
    }

    private void linger() {
        if (!lingering) {
            lingering = true;
            sender.runAfter(LINGER, () -> {
                lingering = false;
                flush();
            });
        }
    }

    private void flush() {
        flushRequested = true;
        if (!sending) {
            sending = true;
            sender.resume(null, this::sendNext);
        }
    }

    boolean isFull() {
        return jobs.size() >= CAPACITY;
    }

    private static void replace(Map<List<Object>, Entry> queue, List<Object> slot, Entry entry) {
        queue.remove(slot);
        queue.put(slot, entry);
    }

    private void sendNext() {
        Map<List<Object>, Entry> jobBatch = oldest(jobs);
        boolean allJobs = jobBatch.size() == jobs.size();
        Map<List<Object>, Entry> clusterBatch = allJobs ? new LinkedHashMap<>(clusters) : Map.of();
        Map<List<Object>, Entry> beat = allJobs ? Map.copyOf(heartbeat) : Map.of();
        if (!flushRequested || (jobBatch.isEmpty() && clusterBatch.isEmpty() && beat.isEmpty())) {
            sending = false;
            return;
        }
        flushRequested = !allJobs;
        send(jobBatch, jobs)
                .compose(sent -> send(clusterBatch, clusters))
                .compose(sent -> send(beat, heartbeat))
                .onComplete(result -> {
                    flushRequested |= result.failed();
                    sender.resume(result.cause(), this::sendNext);
                });
    }

    /** Each cluster's events stay in their order, and come together, so that their reader evaluates the cluster once. */
    private static Map<List<Object>, Entry> oldest(Map<List<Object>, Entry> queue) {
        Map<List<Object>, Entry> batch = new LinkedHashMap<>();
        queue.entrySet().stream()
                .limit(BATCH)
                .sorted(comparing(entry -> entry.getValue().event().key()))
                .forEach(entry -> batch.put(entry.getKey(), entry.getValue()));
        return batch;
    }

    /** Entries leave the queue only once the whole batch has arrived, so that a retry keeps their order. */
    private Future<?> send(Map<List<Object>, Entry> batch, Map<List<Object>, Entry> queue) {
        return Future.join(batch.values().stream().map(this::send).toList()).andThen(result -> {
            if (result.succeeded()) {
                batch.forEach(queue::remove);
            }
        });
    }

    private Future<Void> send(Entry entry) {
        Assignment assignment = entry.assignment();
        Future<Void> sent = sender.send(
                entry.event(),
                new Stamp(assignment.shard(), assignment.generation(), assignment.takenAt(), sequence++));
        return entry.event() instanceof ClusterRemoved || entry.event() instanceof ClusterEnded
                ? sent.compose(done -> sender.deleteFromWorkList(entry.event().key()))
                : sent;
    }
}
