package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Deployment.Phase;
import io.tidewatch.events.Deployment.SessionJob;
import io.tidewatch.events.Ending;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubernetesRulesTest {
    private static final Job ORDERS = Job.running("a", "orders", 0).checkpoint(5, 1);

    private final Timeline timeline =
            new Timeline().on(in(Phase.STEADY, null, 0)).at(1).report(ORDERS).live("a");

    private static Cluster in(Phase phase, String trouble, int createdAt) {
        return new Cluster(
                "k8s/flink/orders",
                "k8s",
                Cluster.FLINK,
                "http://orders-rest.flink:8081",
                null,
                new Deployment(
                        "flink",
                        "orders",
                        time(createdAt),
                        phase,
                        trouble,
                        null,
                        null,
                        false,
                        List.of(),
                        false,
                        Map.of(),
                        null));
    }

    @Test
    void anUpgradeIsNoAlert() {
        timeline.at(10)
                .missed()
                .on(in(Phase.UPGRADING, null, 0))
                .at(12)
                .missed()
                .at(400)
                .heartbeat();
        timeline.on(in(Phase.STARTING, null, 0))
                .missed()
                .at(800)
                .heartbeat()
                .live()
                .at(900)
                .heartbeat();
        timeline.report(Job.running("b", "orders", 900).restoredFrom(ORDERS))
                .on(in(Phase.STEADY, null, 0))
                .live("b")
                .at(2_000)
                .heartbeat();

        assertThat(timeline.told()).isEmpty();
        assertThat(timeline.runs()).containsExactly("a LOST", "b RUNNING");
    }

    @Test
    void aSuspensionIsNoAlertAndItsRunCanResume() {
        timeline.on(in(Phase.STOPPED, null, 0)).at(10).missed().at(99_000).heartbeat();
        assertThat(timeline.runs()).containsExactly("a LOST");

        timeline.on(in(Phase.STEADY, null, 0)).report(ORDERS).live("a");
        assertThat(timeline.runs()).containsExactly("a RUNNING");
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void aJobManagerThatCannotStartIsOneAlertWithItsReason() {
        timeline.on(in(Phase.STARTING, "ImagePullBackOff", 0))
                .at(10)
                .missed()
                .at(69)
                .heartbeat();
        assertThat(timeline.told()).isEmpty();

        timeline.at(70)
                .heartbeat()
                .on(in(Phase.STEADY, "CrashLoopBackOff", 0))
                .missed()
                .at(999)
                .heartbeat()
                .live("a");
        assertThat(timeline.told()).containsExactly("jobmanager-failing firing", "jobmanager-failing resolved");
        assertThat(timeline.column("SELECT cause FROM alert")).containsExactly("ImagePullBackOff");
        assertThat(timeline.alerts().get(0).diagnosis().summary()).contains("ImagePullBackOff");
    }

    @Test
    void anUpgradeThatNeverEndsAlertsInTheEnd() {
        timeline.on(in(Phase.UPGRADING, null, 0)).at(10).missed().at(610).heartbeat();

        assertThat(timeline.firing()).containsExactly("jobmanager-failing");
    }

    @Test
    void aJobManagerThatCrashesUnderItsJobsIsUnreachableWithThePodsReason() {
        timeline.on(in(Phase.STEADY, "OOMKilled", 0)).at(10).missed().at(999).heartbeat();

        assertThat(timeline.column("SELECT rule || ' ' || cause FROM alert"))
                .containsExactly("cluster-unreachable OOMKilled");
        assertThat(timeline.alerts().get(0).diagnosis().summary()).contains("OOMKilled");
    }

    @Test
    void aBatchJobWhoseDeploymentIsDeletedUnseenGetsItsOutcomeFromTheArchive() {
        timeline.at(10).end(Ending.Outcome.UNKNOWN, "Deleted");
        assertThat(timeline.runs()).containsExactly("a LOST");

        timeline.at(20).archive(ORDERS.in(JobState.FINISHED), 9).at(999).heartbeat();
        assertThat(timeline.runs()).containsExactly("a FINISHED");
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void aDeletionLosesItsJobsAndANamesakeIsWatchedAgain() {
        timeline.at(10).end(Ending.Outcome.UNKNOWN, "Deleted").at(70).heartbeat();
        timeline.on(in(Phase.STEADY, "Unschedulable", 100))
                .at(100)
                .missed()
                .at(160)
                .heartbeat();

        assertThat(timeline.told()).containsExactly("job-lost firing", "jobmanager-failing firing");
    }

    private static final Setup APPLICATION_MODE =
            new Setup(false, Setup.TokenSupply.KEYTAB, true, null, false, true, null, null, false, List.of());

    private static Cluster with(
            String name, Phase phase, String blueGreen, Crashes crashes, boolean rolledBack, SessionJob... waiting) {
        return new Cluster(
                "k8s/flink/" + name,
                "k8s",
                Cluster.FLINK,
                "http://jm",
                null,
                new Deployment(
                        "flink",
                        name,
                        time(0),
                        phase,
                        null,
                        blueGreen,
                        crashes,
                        rolledBack,
                        List.of(waiting),
                        false,
                        Map.of(),
                        null));
    }

    @ParameterizedTest
    @CsvSource({
        "cancelling, CANCELED, '', ''",
        "savepoint, LOST, '', ''",
        "healthy, LOST, job-lost, job-lost",
        "old savepoint, LOST, job-lost, job-lost",
        "failing, LOST, job-lost, job-lost",
        "unreachable, LOST, job-lost, job-lost"
    })
    void anApplicationThatDeletesItselfIsJudgedByItsLastReports(
            String last, JobState state, String soon, String later) {
        Job saved = ORDERS.with(new Snapshots(null, Timeline.snapshot(Snapshot.Kind.SAVEPOINT, 6, 5, false), null));
        timeline.setUp(APPLICATION_MODE, "a").at(last.equals("old savepoint") || last.equals("unreachable") ? 10 : 298);
        switch (last) {
            case "cancelling" -> timeline.report(ORDERS.in(JobState.CANCELLING));
            case "savepoint", "old savepoint" -> timeline.report(saved);
            case "failing" -> timeline.report(ORDERS.in(JobState.FAILING));
            default -> timeline.missed();
        }
        timeline.at(300).end(Ending.Outcome.UNKNOWN, "Deleted").at(899).heartbeat();

        assertThat(timeline.runs()).containsExactly("a " + state);
        assertThat(String.join(",", timeline.firing())).isEqualTo(soon);
        assertThat(String.join(",", timeline.at(905).heartbeat().firing())).isEqualTo(later);
    }

    @ParameterizedTest
    @CsvSource({"FINISHED, LOST, ''", "FAILED, FAILED, job-failed"})
    void whatItsPodSaidDecides(Ending.Outcome said, JobState state, String rule) {
        timeline.setUp(APPLICATION_MODE, "a")
                .at(10)
                .missed()
                .at(12)
                .end(said, "Its JobManager ended")
                .at(900)
                .heartbeat();

        assertThat(timeline.runs()).containsExactly("a " + state);
        assertThat(String.join(",", timeline.firing())).isEqualTo(rule);
    }

    @Test
    void anApplicationThatIsStoppedAndDeployedAgainWithinAMinuteIsNoAlert() {
        timeline.setUp(APPLICATION_MODE, "a")
                .at(10)
                .missed()
                .at(12)
                .end(Ending.Outcome.UNKNOWN, "Deleted")
                .at(50)
                .heartbeat();
        timeline.on(in(Phase.STEADY, null, 50))
                .at(60)
                .live()
                .report(Job.running("b", "orders", 60).restoredFrom(ORDERS))
                .live("b")
                .at(2_000)
                .heartbeat();

        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void blueAndGreenAreOneJobAlsoIfBlueWasStoredAsItsOwn() {
        Job blue = Job.running("b", "pay-blue", 10);
        timeline.on(with("pay-blue", Phase.STEADY, null, null, false))
                .at(10)
                .report(blue)
                .live("b");
        timeline.on(with("pay-blue", Phase.STEADY, "pay", null, false))
                .at(20)
                .report(blue)
                .live("b");
        timeline.on(with("pay-green", Phase.STEADY, "pay", null, false))
                .at(30)
                .report(Job.running("g", "pay-green", 30))
                .live("g");
        timeline.on(with("pay-blue", Phase.STEADY, "pay", null, false))
                .at(90)
                .end(Ending.Outcome.CANCELED, "")
                .at(2_000)
                .heartbeat();

        assertThat(
                        timeline.column(
                                "SELECT concat_ws(' ', job.scope, job.name, state) FROM run JOIN job ON job.id = run.job WHERE run.name <> 'orders' ORDER BY started_at"))
                .containsExactly("flink/pay pay CANCELED", "flink/pay pay RUNNING");
        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, orders", "true, Enrich the orders", "false, Enrich the orders"})
    void aFailedMainIsOverWhenTheApplicationsRealJobRuns(boolean kubernetes, String realName) {
        timeline.on(kubernetes ? in(Phase.STEADY, null, 0) : Timeline.CLUSTER)
                .at(20)
                .reportEnded(Job.running("m", "(application driver)", 19).failed("Boom"), 19)
                .heartbeat();
        assertThat(timeline.column("SELECT summary FROM alert"))
                .singleElement()
                .asString()
                .startsWith("The application's main() failed on ");
        assertThat(timeline.column("SELECT job.name FROM run JOIN job ON job.id = run.job WHERE engine_job_id = 'm'"))
                .containsExactly(kubernetes ? "orders" : "(application driver)");

        timeline.at(60).report(Job.running("m", realName, 60)).at(65).heartbeat();
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void aRollbackIsAdviceUntilTheNextUpgrade() {
        timeline.on(with("orders", Phase.STARTING, null, null, true))
                .at(10)
                .missed()
                .at(200)
                .heartbeat();
        timeline.on(with("orders", Phase.STEADY, null, null, true))
                .live("a")
                .at(900)
                .heartbeat();
        timeline.on(in(Phase.UPGRADING, null, 0)).missed();

        assertThat(timeline.told()).containsExactly("deployment-rolled-back firing", "deployment-rolled-back resolved");
        assertThat(timeline.told("ops")).isEmpty();
    }

    @Test
    void aSessionJobThatCannotBeSubmittedIsOneAlertWithTheOperatorsError() {
        timeline.on(with("orders", Phase.STEADY, null, null, false, new SessionJob("refunds", time(10), "No such jar")))
                .at(10)
                .live("a")
                .at(69)
                .heartbeat();
        assertThat(timeline.told()).isEmpty();

        timeline.at(70).heartbeat().missed().at(75).live("a").at(80).heartbeat();
        assertThat(timeline.column("SELECT summary || ': ' || cause FROM alert WHERE resolved_at IS NULL"))
                .containsExactly("Job refunds cannot be submitted to k8s/flink/orders: No such jar");
        assertThat(timeline.alerts().get(0).diagnosis().summary()).contains("No such jar");
        timeline.on(in(Phase.STEADY, null, 0)).live("a");
        assertThat(timeline.told()).containsExactly("job-not-submitted firing", "job-not-submitted resolved");
    }

    @Test
    void aNewPollerDoesNotSetBackTheTimeOfASessionJob() {
        timeline.on(with("orders", Phase.STEADY, null, null, false, new SessionJob("refunds", time(10), "No such jar")))
                .at(10)
                .live("a");
        timeline.at(60).newPoller().live("a").at(75).heartbeat();

        assertThat(timeline.told()).containsExactly("job-not-submitted firing");
    }

    @ParameterizedTest
    @CsvSource({"STOPPED, job-not-submitted", "STARTING, jobmanager-failing"})
    void aSessionJobWithoutAClusterIsOneAlert(Phase phase, String rule) {
        timeline.on(with("session", phase, null, null, false, new SessionJob("refunds", time(10), null)))
                .at(10)
                .missed()
                .at(620)
                .heartbeat();

        assertThat(timeline.firing()).containsExactly(rule);
    }

    @ParameterizedTest
    @CsvSource({"40, true", "400, false"})
    void aJobManagerThatCrashesAgainAndAgainIsOneAlertThoughItsJobAlwaysReturns(int every, boolean alerts) {
        Crashes crashes = Crashes.after(null, 0, null, time(0));
        for (int count = 1; count <= 6; count++) {
            int second = count * every;
            crashes = Crashes.after(crashes, count, "OOMKilled", time(second));
            timeline.on(with("orders", Phase.STEADY, null, crashes, false))
                    .at(second)
                    .missed()
                    .at(second + 10)
                    .live();
            timeline.at(second + 12)
                    .report(Job.running("run" + count, "orders", second + 12).restoredFrom(ORDERS))
                    .live("run" + count)
                    .at(second + 15)
                    .heartbeat();
        }
        timeline.at(6 * every + 605).heartbeat();

        assertThat(timeline.told())
                .isEqualTo(alerts ? List.of("jobmanager-failing firing", "jobmanager-failing resolved") : List.of());
        assertThat(timeline.column("SELECT cause FROM alert")).allMatch("OOMKilled"::equals);
    }
}
