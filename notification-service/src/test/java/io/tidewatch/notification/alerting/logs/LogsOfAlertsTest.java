package io.tidewatch.notification.alerting.logs;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Diagnosis.Category;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Json;
import io.tidewatch.events.LogEnd;
import io.tidewatch.events.LogsFetched;
import io.tidewatch.events.LogsRequested;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.FleetRetention;
import io.tidewatch.notification.intake.FollowUp;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogsOfAlertsTest {
    private static final Job ORDERS = Job.running("a", "orders", 0);
    private static final String EXITED = "Application failed 1 times due to AM Container exited with exitCode: ";
    private static final String LOG = """
            03:00:00 INFO Main - Reading the rates
            03:00:01 ERROR Main - Cannot start
            java.lang.NoClassDefFoundError: com/example/rates/Client
            \tat com.example.Main.main(Main.java:9)
            """;

    private final Timeline timeline = new Timeline(
                    Timeline.receiver("builds"),
                    "alerts.routes.all.receivers=ops",
                    "alerts.routes.builds.receivers=builds",
                    "alerts.routes.builds.match.categories=dependency")
            .at(1);

    /** After the last batch, at that second. */
    private List<LogsRequested> requests(int second, String... sources) {
        FollowUp batch = timeline.lastFollowUp();
        return timeline.jdbi.inTransaction(handle -> new LogRequests(
                        handle, timeline.dispatcher.policy().get(), new LogSources(Set.of(sources)), time(second))
                .after(batch.firedAlerts(), batch.runsWithANewCause()));
    }

    private void answer(List<LogsRequested> requests, boolean exited) {
        assertThat(requests).hasSize(1);
        LogsFetched answer = new LogsFetched(
                requests.get(0).id(),
                List.of(new LogEnd("JobManager", "log", time(99), exited, LOG)),
                List.of(),
                time(99));
        timeline.jdbi.useTransaction(
                handle -> new LogAnswers(timeline.dispatcher).apply(handle, List.of(answer), time(99)));
    }

    private List<LogsRequested> exitWith(int code) {
        timeline.on(Timeline.onYarn("application_1_1", "alice", "orders"))
                .report(ORDERS)
                .live("a");
        assertThat(requests(1, "east")).isEmpty();
        timeline.at(10).end(Ending.Outcome.FAILED, EXITED + code);
        return requests(10, "east");
    }

    private Category category() {
        return timeline.alerts().get(0).diagnosis().category();
    }

    @Test
    void anExitCodeIsDiagnosedFromTheLogAndRoutedByThat() {
        answer(exitWith(3), true);

        assertThat(category()).isEqualTo(Category.DEPENDENCY);
        assertThat(timeline.alerts().get(0).cause()).isEqualTo(EXITED + 3);
        assertThat(Json.write(timeline.alerts())).doesNotContain("Reading the rates", "Cannot start");
        assertThat(timeline.told("builds")).containsExactly("job-failed firing");
    }

    @Test
    void aKillKeepsItsOwnDiagnosis() {
        answer(exitWith(137), true);
        assertThat(category()).isEqualTo(Category.MEMORY);
    }

    @Test
    void theLogOfAJobManagerThatStillRunsExplainsNoExit() {
        answer(exitWith(3), false);
        assertThat(category()).isEqualTo(Category.UNKNOWN);
    }

    @Test
    void logsStayAsLongAsTheirRun() {
        answer(exitWith(3), true);
        timeline.jdbi.useTransaction(handle -> new LogStore(handle).deleteOld(time(999)));
        assertThat(timeline.column("SELECT answer FROM log_request"))
                .singleElement()
                .asString()
                .contains("Reading the rates");

        timeline.jdbi.useTransaction(handle -> new FleetRetention(handle).deleteRuns(time(999), List.of(), List.of()));
        assertThat(timeline.column("SELECT id FROM log_request")).isEmpty();
    }

    @Test
    void nothingIsAskedOfASourceWithoutLogs() {
        timeline.report(ORDERS).at(10).report(ORDERS.failed("Boom"));
        assertThat(requests(10, "west")).isEmpty();
        assertThat(requests(10, "east")).hasSize(1);
        assertThat(requests(11, "east")).isEmpty();
    }

    @Test
    void aCauseThatComesLateBringsItsWorkersLog() {
        timeline.report(ORDERS).at(10).report(ORDERS.failed(null));
        assertThat(requests(10, "east")).map(LogsRequested::worker).containsExactly((String) null);

        timeline.at(12).report(ORDERS.failed("Boom"), Cause.of("Boom", time(10)).withWorker("tm-1"));
        assertThat(requests(12, "east")).map(LogsRequested::worker).containsExactly("tm-1");
    }

    @Test
    void aRestartLoopAsksOnceHoweverLongItLasts() {
        timeline.report(ORDERS).live("a");
        int asked = 0;
        for (int restarts = 1; restarts <= 8; restarts++) {
            int second = restarts * 20;
            timeline.at(second).report(ORDERS.restarted(restarts, second), Cause.of("Boom " + restarts, time(second)));
            asked += requests(second, "east").size();
        }
        assertThat(timeline.firing()).contains("restart-loop");
        assertThat(asked).isEqualTo(1);
    }

    @Test
    void aStormAsksForAFewJobsOfEachDiagnosis() {
        timeline.at(10)
                .together(IntStream.range(0, 40)
                        .mapToObj(i -> Job.running("id" + i, "job" + i, 0)
                                .failed(
                                        i < 38
                                                ? "java.io.IOException: No space left on device"
                                                : "java.lang.OutOfMemoryError: Java heap space"))
                        .toList());
        assertThat(requests(10, "east")).hasSize(5 + 2);

        timeline.at(200).report(ORDERS.failed("java.io.IOException: No space left on device"));
        assertThat(requests(200, "east")).hasSize(1);
    }

    @Test
    void aJobManagerThatDiesBeforeItHasARunIsDiagnosedOnItsAlert() {
        String trouble = "CrashLoopBackOff: container flink-main-container ended with Error, exit code 1";
        Deployment deployment = new Deployment(
                "flink",
                "orders",
                time(0),
                Deployment.Phase.STARTING,
                trouble,
                null,
                new Crashes(2, List.of(), null, null),
                false,
                List.of(),
                false,
                Map.of(),
                null);
        timeline.on(new Cluster("k8s/flink/orders", "k8s", Cluster.FLINK, "http://jm", null, deployment))
                .at(10)
                .missed()
                .at(70)
                .heartbeat();
        List<LogsRequested> requests = requests(70, "k8s");
        assertThat(requests).allMatch(LogsRequested::crashed);

        answer(requests, true);
        assertThat(timeline.firing()).containsExactly("jobmanager-failing");
        assertThat(category()).isEqualTo(Category.DEPENDENCY);
        assertThat(timeline.column("SELECT id FROM alert WHERE update_at IS NOT NULL"))
                .hasSize(1);
    }
}
