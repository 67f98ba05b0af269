package io.tidewatch.notification;

import static io.tidewatch.notification.Timeline.CLUSTER;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.events.CheckAnsweredBuilder;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.routing.AlertHolds;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.CheckStore;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

/** What a failure costs in a storm, counted in rows. */
class StormCostTest {
    private static final Job ORDERS = Job.running("a", "orders", 0);
    private static final String WRITES =
            "SELECT n_tup_ins + n_tup_upd FROM pg_stat_xact_user_tables WHERE relid = CAST(? AS regclass)";

    private final Timeline timeline = new Timeline("alerts.storm.after=1000").at(10);

    @Test
    void aFailureWritesItsRunOnceAndItsAlertOnce() {
        timeline.report(ORDERS);
        JobChanged failure = new JobChanged(CLUSTER, ORDERS.failed("Boom").report(20), time(20), 0);

        timeline.jdbi.useTransaction(handle -> {
            long runs = writes(handle, "run");
            long alerts = writes(handle, "alert");
            timeline.intake.applyPolls(handle, List.of(timeline.stamped(failure)), time(20));

            assertThat(writes(handle, "run")).isEqualTo(runs + 1);
            assertThat(writes(handle, "alert")).isEqualTo(alerts + 1);
        });
        assertThat(timeline.column("SELECT id FROM run WHERE owes_alert")).isEmpty();
        assertThat(timeline.column("SELECT review_at - started_at FROM alert")).containsExactly("04:00:00");
    }

    @Test
    void inAStormTheTopicWaitsForTheReceiversButNotWithAnotherSourcesAlert() {
        failInEast(60);
        timeline.on(new Cluster("west", "west", "flink", "http://west")).report(ORDERS.failed("Boom"));
        answerTheChecks();

        assertThat(dueTo("ops")).containsExactly("east 60", "west 1");
        assertThat(dueTo(TopicReceiver.NAME)).containsExactly("west 1");
        assertThat(timeline.column("SELECT DISTINCT max(due_at - created_at) FROM delivery"))
                .containsExactly("00:00:05");
    }

    @Test
    void aStormGoesOnThoughItsChecksKeepUpAndFewAlertsAreHeld() {
        failInEast(40);
        answerTheChecks();
        timeline.on(new Cluster("west", "west", "flink", "http://west"))
                .together(IntStream.range(0, 20)
                        .mapToObj(number ->
                                Job.running("w" + number, "job-" + number, 0).failed("Boom"))
                        .toList());
        answerTheChecks();

        assertThat(dueTo("ops")).containsExactly("east 40", "west 20");
        assertThat(dueTo(TopicReceiver.NAME)).containsExactly("east 40");
    }

    @Test
    void aFailureAsksForNoUpdateOfTheAlertThatItOpens() {
        failInEast(1);

        assertThat(timeline.column("SELECT run FROM changed_run")).isEmpty();
        assertThat(timeline.lastFollowUp().alertsChanged()).isFalse();
    }

    @Test
    void withoutAStormTheTopicGetsEachAlertAtOnce() {
        failInEast(20);
        answerTheChecks();

        assertThat(dueTo(TopicReceiver.NAME)).containsExactly("east 20");
    }

    @Test
    void manyLostRunsAreCheckedLaterUnlessTheirAlertShowsThem() {
        timeline.together(IntStream.range(0, 30)
                .mapToObj(number -> Job.running("j" + number, "job-" + number, 0))
                .toList());

        timeline.at(20).live();
        assertThat(timeline.checksAsked).isEmpty();
        assertThat(timeline.lastFollowUp().runsToCheckLater()).hasSize(30);

        timeline.at(90).heartbeat();
        assertThat(timeline.firing()).hasSize(1);
        assertThat(timeline.checksAsked).hasSize(Alert.MAX_RUNS);
    }

    private static long writes(Handle handle, String table) {
        return handle.select(WRITES, table).mapTo(Long.class).one();
    }

    private void failInEast(int jobs) {
        timeline.together(IntStream.range(0, jobs)
                .mapToObj(
                        number -> Job.running("j" + number, "job-" + number, 0).failed("Boom"))
                .toList());
    }

    private void answerTheChecks() {
        List<UUID> ids = timeline.column("SELECT id FROM run").stream()
                .map(UUID::fromString)
                .toList();
        timeline.jdbi.useTransaction(handle -> {
            new CheckStore(handle)
                    .add(new RunStore(handle)
                            .byId(ids).stream()
                                    .map(run -> CheckAnsweredBuilder.builder()
                                            .requestId(run.id())
                                            .runId(run.id())
                                            .snapshotRunId(run.id())
                                            .jobId(run.report().jobId())
                                            .runState(run.state())
                                            .requestedAt(time(10))
                                            .checkedAt(time(10))
                                            .status(RestorePoint.Status.NONE)
                                            .uses(List.of())
                                            .build())
                                    .toList());
            AlertHolds.release(handle, time(10));
        });
    }

    private List<String> dueTo(String receiver) {
        return timeline.column(
                "SELECT cluster || ' ' || count(*) FROM delivery JOIN alert ON alert.id = alert WHERE receiver = '%s' AND due_at = created_at GROUP BY cluster ORDER BY 1"
                        .formatted(receiver));
    }
}
