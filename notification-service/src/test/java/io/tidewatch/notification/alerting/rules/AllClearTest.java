package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.JobState;
import io.tidewatch.events.JobType;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An alert about a job that is down resolves when its tasks run again, or when a person deletes its deployment. */
class AllClearTest {
    private static final Job ORDERS =
            Job.running("a", "orders", 0).checkpoint(5, 1).showing(Vitals.UNKNOWN.withType(JobType.STREAMING));

    private final Timeline timeline = new Timeline();

    private static Cluster deployment(boolean operated, String trouble) {
        return new Cluster(
                "k8s/flink/orders",
                "k8s",
                Cluster.FLINK,
                "http://jm",
                null,
                new Deployment(
                        "flink",
                        "orders",
                        time(0),
                        Deployment.Phase.STEADY,
                        trouble,
                        null,
                        null,
                        false,
                        List.of(),
                        operated,
                        Map.of(),
                        null));
    }

    private void start(boolean operated, boolean deletesItself) {
        timeline.on(deployment(operated, null))
                .at(1)
                .report(ORDERS)
                .setUp(
                        new Setup(
                                false,
                                Setup.TokenSupply.KEYTAB,
                                true,
                                null,
                                false,
                                deletesItself,
                                null,
                                null,
                                false,
                                List.of()),
                        "a");
    }

    /** Raises the rule's alert, or begins the trouble that would. */
    private void cause(String rule, boolean operated) {
        timeline.at(4_000);
        switch (rule) {
            case "job-failed" -> timeline.report(ORDERS.failed("Boom"));
            case "job-stopped" -> timeline.report(ORDERS.in(JobState.CANCELED));
            case "job-lost" -> timeline.live();
            case "job-stuck" -> timeline.report(ORDERS.showing(Vitals.UNKNOWN.withStarved(true)));
            case "cluster-unreachable" ->
                timeline.on(deployment(operated, "CrashLoopBackOff")).missed();
            default -> throw new IllegalArgumentException(rule);
        }
    }

    private void delete(int second) {
        timeline.at(second).end(Ending.unlisted("Its cluster was deleted from Kubernetes.", time(second)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"job-failed", "job-lost", "job-stopped"})
    void aSuccessorThatWaitsForATaskManagerResolvesNothing(String rule) {
        start(true, false);
        cause(rule, true);
        timeline.at(6_000).heartbeat();
        Job next = Job.running("b", "orders", 6_000).restoredFrom(ORDERS);

        timeline.report(next.in(JobState.CREATED))
                .at(6_001)
                .report(next.showing(Vitals.UNKNOWN.withStarved(true)))
                .at(6_014)
                .heartbeat();
        assertThat(timeline.told()).containsExactly(rule + " firing");

        timeline.at(6_015).report(next);
        assertThat(timeline.told()).containsExactly(rule + " firing", rule + " resolved");
    }

    @ParameterizedTest
    @CsvSource({
        "job-failed, true",
        "job-failed, false",
        "job-lost, true",
        "job-lost, false",
        "job-stopped, true",
        "job-stuck, true",
        "cluster-unreachable, true",
        "cluster-unreachable, false"
    })
    void aDeletionEndsTheAlertAndRaisesNoOther(String rule, boolean operated) {
        start(operated, false);
        cause(rule, operated);
        timeline.at(6_000).heartbeat();
        assertThat(timeline.firing()).containsExactly(rule);

        delete(6_010);
        assertThat(timeline.firing()).isEmpty();
        timeline.at(9_000).heartbeat();
        assertThat(timeline.told()).containsExactly(rule + " firing", rule + " resolved");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job-lost", "job-stopped", "job-stuck", "cluster-unreachable"})
    void whatWasNotYetAnAlertNeverBecomesOne(String rule) {
        start(true, false);
        cause(rule, true);

        delete(4_005);
        timeline.at(9_000).heartbeat();
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void aHealthyDeploymentThatIsDeletedBetweenTwoListingsIsNoAlert() {
        start(true, false);

        delete(10);
        timeline.at(9_000).heartbeat();
        assertThat(timeline.runs()).containsExactly("a LOST");
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void aClusterThatDeletesItselfAfterAFailureIsNoAllClear() {
        start(false, true);
        cause("job-failed", false);

        delete(4_005);
        timeline.at(9_000).heartbeat();
        assertThat(timeline.firing()).containsExactly("job-failed");
    }

    @Test
    void aServiceThatGoesAwayUnderALiveRunStillLosesIt() {
        start(false, false);

        delete(10);
        timeline.at(9_000).heartbeat();
        assertThat(timeline.firing()).containsExactly("job-lost");
    }
}
