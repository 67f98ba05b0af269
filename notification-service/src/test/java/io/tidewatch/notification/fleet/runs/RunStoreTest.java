package io.tidewatch.notification.fleet.runs;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Flow;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.FleetChanges.RunSnapshot;
import io.tidewatch.notification.fleet.health.BacklogSeries;
import io.tidewatch.notification.fleet.health.FlowHistory;
import io.tidewatch.notification.fleet.health.LateHistory;
import io.tidewatch.notification.fleet.health.LoadHistory;
import io.tidewatch.notification.fleet.history.SnapshotStore;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class RunStoreTest {
    private static final Job ORDERS = Job.running("a", "orders", 0);
    private static final String LARGE_COLUMNS = "SELECT concat(snapshots, last_seen_at, vitals, health) FROM run";

    private final Timeline timeline =
            new Timeline().at(10).report(checkpointed(1, 10, 0)).at(40).report(checkpointed(2, 40, 0));
    private final UUID id =
            UUID.fromString(timeline.column("SELECT id FROM run").get(0));

    private static Job checkpointed(int number, int second, int failedSince) {
        return ORDERS.checkpoint(number, second)
                .showing(Vitals.UNKNOWN.withCheckpoints(
                        new Vitals.Checkpoints(1_000L * number, 10L * number, failedSince, null, null)));
    }

    private Run read(Handle handle) {
        return new RunStore(handle).byId(id).orElseThrow();
    }

    private void assertItHasCheckpoint(int number, int second, int failedSince) {
        Run run = timeline.jdbi.withHandle(this::read);
        assertThat(run.snapshots().checkpoint().checkpointId()).isEqualTo(number);
        assertThat(run.report().vitals().checkpoints())
                .isEqualTo(checkpointed(number, second, failedSince).vitals().checkpoints());
        assertThat(run.health().quietSince()).isEqualTo(time(second));
    }

    @Test
    void aCheckpointLeavesTheLargeColumnsAloneAndIsReadWhole() {
        List<String> before = timeline.column(LARGE_COLUMNS);

        timeline.at(70).report(checkpointed(3, 70, 0));

        assertThat(timeline.column(LARGE_COLUMNS)).isEqualTo(before);
        assertItHasCheckpoint(3, 70, 0);
    }

    @Test
    void anotherChangeKeepsWhatTheLastCheckpointBrought() {
        timeline.at(70).report(checkpointed(3, 70, 0));

        timeline.at(100).report(checkpointed(3, 70, 1).restarted(1, 100));

        assertThat(timeline.column("SELECT latest FROM run")).containsOnlyNulls();
        assertItHasCheckpoint(3, 70, 1);
    }

    @Test
    void theColumnLeavesOutTheCheckpointsDirectoryAndMayAlsoHaveIt() {
        Snapshot first = new Snapshot(Snapshot.Kind.CHECKPOINT, 3, "hdfs:/a/chk-3", time(70), false);
        Snapshot whole = new Snapshot(Snapshot.Kind.CHECKPOINT, 4, "hdfs:/a/chk-4", time(100), false);
        timeline.at(70).report(checkpointed(3, 70, 0).with(new Snapshots(first, null, null)));
        timeline.at(100).report(checkpointed(4, 100, 0).with(new Snapshots(whole, null, null)));

        assertThat(timeline.column("SELECT latest FROM run").get(0)).contains("\"chk-4\"");
        assertThat(timeline.jdbi.withHandle(this::read).snapshots().checkpoint())
                .isEqualTo(whole);

        timeline.jdbi.useHandle(
                handle -> handle.execute("UPDATE run SET latest = replace(latest, 'chk-4', ?)", whole.path()));
        assertThat(timeline.jdbi.withHandle(this::read).snapshots().checkpoint())
                .isEqualTo(whole);
    }

    @Test
    void aCheckpointInAnotherDirectoryCanBeFoundByIt() {
        Snapshot moved = new Snapshot(Snapshot.Kind.CHECKPOINT, 3, "hdfs:/moved/chk-3", time(70), false);
        timeline.at(70).report(checkpointed(3, 70, 0).with(new Snapshots(moved, null, null)));

        assertThat(timeline.column("SELECT snapshots #>> '{checkpoint,path}' FROM run"))
                .containsExactly(moved.path());
    }

    @Test
    void readingsThatAreOlderThanTheirRowCountForNothing() {
        timeline.at(70).report(checkpointed(3, 70, 0));
        timeline.jdbi.useHandle(handle -> handle.execute("UPDATE run SET last_seen_at = ?", time(80)));

        assertItHasCheckpoint(2, 40, 0);
    }

    /** The column has no names, so a component that moves would be read as another. */
    @Test
    void theStoredFormOfTheReadingsNeverChanges() {
        Flow flow = new Flow(
                time(1),
                2.5,
                3L,
                time(4),
                5L,
                new Flow.Bottleneck("join", 6, 7, Flow.Reason.SKEW, new Flow.Subtask(8, "worker", 9, 10)),
                new Flow.HeldWatermark("source", "window", List.of(11), true, List.of("orders-3")),
                true,
                List.of("orders"),
                null,
                12L,
                new Flow.Late("sum", 13, 14, time(15), time(16)));
        Vitals.Load load = new Vitals.Load(time(17), 18, 19);
        LatestReadings readings = new LatestReadings(
                flow,
                load,
                new LoadHistory(
                        load,
                        List.of(new LoadHistory.Level(20, time(21))),
                        22,
                        time(23),
                        new BacklogSeries(List.of(new BacklogSeries.Point(time(24), 25, 26)))),
                new FlowHistory(
                        true,
                        time(27),
                        time(28),
                        time(29),
                        time(30),
                        31,
                        time(32),
                        33L,
                        34,
                        new LateHistory(List.of(new LateHistory.Level(43, time(44))))),
                new Snapshot(Snapshot.Kind.CHECKPOINT, 35, "hdfs:/chk-35", time(36), true),
                new Vitals.Checkpoints(37, 38, 39, "timed out", time(40)),
                time(41),
                time(42).plusMillis(1));
        String stored = """
                [[1772366401000,2.5,3,1772366404000,5,["join",6,7,"skew",[8,"worker",9,10]],["source","window",[11],true,["orders-3"]],\
                true,["orders"],null,12,["sum",13,14,1772366415000,1772366416000]],[1772366417000,18,19],\
                [[1772366417000,18,19],[[20,1772366421000]],22,1772366423000,[[[1772366424000,25,26]]]],\
                [true,1772366427000,1772366428000,1772366429000,1772366430000,31,1772366432000,33,34,[[[43,1772366444000]]]],\
                ["checkpoint",35,"hdfs:/chk-35",1772366436000,true,null],[37,38,39,"timed out",1772366440000],1772366441000,1772366442001]""";

        assertThat(LatestReadingsStore.write(readings)).isEqualTo(stored);
        assertThat(LatestReadingsStore.read(stored)).isEqualTo(readings);
    }

    @Test
    void aSnapshotThatIsSeenAgainIsStoredOnce() {
        Snapshot next = Timeline.snapshot(Snapshot.Kind.CHECKPOINT, 3, 70, false);
        List<RunSnapshot> seen =
                List.of(new RunSnapshot(id, next, 5L, 6L), new RunSnapshot(id, next.withDiscarded(true), null, null));

        timeline.jdbi.useHandle(handle -> new SnapshotStore(handle).add(seen));
        timeline.jdbi.useHandle(handle -> new SnapshotStore(handle).add(seen));

        assertThat(timeline.column("SELECT bytes FROM snapshot WHERE checkpoint_id = 3"))
                .containsExactly("5");
    }

    @Test
    void aRunThatWasReadBeforeIsNeverOutOfDate() {
        timeline.jdbi.useTransaction(handle -> {
            assertThat(read(handle)).isSameAs(read(handle));
            handle.savepoint("before");
            for (JobState state : List.of(JobState.RESTARTING, JobState.CANCELLING)) {
                handle.execute("UPDATE run SET state = ?", state.name());
                assertThat(read(handle).state()).isEqualTo(state);
            }
            handle.rollbackToSavepoint("before");
            assertThat(read(handle).state()).isEqualTo(JobState.RUNNING);
        });
    }
}
