package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.snapshot;
import static io.tidewatch.notification.Timeline.time;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Severity;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.CheckStore;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Without high availability, a new JobManager starts its job again under the same id. */
class RewindTest {
    private static final Snapshot DEPLOYED_FROM = snapshot(Snapshot.Kind.SAVEPOINT, 3, 0, false);

    private final Timeline timeline = new Timeline();

    private RestorePoint pointOfRun(int index) {
        return timeline.jdbi.withHandle(handle -> new CheckStore(handle)
                .restorePoint(new RunStore(handle)
                        .candidates("a", null).stream()
                                .sorted(comparing(Run::startedAt))
                                .toList()
                                .get(index)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "Flink Streaming Job"})
    void anEmptyStartPagesWithinSecondsWhateverTheJobsName(String name) {
        timeline.at(70).report(Job.running("a", name, 0).checkpoint(7, 70)).live("a");
        timeline.at(90).report(Job.running("a", name, 88)).at(96).heartbeat();

        assertThat(timeline.told("ops")).containsExactly("started-without-state firing");
        Alert page = timeline.alerts().get(0);
        assertThat(page.severity()).isEqualTo(Severity.CRITICAL);
        assertThat(page.cause()).contains("about to overwrite", "hdfs:/C7");
        assertThat(timeline.at(1_000).heartbeat().told("ops")).hasSize(1);
    }

    @Test
    void aStartFromTheSavepointOfTheDeployPagesThoughThatIsOnlyAMinuteOld() {
        Job deployed = Job.running("a", "orders", 0).with(new Snapshots(null, null, DEPLOYED_FROM));
        timeline.at(1).report(deployed).live("a").at(70).report(deployed.checkpoint(7, 70));
        timeline.at(90).report(Job.running("a", "orders", 88).with(deployed.snapshots()));

        assertThat(timeline.told("ops")).containsExactly("restored-from-old firing");
        assertThat(timeline.alerts().get(0).severity()).isEqualTo(Severity.CRITICAL);
    }

    @Test
    void bothRestorePointsTellOfIt() {
        timeline.at(70).report(Job.running("a", "orders", 0).checkpoint(7, 70)).live("a");
        timeline.at(90)
                .report(Job.running("a", "orders", 88))
                .at(900)
                .report(Job.running("a", "orders", 88).checkpoint(80, 900));

        assertThat(pointOfRun(0).reason()).contains("It destroys this checkpoint");
        assertThat(pointOfRun(1).reason()).contains("was rewound at 2026-03-01T12:01:28Z", "without checkpoint 7");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunThatGoesOnFromTheLastCheckpointIsNotRewound(boolean afterAFailure) {
        Job first = Job.running("a", "orders", 0).checkpoint(7, 70);
        timeline.at(70).report(afterAFailure ? first.failed("Boom") : first);
        timeline.at(90)
                .report(Job.running("a", "orders", 88).restoredFrom(first))
                .live("a")
                .at(200)
                .heartbeat();

        assertThat(timeline.firing()).doesNotContain("started-without-state", "restored-from-old");
    }

    @ParameterizedTest
    @CsvSource({"true,true,1", "true,false,0", "false,true,0"})
    void anApplicationOfTheOperatorIsAdvisedBeforehand(boolean operated, boolean resubmits, int advice) {
        Deployment deployment = new Deployment(
                "flink",
                "orders",
                time(0),
                Deployment.Phase.STEADY,
                null,
                null,
                null,
                false,
                List.of(),
                operated,
                Map.of(),
                null);
        timeline.on(new Cluster("k8s/flink/orders", "k8s", Cluster.FLINK, "http://jm", null, deployment))
                .setUp(new Setup(
                        false, Setup.TokenSupply.KEYTAB, true, null, false, false, null, null, resubmits, List.of()));

        assertThat(timeline.firing()).filteredOn("no-high-availability"::equals).hasSize(advice);
    }
}
