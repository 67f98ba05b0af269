package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.snapshot;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.evaluation.ExpectedJobs;
import io.tidewatch.settings.Settings;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedeployRulesTest {
    private static final Vitals STREAMING = Vitals.UNKNOWN.withCheckpointing(
            new Vitals.Checkpointing(60_000L, Duration.ofDays(1).toMillis(), true, false, false));

    private final Timeline timeline = new Timeline("alerts.rules.checkpoints-stalled.enabled=false").live();

    private static Job restored(String id, int start, Snapshot.Kind kind, int number) {
        return Job.running(id, "orders", start).with(new Snapshots(null, null, snapshot(kind, number, start, false)));
    }

    /** It took a savepoint at its start, and checkpoint 100 at second 4,000. */
    private void runAndCancel(String name) {
        Job job = Job.running("1", name, 0)
                .showing(STREAMING)
                .with(new Snapshots(
                        snapshot(Snapshot.Kind.CHECKPOINT, 100, 4_000, false),
                        snapshot(Snapshot.Kind.SAVEPOINT, 5, 100, false),
                        null));
        timeline.at(4_000).report(job).at(4_010).report(job.in(JobState.CANCELED));
    }

    private String cause() {
        return timeline.alerts().get(0).cause();
    }

    @Test
    void aStartWithoutStateNamesWhatWasLeftAndStaysOpenOverARestart() {
        runAndCancel("orders");
        timeline.at(4_020).report(Job.running("2", "orders", 4_020)).at(4_030).heartbeat();
        assertThat(timeline.firing())
                .as("Flink's cache may still hide a restore")
                .isEmpty();

        timeline.at(4_040).heartbeat().at(4_050).report(restored("2", 4_020, Snapshot.Kind.CHECKPOINT, 1));

        assertThat(timeline.firing()).containsExactly("started-without-state");
        assertThat(cause()).contains("hdfs:/C100");
        timeline.at(4_060).report(Job.running("2", "orders", 4_020).in(JobState.CANCELED));
        assertThat(timeline.firing()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {4_013, 4_100})
    void aLastSavepointThatIsReportedAfterTheNewStartStillCounts(int reportedAt) {
        Job first = Job.running("1", "orders", 0).showing(STREAMING).checkpoint(100, 4_000);
        timeline.at(4_000).report(first).at(4_010).report(first.in(JobState.FINISHED));
        timeline.at(4_012)
                .report(Job.running("2", "orders", 4_011).checkpoint(1, 4_012))
                .at(reportedAt)
                .heartbeat();
        assertThat(timeline.firing()).isEmpty();

        Snapshots last = new Snapshots(
                snapshot(Snapshot.Kind.CHECKPOINT, 100, 4_000, true),
                snapshot(Snapshot.Kind.SAVEPOINT, 101, 4_009, false),
                null);
        timeline.report(first.with(last).in(JobState.FINISHED))
                .at(reportedAt + 10)
                .heartbeat();

        assertThat(timeline.firing()).containsExactly("started-without-state");
        assertThat(cause()).contains("hdfs:/S101");
    }

    @Test
    void aJobManagerThatKeepsLosingItsStateIsOneAlert() {
        timeline.at(1).report(Job.running("0", "orders", 0).checkpoint(9, 1));
        for (int crash = 1; crash <= 4; crash++) {
            timeline.at(crash * 40)
                    .live()
                    .report(Job.running("" + crash, "orders", crash * 40))
                    .at(crash * 40 + 20)
                    .heartbeat();
        }

        assertThat(timeline.told()).containsExactly("started-without-state firing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Flink Streaming Job", "insert-into_default_catalog.db.sink"})
    void jobsWithADefaultNameAreNotCompared(String name) {
        runAndCancel(name);
        timeline.at(4_020)
                .report(Job.running("2", name, 4_020).checkpoint(1, 4_020))
                .report(Job.running("3", name, 4_020))
                .at(9_000)
                .heartbeat();

        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void aRestoreFromTheLastSnapshotOrANearOneRaisesNothing() {
        runAndCancel("orders");
        timeline.at(4_020)
                .report(restored("2", 4_020, Snapshot.Kind.CHECKPOINT, 100))
                .report(restored("2", 4_020, Snapshot.Kind.CHECKPOINT, 100).in(JobState.CANCELED));
        timeline.at(4_030)
                .report(restored("3", 4_030, Snapshot.Kind.CHECKPOINT, 99))
                .at(9_000)
                .heartbeat();

        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"5, 1h 5m", "40, 1h 0m"})
    void anOldSavepointIsNamedWhetherOrNotItWasSeen(int number, String age) {
        runAndCancel("orders");
        timeline.at(4_020).report(restored("2", 4_020, Snapshot.Kind.SAVEPOINT, number));
        assertThat(timeline.told())
                .as("the earlier run's last savepoint may still be reported")
                .isEmpty();

        timeline.heartbeat();

        assertThat(timeline.told("ops")).containsExactly("restored-from-old firing");
        assertThat(timeline.alerts().get(0).summary()).contains(age);
        assertThat(cause()).contains("hdfs:/C100", "hdfs:/S" + number);
    }

    @Test
    void twoLiveRunsAreOneAlertUntilOneEnds() {
        timeline.at(1)
                .report(Job.running("1", "orders", 0))
                .at(10)
                .report(Job.running("2", "orders", 10))
                .at(300)
                .heartbeat();
        assertThat(timeline.told()).isEmpty();

        timeline.at(315)
                .heartbeat()
                .report(Job.running("3", "orders", 315))
                .at(700)
                .heartbeat();
        timeline.report(Job.running("2", "orders", 10).in(JobState.CANCELED))
                .report(Job.running("3", "orders", 315).in(JobState.CANCELED));

        assertThat(timeline.told("ops")).containsExactly("job-duplicated firing", "job-duplicated resolved");
        assertThat(timeline.alerts().get(0).job()).extracting("name", "jobId").containsExactly("orders", "2");
    }

    @Test
    void aLongRunThatIsNotStartedAgainIsAdvice() {
        runAndCancel("orders");
        timeline.report(Job.running("short", "trial", 4_000).showing(STREAMING).in(JobState.CANCELED))
                .at(5_800)
                .heartbeat();
        assertThat(timeline.told()).isEmpty();

        timeline.at(5_815).heartbeat().report(restored("2", 5_815, Snapshot.Kind.CHECKPOINT, 100));

        assertThat(timeline.told()).containsExactly("job-stopped firing", "job-stopped resolved");
        assertThat(cause()).contains("hdfs:/C100");
        assertThat(timeline.told("ops")).isEmpty();
    }

    private void checkExpectedAt(int second) {
        timeline.at(second)
                .heartbeat()
                .jdbi
                .useTransaction(
                        handle -> new ExpectedJobs(timeline.settings.part(Settings::expected), timeline.dispatcher)
                                .evaluate(handle, time(second)));
    }

    @Test
    void anExpectedJobIsMissedUnlessAnotherAlertSaysWhy() {
        timeline.replaceSettings(
                "sources.east.type=flink",
                "sources.east.url=http://jm",
                "expected.a.source=east",
                "expected.a.job=orders");
        checkExpectedAt(299);
        assertThat(timeline.firing()).isEmpty();
        checkExpectedAt(300);
        assertThat(cause()).contains("No run of it has been seen");

        timeline.at(310).report(Job.running("1", "orders", 310));
        checkExpectedAt(315);
        timeline.report(Job.running("1", "orders", 310).failed("Boom"));
        checkExpectedAt(900);
        assertThat(timeline.firing()).containsExactly("job-failed");

        timeline.report(Job.running("2", "orders", 900))
                .at(910)
                .report(Job.running("2", "orders", 900).in(JobState.CANCELED));
        timeline.at(1_205).newPoller().live();
        checkExpectedAt(1_215);
        assertThat(timeline.firing()).as("our own restart starts the time anew").isEmpty();
        checkExpectedAt(1_505);
        assertThat(timeline.firing()).containsExactly("job-missing");
    }
}
