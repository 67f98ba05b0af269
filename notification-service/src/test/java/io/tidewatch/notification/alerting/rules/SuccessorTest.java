package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.onYarn;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobDefinition;
import io.tidewatch.events.JobState;
import io.tidewatch.events.JobType;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.RunChange;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.messages.Message;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.evaluation.ExpectedJobs;
import io.tidewatch.notification.fleet.runs.LineageStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A name is not a job: a successor may have another name, and a namesake may be another job. */
class SuccessorTest {
    private static final String A = "5f1c2a9be07d4c36a8e1b04f7d93c265";
    private static final String B = "8e1b04f7d93c2655f1c2a9be07d4c36a";
    private static final String C = "07d4c36a8e1b04f7d93c2655f1c2a9be";
    private static final Cluster WEST = new Cluster("west", "west", "flink", "http://west");

    private final Timeline timeline = new Timeline("alerts.rules.checkpoints-stalled.enabled=false").live();

    private static Job running(String id, String name, int start, String origin) {
        return Job.running(id, name, start)
                .with(new Snapshots(
                        new Snapshot(Snapshot.Kind.CHECKPOINT, 40, path(id), time(start + 1), false),
                        null,
                        origin == null
                                ? null
                                : new Snapshot(Snapshot.Kind.CHECKPOINT, 39, origin, time(start), false)));
    }

    private static String path(String id) {
        return "hdfs://lake/checkpoints/" + id + "/chk-40";
    }

    private static JobDefinition graph(String vertex, String... tables) {
        return new JobDefinition(1, 1, List.of(vertex), List.of(tables), null, null);
    }

    private Optional<String> predecessorOf(String id) {
        return timeline.jdbi
                .withHandle(handle -> new LineageStore(handle)
                        .predecessorOf(new RunStore(handle).candidates(id, null).get(0)))
                .map(Run::name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hdfs://lake/checkpoints/" + A + "/chk-40",
                "/checkpoints/" + A + "/chk-41/_metadata",
                "s3://moved/savepoint-5f1c2a-0123456789ab/"
            })
    void aFixUnderANewNameResolvesTheAlert(String origin) {
        timeline.at(10).report(running(A, "orders 1.0", 0, null).failed("Boom"));
        timeline.at(20)
                .report(Job.running(B, "orders 1.1", 20))
                .at(22)
                .report(running(B, "orders 1.1", 20, origin))
                .at(25)
                .heartbeat();

        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
        assertThat(predecessorOf(B)).contains("orders 1.0");
    }

