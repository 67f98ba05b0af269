package io.tidewatch.notification.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveJoinTest {
    private static final Job ORDERS = Job.running("a", "orders", 5).checkpoint(50, 8);

    private final Timeline timeline = new Timeline().at(10);

    @Test
    void anArchiveSettlesALostRun() {
        timeline.report(ORDERS).live("a").at(20).live().at(80).heartbeat().archive(ORDERS.in(JobState.FINISHED), 19);
        assertThat(timeline.runs()).containsExactly("a FINISHED");
        assertThat(timeline.told()).containsExactly("job-lost firing", "job-lost resolved");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPollAndAnArchiveJoinInEitherOrder(boolean archiveFirst) {
        Job failed = ORDERS.failed("Boom");
        if (archiveFirst) {
            timeline.archive(failed, 9).report(ORDERS).reportEnded(failed, 9);
        } else {
            timeline.reportEnded(failed, 9).archive(failed, 9);
        }
        timeline.archive(failed, 9).at(30).report(Job.running("b", "orders", 30));
        assertThat(timeline.column("SELECT cluster || ' ' || state FROM run ORDER BY started_at"))
                .containsExactly("east FAILED", "east RUNNING");
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void aJobThatNoPollSawAlertsUnlessItIsHistory() {
        timeline.archive(Job.running("old", "old", -9).failed("Boom"), -1).archive(ORDERS.failed("Boom"), 9);
        assertThat(timeline.runs()).containsExactly("old FAILED", "a FAILED");
        assertThat(timeline.told()).containsExactly("job-failed firing");
    }

    @Test
    void anOldArchiveUnderTheSameIdEndsNoRun() {
        timeline.report(ORDERS).archive(Job.running("a", "orders", -99).in(JobState.CANCELED), -50);
        assertThat(timeline.runs()).containsExactly("a CANCELED", "a RUNNING");
    }

    @Test
    void aMovedStartTimeEndsARunOnlyWhereNoPollerCanTell() {
        Snapshots afterFailover = new Snapshots(
                Timeline.snapshot(Snapshot.Kind.CHECKPOINT, 60, 16, false),
                null,
                ORDERS.snapshots().checkpoint());
        Job restarted = Job.running("a", "orders", 15).with(afterFailover).failed("Boom");
        timeline.report(ORDERS).live("a").at(20).archive(restarted, 17);
        assertThat(timeline.runs()).containsExactly("a RUNNING");
        timeline.missed().archive(restarted, 17);
        assertThat(timeline.runs()).containsExactly("a FAILED");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anApplicationsArchiveMakesItsCancelledJobAFailureInEitherOrder(boolean applicationFirst) {
        Job ofApplication = ORDERS.with(null).failed("main() threw");
        Job ofJob = ORDERS.in(JobState.CANCELED);
        timeline.at(20)
                .archive(applicationFirst ? ofApplication : ofJob, 17)
                .archive(applicationFirst ? ofJob : ofApplication, 17);
        assertThat(timeline.told()).containsExactly("job-failed firing");
        assertThat(
                        timeline.column(
                                "SELECT state || ' ' || (cause ->> 'summary') || ' ' || (snapshots -> 'checkpoint' ->> 'path') FROM run"))
                .containsExactly(
                        "FAILED main() threw " + ORDERS.snapshots().checkpoint().path());
    }

    @Test
    void anArchiveThatFitsTwoRunsEndsNeither() {
        Cluster west = new Cluster("west", "west", "flink", "http://west");
        timeline.report(ORDERS).missed();
        JobChanged east = (JobChanged) timeline.said().get(0).event();
        timeline.say(new JobChanged(west, east.job(), east.observedAt(), 0)).archive(ORDERS.failed("Boom"), 9);
        assertThat(timeline.runs()).containsExactly("a RUNNING", "a RUNNING");
    }
}
