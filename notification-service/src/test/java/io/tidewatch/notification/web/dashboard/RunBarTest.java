package io.tidewatch.notification.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.web.query.JobHistory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunBarTest {
    private static final String A = "aaaaaa11111111111111111111111111";
    private static final String B = "bbbbbb22222222222222222222222222";

    private static Snapshots restoredFrom(String path, int second) {
        return new Snapshots(null, null, new Snapshot(Snapshot.Kind.CHECKPOINT, 1, path, Timeline.time(second), false));
    }

    private static List<RunBar> lines(Timeline timeline) {
        return timeline.jdbi.withHandle(handle -> RunBar.of(
                new JobHistory(handle)
                        .runsAround(new RunStore(handle).live(List.of("east")).get(0), 10, 40),
                20,
                Timeline.time(100)));
    }

    @ParameterizedTest
    @CsvSource({
        "hdfs:/c/" + A + "/chk-9,true",
        "hdfs:/s/savepoint-aaaaaa-0123,true",
        "hdfs:/C3/_metadata,true",
        "hdfs:/copied/chk-9,false"
    })
    void aRunKnowsWhichItWasRestoredFromEvenAfterARestart(String path, boolean known) {
        Timeline.Job first = Timeline.Job.running(A, "orders", 0).checkpoint(3, 10);
        Timeline.Job second = Timeline.Job.running(B, "orders", 50);
        List<RunBar> lines = lines(new Timeline()
                .at(20)
                .report(first.failed("Boom"))
                .at(51)
                .report(second.with(restoredFrom(path, 50)))
                .at(70)
                .report(second.with(restoredFrom("hdfs:/c/" + B + "/chk-10", 70))));
        assertThat(lines)
                .extracting(RunBar::left, RunBar::width, RunBar::origin)
                .containsExactly(tuple(50.0, 50.0, path), tuple(0.0, 20.0, null));
        assertThat(lines.get(0).parent()).isEqualTo(known ? lines.get(1).run() : null);
    }

    @Test
    void aRestartFromItsOwnCheckpointIsNoOrigin() {
        Timeline timeline = new Timeline()
                .at(9)
                .report(Timeline.Job.running(A, "orders", 0).with(restoredFrom("hdfs:/c/" + A + "/chk-1", 8)));
        assertThat(lines(timeline).get(0).origin()).isNull();
    }
}
