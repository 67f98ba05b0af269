package io.tidewatch.notification.fleet.runs;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.JobState;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class RunStoreTest {
    private static final Job ORDERS = Job.running("a", "orders", 0);
    private static final String LARGE_COLUMNS = "SELECT CAST(vitals AS text) || CAST(health AS text) FROM run";

    private final Timeline timeline = new Timeline().at(10).report(checkpointed(1, 10, 0));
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
        timeline.at(40).report(checkpointed(2, 40, 0));
        List<String> before = timeline.column(LARGE_COLUMNS);

        timeline.at(70).report(checkpointed(3, 70, 0));

        assertThat(timeline.column(LARGE_COLUMNS)).isEqualTo(before);
        assertItHasCheckpoint(3, 70, 0);
    }

    @Test
    void anotherChangeKeepsWhatTheLastCheckpointBrought() {
        timeline.at(40).report(checkpointed(2, 40, 0)).at(70).report(checkpointed(3, 70, 0));

        timeline.at(100).report(checkpointed(3, 70, 1));

        assertItHasCheckpoint(3, 70, 1);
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
