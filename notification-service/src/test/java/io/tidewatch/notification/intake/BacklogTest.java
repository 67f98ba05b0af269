package io.tidewatch.notification.intake;

import static io.tidewatch.notification.Timeline.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.Stamp;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.intake.Backlog.Batch;
import io.tidewatch.notification.intake.ReadRecord.Kind;
import io.tidewatch.notification.intake.ReadRecord.Origin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backlog with the positions that its batches move. Each record's event is its name. */
class BacklogTest {
    private static final int BATCH = 500;

    private Backlog<String> backlog = new Backlog<>(BATCH);
    private final List<ReadRecord<String>> log = new ArrayList<>();
    private final Map<Integer, Position> positions = new HashMap<>();
    private final List<String> applied = new ArrayList<>();
    private Predicate<String> locked = source -> false;
    private Instant now = START;
    private int generation = 1;

    private void add(int partition, String source, String key, Kind kind, String name) {
        add(partition, key, name, stamp -> new Origin(source, kind, stamp));
    }

    private void add(int partition, String key, String name, Function<Stamp, Origin> origin) {
        long offset = log.stream()
                .filter(read -> read.record().partition() == partition)
                .count();
        var record = new ConsumerRecord<>("jobs", partition, offset, key.getBytes(UTF_8), new byte[0]);
        Stamp stamp = new Stamp(partition, generation, START.plusSeconds(generation), offset);
        ReadRecord<String> read = new ReadRecord<>(record, name, null, origin.apply(stamp));
        log.add(read);
        backlog.add(read);
    }

    private void add(String source, Kind kind, String name) {
        add(0, source, source, kind, name);
    }

    private void storm(String source, int failures) {
        IntStream.range(0, failures).forEach(number -> add(source, Kind.STATE_CHANGE, source + number));
    }

    private Position position(int partition) {
        return positions.getOrDefault(partition, Position.start("jobs", partition));
    }

    private void storeOneBatch() {
        now = now.plusMillis(50);
        backlog.next(now).ifPresent(batch -> backlog.stored(batch, store(batch), now));
    }

    private int store(Batch<String> batch) {
        int count = 0;
        for (ReadRecord<String> read : batch.records()) {
            int partition = read.record().partition();
            Position.Move move = position(partition).over(List.of(read.record()), batch.ahead());
            if (!move.fresh().isEmpty()) {
                if (locked.test(read.origin().source())) {
                    break;
                }
                applied.add(read.event());
            }
            assertThat(move.gap()).isFalse();
            positions.put(partition, move.to());
            count++;
        }
        return count;
    }

    private void storeBatches(int count) {
        IntStream.range(0, count).forEach(unused -> storeOneBatch());
    }

    @Test
    void whatFitsInOneBatchIsStoredInItsOrder() {
        storm("east", 10);
        add("west", Kind.STATE_CHANGE, "lone");
        storeOneBatch();

        assertThat(applied).hasSize(11).endsWith("lone");
        assertThat(position(0).ahead().timestamps()).isEmpty();
    }

    @Test
    void aLoneFailureGoesAheadOfClustersThatHaveEachLostAHundredJobsInOneEvent() {
        for (int number = 0; number < 10; number++) {
            Cluster cluster = new Cluster("c" + number, "c" + number, Cluster.FLINK, "");
            JobEventOrigins origins = new JobEventOrigins(Map.of(cluster.id(), 100));
            ClusterReached empty = new ClusterReached(cluster, Set.of(), true, null, null, START);
            add(0, cluster.id(), cluster.id(), stamp -> origins.of(new StampedEvent(empty, stamp), cluster.id()));
        }
        add("west", Kind.STATE_CHANGE, "failing");
        add("west", Kind.STATE_CHANGE, "failed");

        storeBatches(2);

        assertThat(applied).containsExactly("failing", "failed", "c0", "c1");
    }

    @Test
    void aLoneFailureGoesAheadOfAStormWithItsClustersEarlierEvents() {
        storm("east", 500);
        add("west", Kind.ROUTINE, "checkpoint");
        add(0, "west", "another cluster", Kind.ROUTINE, "unrelated");
        storm("east", 500);
        storeOneBatch();
        applied.clear();

        add("west", Kind.STATE_CHANGE, "lone");
        storeOneBatch();

        assertThat(applied).containsExactly("checkpoint", "lone");
        assertThat(position(0).lastOffset()).isEqualTo(Backlog.MAX_CHANGES - 1);
    }