    @Test
    void soItDoesWhereEveryJobHasTheSameId() {
        String zeros = "0".repeat(32);
        timeline.on(onYarn("application_1", "etl", "orders 1.0"))
                .at(10)
                .report(running(zeros, "orders 1.0", 0, null).failed("Boom"));
        timeline.on(onYarn("application_2", "etl", "clicks"))
                .at(20)
                .report(Job.running(zeros, "clicks", 20)
                        .with(new Snapshots(
                                null,
                                null,
                                new Snapshot(
                                        Snapshot.Kind.CHECKPOINT,
                                        40,
                                        "hdfs://lake/clicks/checkpoints/" + zeros + "/chk-40",
                                        time(20),
                                        false))))
                .at(25)
                .heartbeat();
        assertThat(timeline.firing()).containsExactly("job-failed");

        timeline.on(onYarn("application_3", "etl", "orders 1.1"))
                .at(30)
                .report(running(zeros, "orders 1.1", 30, path(zeros)))
                .at(35)
                .heartbeat();
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void aCopyInAnotherSourceOrOfAnotherUserOrFromBeforeTheEndResolvesNothing() {
        Job orders = running(A, "orders", 0, null);
        timeline.on(onYarn("application_1", "etl", "orders")).at(2).report(orders);
        timeline.on(onYarn("application_2", "etl", "trial")).at(5).report(running(B, "trial", 5, path(A)));
        timeline.on(onYarn("application_1", "etl", "orders")).at(60).report(orders.failed("Boom"));
        timeline.on(onYarn("application_3", "bob", "orders")).at(70).report(running(C, "orders", 70, path(A)));
        timeline.on(WEST)
                .report(running("d".repeat(31) + "1", "orders", 70, path(A)))
                .at(700)
                .heartbeat();

        assertThat(timeline.firing()).containsExactly("job-failed");
        assertThat(timeline.alerts().get(0).restorePoint().mayBeRunning()).isTrue();
    }

    @Test
    void aStartFromAnotherJobsSnapshotNamesBothPaths() {
        timeline.on(WEST).at(5).report(running(C, "payments", 0, null)).on(Timeline.CLUSTER);
        timeline.at(10).report(running(A, "orders", 0, null).in(JobState.CANCELED));
        timeline.at(20).report(running(B, "orders", 20, path(C))).at(40).heartbeat();

        assertThat(timeline.told("ops")).containsExactly("restored-from-other-job firing");
        assertThat(timeline.alerts().get(0).cause()).contains(path(A), path(C), "payments on west");
        assertThat(predecessorOf(B)).contains("orders");
    }

    @Test
    void aRollBackToTheOldNameIsNoOtherJobAndARenamedJobIsNotStopped() {
        timeline.replaceSettings("alerts.rules.job-stopped.ran-for=1s", "alerts.rules.job-stopped.after=5s");
        Vitals streaming = Vitals.UNKNOWN.withType(JobType.STREAMING);
        timeline.at(10)
                .report(running(A, "orders 1.0", 0, null).showing(streaming).in(JobState.CANCELED));
        timeline.at(12)
                .report(running(B, "orders 1.1", 11, path(A)).showing(streaming))
                .at(50)
                .heartbeat();
        timeline.at(60).report(running(B, "orders 1.1", 11, path(A)).in(JobState.CANCELED));
        timeline.at(62).report(running(C, "orders 1.0", 61, path(B))).at(100).heartbeat();

        assertThat(timeline.told()).isEmpty();
        assertThat(predecessorOf(C)).contains("orders 1.1");
    }

    static Stream<Arguments> twoQueries() {
        return Stream.of(
                Arguments.of(graph("aa"), graph("bb")), Arguments.of(graph("aa", "orders"), graph("aa", "clicks")));
    }

    @ParameterizedTest
    @MethodSource("twoQueries")
    void twoQueriesWithOneNameAreNoDuplicatesAndEachHasItsCommand(JobDefinition one, JobDefinition other) {
        timeline.at(5)
                .report(running(A, "nightly", 0, null).defined(one))
                .report(running(B, "nightly", 1, null).defined(other))
                .at(900)
                .heartbeat();
        timeline.report(running(A, "nightly", 0, null).defined(one).failed("Boom"));

        assertThat(timeline.told()).containsExactly("job-failed firing");
        assertThat(timeline.alerts().get(0).restorePoint().command()).endsWith(path(A));
    }

    @Test
    void anotherQuerysRestorePointGetsNoCommand() {
        timeline.at(10)
                .report(running(A, "nightly", 0, null).defined(graph("aa")).in(JobState.CANCELED));
        timeline.at(30)
                .report(Job.running(B, "nightly", 20).defined(graph("bb")).failed("Boom"));

        assertThat(timeline.alerts().get(0).restorePoint())
                .extracting(RestorePoint::path, RestorePoint::command)
                .containsExactly(path(A), null);
    }

    @ParameterizedTest
    @CsvSource({"100, 3", "4000, 0"})
    void anAlertSoonAfterADeploySaysWhatChanged(int failedAt, int changes) {
        Setup setup =
                new Setup(true, Setup.TokenSupply.KEYTAB, true, null, false, false, null, "1.20.5", false, List.of());
        Job first =
                running(A, "orders", 0, null).defined(new JobDefinition(4, 4, List.of("aa"), List.of(), null, null));
        Job second = running(B, "orders", 20, path(A)).defined(graph("bb"));
        timeline.setUp(setup)
                .at(5)
                .report(first)
                .at(10)
                .report(first.in(JobState.CANCELED))
                .setUp(setup.withVersion("2.3.0"));
        timeline.at(21).report(second).at(failedAt).report(second.failed("Boom"));

        Alert alert = timeline.alerts().get(0);
        assertThat(alert.changes())
                .isEqualTo(List.of(
                                new RunChange("parallelism", "4", "1"),
                                new RunChange("Flink version", "1.20.5", "2.3.0"),
                                new RunChange("graph", "vertices aa", "vertices bb"))
                        .subList(0, changes));
        assertThat(Message.whole(alert).details().contains("parallelism from 4 to 1"))
                .isEqualTo(changes > 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"expected.a.user=etl", "expected.a.after=5m"})
    void aNamesakeDoesNotHideAMissingJob(String setting) {
        timeline.replaceSettings("sources.east.type=yarn", "expected.a.source=east", "expected.a.job=orders", setting);
        Job production = Job.running(A, "orders", -90_000);
        timeline.on(onYarn("application_1", "etl", "orders"))
                .report(production)
                .at(10)
                .report(production.in(JobState.CANCELED));
        timeline.on(onYarn("application_2", "bob", "orders")).report(Job.running(B, "orders", 5));
        timeline.on(onYarn("application_3", "eve", "orders"))
                .report(Job.running(C, "orders", 5).failed("Boom"));

        timeline.at(400)
                .heartbeat()
                .jdbi
                .useTransaction(
                        handle -> new ExpectedJobs(timeline.settings.part(Settings::expected), timeline.dispatcher)
                                .evaluate(handle, time(400)));

        assertThat(timeline.alerts())
                .filteredOn(alert -> alert.rule().equals("job-missing"))
                .extracting(alert -> alert.job().jobId())
                .containsExactly(A);
    }
}
