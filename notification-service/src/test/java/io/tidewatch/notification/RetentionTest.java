package io.tidewatch.notification;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Flow;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.messages.AlertPresenter;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.restore.CheckStore;
import io.tidewatch.settings.Settings;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final int DAY = 86_400;

    private final Timeline timeline = new Timeline();

    private List<String> countsAfter(int days) {
        deleteOldRows(days);
        return Stream.of("snapshot", "delivery", "alert")
                .map(table -> timeline.column("SELECT count(*) FROM " + table).get(0))
                .toList();
    }

    private void deleteOldRows(int days) {
        for (var step :
                Retention.steps(timeline.settings.part(Settings::retention).get(), time(days * DAY))) {
            int deleted;
            do {
                deleted = timeline.jdbi.inTransaction(step::apply);
            } while (deleted > 0);
        }
    }

    @Test
    void theCountsOfJobsFollowEachChangeAndAreAddedUp() {
        String counted =
                "SELECT state || ' ' || sum(jobs) FROM job_count GROUP BY state HAVING sum(jobs) <> 0 ORDER BY 1";
        Job report = Job.running("b", "report", 0);
        timeline.at(10).report(Job.running("a", "orders", 0)).report(report).report(Job.running("c", "clicks", 0));
        timeline.at(20).report(report.in(JobState.FINISHED));
        assertThat(timeline.column(counted)).containsExactly("FINISHED 1", "RUNNING 2");

        timeline.jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO job_count SELECT 'RUNNING', change FROM generate_series(-500, 500) AS change"));
        timeline.replaceSettings("retention.runs=30d");
        deleteOldRows(31);

        assertThat(timeline.column(counted)).containsExactly("RUNNING 2");
        assertThat(timeline.column("SELECT jobs FROM job_count WHERE state = 'RUNNING'"))
                .containsExactly("2");
    }

    @Test
    void theFlowIsThinnedWithAgeAndGoneAfterAWeek() {
        timeline.together(IntStream.range(0, 2 * 1_440)
                .mapToObj(minute -> {
                    Flow flow = new Flow(
                            time(minute * 60), 5.0, null, null, null, null, null, true, List.of(), null, null, null);
                    return Job.running("a", "orders", 0).showing(Vitals.UNKNOWN.withFlow(flow));
                })
                .toList());
        String count = "SELECT count(*) FROM flow";

        deleteOldRows(2);
        assertThat(timeline.column(count)).containsExactly("" + (3 * 60 + 21 * 12 + 24 * 2));
        deleteOldRows(8);
        assertThat(timeline.column(count)).containsExactly("" + 24 * 2);
        deleteOldRows(9);
        assertThat(timeline.column(count)).containsExactly("0");
    }

    private void check(String jobId, RestorePoint.Status status, int second) {
        UUID run = UUID.fromString(timeline.column("SELECT id FROM run WHERE engine_job_id = '" + jobId + "'")
                .get(0));
        Snapshot found = status == RestorePoint.Status.VERIFIED
                ? Timeline.snapshot(Snapshot.Kind.CHECKPOINT, 1, 1, false)
                : null;
        CheckAnswered answer = new CheckAnswered(
                UUID.randomUUID(),
                run,
                jobId,
                JobState.CANCELED,
                time(second),
                status,
                found,
                run,
                false,
                null,
                List.of(),
                null,
                time(second),
                null,
                false,
                false,
                null,
                null);
        timeline.jdbi.useHandle(handle -> new CheckStore(handle).add(List.of(answer)));
    }

    @Test
    void runsStayUnlessTheirRetentionIsSet() {
        timeline.at(10).report(Job.running("q", "query", 0).in(JobState.FINISHED));
        deleteOldRows(9_999);
        assertThat(timeline.runs()).containsExactly("q FINISHED");
    }

    @Test
    void oldRunsGoButNoLiveRunNoNewestRestorePointAndNoRunOfAnOpenAlert() {
        timeline.replaceSettings("retention.runs=7d")
                .at(10)
                .report(Job.running("query", "query", 0).in(JobState.FINISHED))
                .report(Job.running("live", "clicks", 1))
                .report(Job.running("alerting", "payments", 2).failed("Boom"))
                .report(Job.running("unreported", "views", 3).in(JobState.CANCELED))
                .report(Job.running("first", "orders", 4).checkpoint(1, 5).in(JobState.CANCELED))
                .at(20)
                .report(Job.running("second", "orders", 15).checkpoint(2, 16).in(JobState.CANCELED))
                .at(30)
                .report(Job.running("third", "orders", 25).in(JobState.CANCELED))
                .at(40)
                .report(Job.running("newest", "orders", 35).in(JobState.CANCELED));
        check("unreported", RestorePoint.Status.VERIFIED, 50);
        deleteOldRows(6);
        assertThat(timeline.runs()).hasSize(8);

        deleteOldRows(8);
        assertThat(timeline.runs())
                .containsExactly(
                        "live RUNNING", "alerting FAILED", "unreported CANCELED", "second CANCELED", "newest CANCELED");
        assertThat(timeline.column("SELECT name FROM job"))
                .containsExactlyInAnyOrder("clicks", "payments", "views", "orders");
        assertThat(timeline.column("SELECT checkpoint_id FROM snapshot")).containsExactly("2");
    }

    @Test
    void anEndedClusterGoesWithItsRunsAndItsResolvedAlertIsStillShown() {
        timeline.replaceSettings("retention.runs=7d")
                .at(10)
                .report(Job.running("a", "orders", 0).failed("Boom"))
                .end(Ending.Outcome.FAILED, "")
                .at(2 * DAY)
                .heartbeat()
                .deliver();
        deleteOldRows(8);
        assertThat(timeline.column("SELECT id FROM cluster UNION SELECT name FROM job"))
                .isEmpty();
        List<Alert> shown = timeline.jdbi.withHandle(
                handle -> new AlertPresenter(() -> new PublicUrls("", ""), timeline.dispatcher.policy())
                        .present(
                                handle,
                                handle.select("SELECT * FROM alert")
                                        .mapTo(AlertRecord.class)
                                        .list()));
        assertThat(shown).extracting(Alert::summary).containsExactly("Job orders failed on east");
    }

    @Test
    void aDeletedFailureThatItsClusterStillListsPagesNobodyAgain() {
        Job failed = Job.running("a", "orders", 0).failed("Boom");
        timeline.replaceSettings("retention.runs=7d")
                .at(10)
                .report(failed)
                .live()
                .at(2 * DAY)
                .heartbeat()
                .deliver();
        deleteOldRows(100);
        assertThat(timeline.column("SELECT id FROM run UNION SELECT id FROM alert"))
                .isEmpty();
        timeline.at(100 * DAY).newPoller().reportEnded(failed, 10).archive(failed, 10);
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void checksExpireButNotARunsLatestVerifiedOne() {
        timeline.at(10)
                .report(Job.running("a", "orders", 0).in(JobState.CANCELED))
                .report(Job.running("b", "query", 0).in(JobState.CANCELED));
        check("a", RestorePoint.Status.VERIFIED, 11);
        check("a", RestorePoint.Status.VERIFIED, 12);
        check("b", RestorePoint.Status.NONE, 13);
        String seconds = "SELECT CAST(extract(second FROM requested_at) AS integer) FROM restore_check ORDER BY 1";
        deleteOldRows(1);
        assertThat(timeline.column(seconds)).containsExactly("12", "13");
        deleteOldRows(3);
        assertThat(timeline.column(seconds)).containsExactly("12");
    }

    @Test
    void whatIsOldGoesButNoOpenAlertNoPendingDeliveryAndNoNewestSnapshot() {
        Job orders = Job.running("a", "orders", 0);
        IntStream.rangeClosed(1, 3).forEach(number -> timeline.at(number).report(orders.checkpoint(number, number)));
        timeline.at(10)
                .report(orders.failed("Boom"))
                .at(20)
                .report(Job.running("b", "orders", 20))
                .deliver();
        timeline.at(30).report(Job.running("c", "payments", 25).failed("Boom"));

        assertThat(countsAfter(1)).containsExactly("3", "6", "2");
        assertThat(countsAfter(3)).containsExactly("1", "6", "2");
        assertThat(countsAfter(31)).containsExactly("1", "2", "2");
        assertThat(countsAfter(9_999)).containsExactly("1", "2", "1");
        assertThat(
                        timeline.column(
                                "SELECT checkpoint_id || ' ' || (snapshots #>> '{checkpoint,path}') FROM snapshot JOIN run ON run.id = snapshot.run"))
                .containsExactly("3 hdfs:/C3");
    }
}
