package io.tidewatch.poller.shards;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.ClusterRemoved;
import io.tidewatch.events.Event;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Vitals;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutboxTest implements Outbox.Sender {
    private boolean storm;
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final Cluster CLUSTER = new Cluster("c", "s", "flink", "http://jm");

    private final OwnedShard shard = new OwnedShard(new Outbox(this), new Outbox.Assignment(0, 1, NOW));
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private final Deque<Runnable> timers = new ArrayDeque<>();
    private final Deque<Runnable> quietTimers = new ArrayDeque<>();
    private final List<Object> arrived = new ArrayList<>();
    private final List<Long> sequences = new ArrayList<>();
    private Predicate<Event> refused = event -> false;

    @Test
    void anOutageKeepsTheLatestOfEachJobAndEveryEnd() {
        refused = event -> true;
        for (int restarts = 0; restarts < 50; restarts++) {
            shard.add(job("a", JobState.RUNNING, restarts));
            shard.sendHeartbeat(List.of(), false, null, NOW.plusSeconds(restarts));
            turn();
        }
        shard.add(job("b", JobState.FAILED, 0));
        shard.add(job("b", JobState.RUNNING, 0));
        refused = event -> false;
        turn();

        assertThat(arrived)
                .containsExactly(
                        job("a", JobState.RUNNING, 49),
                        job("b", JobState.FAILED, 0),
                        job("b", JobState.RUNNING, 0),
                        new Heartbeat(Heartbeat.POLLER, List.of(), NOW.plusSeconds(49), null));
        assertThat(sequences).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void neitherTheLiveSetNorAHeartbeatOvertakesAFailureThatWasNotSent() {
        ClusterReached empty = new ClusterReached(CLUSTER, Set.of(), true, null, null, NOW);
        refused = event -> event instanceof JobChanged;
        shard.sendHeartbeat(List.of(), false, null, NOW);
        shard.add(empty);
        shard.add(job("a", JobState.FAILED, 0));
        turn();
        assertThat(arrived).isEmpty();

        refused = event -> false;
        turn();
        assertThat(arrived)
                .containsExactly(
                        job("a", JobState.FAILED, 0), empty, new Heartbeat(Heartbeat.POLLER, List.of(), NOW, null));
    }

    @Test
    void aClusterLeavesTheWorkListOnlyAfterItsRemovalWasSent() {
        refused = event -> true;
        shard.add(new ClusterRemoved(CLUSTER, NOW));
        turn();
        refused = event -> false;
        turn();
        assertThat(arrived).containsExactly(new ClusterRemoved(CLUSTER, NOW), "deleted c");
    }

    @Test
    void aFullOutboxPausesPollingAndLosesNothing() {
        IntStream.range(0, 25_000).forEach(id -> shard.add(job("j" + id, JobState.FAILED, 0)));
        assertThat(shard.isFull()).isTrue();
        while (!tasks.isEmpty()) {
            turn();
        }
        assertThat(shard.isFull()).isFalse();
        assertThat(arrived).hasSize(25_000);
    }

    @Test
    void batchesEventsOfRunningJobsAndSendsAFailureAtOnce() {
        shard.add(job("a", JobState.RUNNING, 0));
        assertThat(tasks).isEmpty();
        shard.add(job("b", JobState.FAILED, 0));
        turn();
        shard.add(job("c", JobState.RUNNING, 0));
        turn();
        assertThat(arrived).containsExactly(job("a", JobState.RUNNING, 0), job("b", JobState.FAILED, 0));
        timers.remove().run();
        turn();
        assertThat(arrived).endsWith(job("c", JobState.RUNNING, 0));
    }

    @Test
    void batchesTheFailuresOfASourceThatIsInAStorm() {
        storm = true;
        shard.add(job("a", JobState.FAILED, 0));
        shard.add(job("b", JobState.FAILED, 0));
        assertThat(tasks).isEmpty();

        timers.remove().run();
        turn();
        assertThat(arrived).containsExactly(job("a", JobState.FAILED, 0), job("b", JobState.FAILED, 0));
    }

    @Test
    void aStormsLastFailuresDoNotWaitForMore() {
        storm = true;
        shard.add(job("a", JobState.FAILED, 0));
        shard.add(job("b", JobState.FAILED, 0));
        shard.add(job("c", JobState.RUNNING, 0));

        quietTimers.remove().run();
        assertThat(tasks).as("b came meanwhile").isEmpty();

        quietTimers.remove().run();
        turn();
        assertThat(arrived).hasSize(3);
    }

    private void turn() {
        tasks.remove().run();
    }

    @Override
    public void runAfter(Duration delay, Runnable task) {
        (delay.equals(Outbox.LINGER) ? timers : quietTimers).add(task);
    }

    private static JobChanged job(String id, JobState state, int restarts) {
        return new JobChanged(
                CLUSTER,
                new JobReport(id, id, state, 0, restarts, NOW, NOW, null, null, false, Vitals.UNKNOWN, false),
                NOW,
                0);
    }

    @Override
    public Future<Void> send(Event event, Stamp stamp) {
        if (refused.test(event)) {
            return Future.failedFuture("Kafka is down");
        }
        arrived.add(event);
        sequences.add(stamp.sequence());
        return Future.succeededFuture();
    }

    @Override
    public Future<Void> deleteFromWorkList(String cluster) {
        arrived.add("deleted " + cluster);
        return Future.succeededFuture();
    }

    @Override
    public void resume(Throwable failure, Runnable task) {
        tasks.add(task);
    }

    @Override
    public boolean isInAStorm(String source) {
        return storm;
    }
}