    @Test
    void aLoneFailureGoesAheadAloneAndSourcesWithAFewGoTogether() {
        storm("east", 500);
        storm("north", 4);
        storm("south", 6);
        add("west", Kind.STATE_CHANGE, "lone");

        storeOneBatch();
        assertThat(applied).containsExactly("lone");

        storeOneBatch();
        assertThat(applied).hasSize(11).contains("north3", "south5");
    }

    @Test
    void loneFailuresThatNeverStopDoNotStarveTheStorm() {
        storm("east", 200);
        for (int number = 0; number < 30; number++) {
            add("source" + number, Kind.STATE_CHANGE, "lone");
            storeOneBatch();
        }

        assertThat(applied).contains("east199");
    }

    @Test
    void aLockedSourceStopsOnlyItselfAndItsPartitionsHeartbeat() {
        locked = "east"::equals;
        add("east", Kind.STATE_CHANGE, "east failed");
        add("poller", Kind.IN_ORDER, "heartbeat 0");
        add("west", Kind.ROUTINE, "west restarted");
        add(1, "poller", "poller", Kind.IN_ORDER, "heartbeat 1");
        storeBatches(20);
        assertThat(applied).containsExactlyInAnyOrder("west restarted", "heartbeat 1");

        locked = source -> false;
        storeBatches(20);
        assertThat(applied).hasSize(4).endsWith("east failed", "heartbeat 0");
        assertThat(backlog.size()).isZero();
    }

    @Test
    void aLoneFailureThatMetALockStillGoesAheadOfTheStorm() {
        storm("east", 2_000);
        add("west", Kind.STATE_CHANGE, "lone");
        locked = "west"::equals;
        storeOneBatch();
        locked = source -> false;
        storeBatches(6);

        assertThat(applied).contains("lone");
    }

    @Test
    void aLateEventOfAReplacedPollerWaitsForItsTurn() {
        generation = 2;
        storm("east", 500);
        generation = 1;
        add("west", Kind.STATE_CHANGE, "late");
        storeBatches(5);

        assertThat(applied).doesNotContain("late");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void throughLocksAndCrashesEachRecordIsAppliedOnceAndInTheOrderOfItsKey(int seed) {
        Random random = new Random(seed);
        for (int step = 0; step < 60; step++) {
            for (int count = random.nextInt(6) == 0 ? 150 : random.nextInt(4); count > 0; count--) {
                int cluster = random.nextInt(random.nextBoolean() ? 3 : 40);
                Kind kind = random.nextInt(20) == 0
                        ? Kind.IN_ORDER
                        : random.nextBoolean() ? Kind.ROUTINE : Kind.STATE_CHANGE;
                add(cluster % 3, "source" + cluster / 2, "cluster" + cluster, kind, "" + log.size());
            }
            if (random.nextInt(8) == 0) {
                locked = ("source" + random.nextInt(6))::equals;
            }
            if (random.nextInt(15) == 0) {
                backlog = new Backlog<>(BATCH);
                log.stream()
                        .filter(read -> read.record().offset()
                                > position(read.record().partition()).lastOffset() - 5)
                        .forEach(backlog::add);
            }
            storeOneBatch();
        }
        locked = source -> false;
        storeBatches(300);

        List<Integer> order = applied.stream().map(Integer::valueOf).toList();
        assertThat(order).hasSameSizeAs(log).doesNotHaveDuplicates();
        assertThat(order).isNotEqualTo(order.stream().sorted().toList());
        Map<Object, Integer> latest = new HashMap<>();

        for (int number : order) {
            ReadRecord<String> read = log.get(number);
            assertThat(latest.getOrDefault(read.key(), -1)).isLessThan(number);
            latest.put(read.key(), number);

            if (read.origin().kind() == Kind.IN_ORDER) {
                assertThat(order.subList(0, order.indexOf(number)).stream()
                                .map(log::get)
                                .filter(earlier -> earlier.record().partition()
                                                == read.record().partition()
                                        && earlier.record().offset()
                                                < read.record().offset())
                                .count())
                        .isEqualTo(read.record().offset());
            }
        }
        assertThat(positions.values())
                .allMatch(position -> position.ahead().timestamps().isEmpty());
    }
}
