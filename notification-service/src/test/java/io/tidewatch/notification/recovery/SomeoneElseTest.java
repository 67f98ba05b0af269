package io.tidewatch.notification.recovery;

import static io.tidewatch.notification.Timeline.onYarn;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.Ending;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Uploads;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.runs.EndedBy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where someone else may be acting, or the job may be another one, auto starts nothing. */
class SomeoneElseTest extends RecoveryFixture {
    private static final Cluster WEST = new Cluster("west", "west", "flink", "http://west");
    private static final String TWO_SOURCES =
            "sources.east.type=flink\nsources.east.url=http://east\nsources.west.type=flink\nsources.west.url=http://west";

    @Test
    void aCommandThatCouldBeANamesakesAsksAndNamesTheKey() {
        start("auto", TWO_SOURCES);
        failAndVerify(ORDERS, PATH);
        assertAsks("tidewatch.recovery.orders.match.sources");
        assertThat(timeline.told("ops")).containsExactly("job-failed firing");
        assertThat(ask("1").plan().doubts()).contains("match.sources");
        assertThat(orders).singleElement().matches(order -> !order.automatic());

        start("auto", TWO_SOURCES, "recovery.orders.match.sources=east");
        timeline.on(WEST).report(Job.running("staging", "orders", 0)).on(Timeline.CLUSTER);
        failAndVerify(ORDERS, PATH);
        assertThat(orders).hasSize(1);
    }

    @Test
    void twoApplicationsOfOneUserWithOneJobNameAsk() {
        timeline.on(onYarn("application_1", "etl", "production"))
                .report(Job.running("9", "orders", 0))
                .on(onYarn("application_2", "etl", "staging"));
        failAndVerify(ORDERS, PATH);
        timeline.end(Ending.Outcome.FAILED, "");
        at(6);
        assertAsks("also matches job orders (9 on application_1)");
    }

    @ParameterizedTest
    @ValueSource(strings = {PATH, ROOT + "/1/chk-3/_metadata", "/checkpoints/1/chk-9/"})
    void aLiveDescendantAnywhereAsksAndAPersonMayStillStartIt(String origin) {
        timeline.report(ORDERS)
                .on(WEST)
                .report(restored("copy", "trial", 2, origin))
                .on(Timeline.CLUSTER);
        failAndVerify(ORDERS, PATH);

        assertAsks("trial (copy on west)");
        assertThat(timeline.firing()).containsExactly("job-failed");
        assertThat(ask("1").recovery().step()).isEqualTo(Recovery.Step.ORDERED);
    }

    @Test
    void soDoesTheDescendantOfADescendantButNotOneThatHasEnded() {
        Job copy = restored("copy", "trial", 1, PATH);
        timeline.report(ORDERS)
                .on(WEST)
                .report(copy)
                .report(copy.in(JobState.CANCELED))
                .on(Timeline.CLUSTER);
        at(10);
        failAndVerify(ORDERS, PATH);
        assertThat(orders).hasSize(1);

        timeline.on(WEST).report(restored("next", "trial", 9, ROOT + "/copy/chk-8"));
        at(13);
        assertThat(orders).extracting(RecoveryOrdered::startBy).containsExactly(time(18), null);
    }

    @Test
    void aPersonsOrderIsWithdrawnIfTheJobIsMovedAfterTheyAsked() {
        start("ask");
        failAndVerify(ORDERS, PATH);
        ask("1");
        timeline.at(6).on(WEST).report(restored("moved", 6, PATH));
        at(8);
        assertThat(orders).extracting(RecoveryOrdered::startBy).containsExactly(time(13), null);
    }

    @Test
    void aStopWithASavepointThatFailedAsks() {
        failAndVerify(ORDERS.with(ORDERS.snapshots().withStopRequested(true)), PATH);
        assertAsks("stopping it with a savepoint");

        start("auto");
        failAndVerify(
                ORDERS,
                PATH,
                "org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException: A savepoint has been created");
        assertAsks("stopping it with a savepoint");
    }

    @Test
    void aJarThatWasRolledBackAsks() {
        timeline.replaceSettings(
                "recovery.orders.match.job=orders",
                "recovery.orders.mode=auto",
                "recovery.orders.restore-from=" + ROOT,
                "recovery.orders.flink-jar.name=a.jar");
        Uploads uploads = new Uploads(
                "boot",
                "/jars",
                true,
                List.of(new Uploads.Jar("old", "a.jar", time(-90)), new Uploads.Jar("new", "a.jar", time(-10))),
                false);
        timeline.setUp(
                new Setup(true, Setup.TokenSupply.KEYTAB, true, uploads, false, false, null, null, false, List.of()));
        timeline.report(ORDERS).report(ORDERS.in(JobState.CANCELED));
        at(20);
        failAndVerify(checkpointed(restored("2", 15, PATH), ROOT + "/2/chk-8"), ROOT + "/2/chk-8");
        assertAsks("may have been rolled back");
    }

    @ParameterizedTest
    @EnumSource(names = {"FAILED", "CANCELED"})
    void anEndThatOnlyThePluginToldOfStartsNothingAndYieldsToFlink(JobState told) {
        timeline.report(ORDERS).signal(told == JobState.FAILED ? ORDERS.failed(REFUSED) : ORDERS.in(told));
        check("1", RestorePoint.Status.VERIFIED, PATH, false);
        assertThat(run("1").endedBy()).isEqualTo(EndedBy.PLUGIN);
        assertThat(orders).isEmpty();

        at(7).report(ORDERS);
        assertThat(timeline.runs()).containsExactly("1 RUNNING");
        assertThat(timeline.firing()).isEmpty();

        at(60);
        failAndVerify(ORDERS, PATH);
        assertThat(timeline.firing()).containsExactly("job-failed");
        assertThat(orders).hasSize(1);
    }

    @Test
    void anEndThatFlinkConfirmsIsOneAlertAndIsRecovered() {
        timeline.report(ORDERS).signal(ORDERS.failed(REFUSED));
        check("1", RestorePoint.Status.VERIFIED, PATH, false);
        timeline.report(ORDERS.failed(REFUSED));
        assertThat(orders).hasSize(1);
        assertThat(timeline.told("ops")).containsExactly("job-failed firing");
    }

    @Test
    void thePluginYieldsToYarnAndToAnArchive() {
        timeline.on(onYarn("application_1", "etl", "orders"))
                .report(ORDERS)
                .signal(ORDERS.in(JobState.CANCELED))
                .end(Ending.Outcome.FAILED, "AM exited");
        Job other = Job.running("2", "clicks", 0);
        timeline.on(Timeline.CLUSTER)
                .report(other)
                .signal(other.failed(REFUSED))
                .archive(other.in(JobState.FINISHED), 5);
        assertThat(timeline.runs()).containsExactly("1 FAILED", "2 FINISHED");
    }

    @Test
    void whatFailedBeforeTheDatabaseWasRestoredAsks() {
        timeline.jdbi.useHandle(handle -> Recoveries.databaseWasRestored(handle, time(6)));
        failAndVerify(ORDERS, PATH);
        assertAsks("restored from a backup");

        at(10);
        failAndVerify(checkpointed(Job.running("2", "orders-2", 0), PATH), PATH);
        assertThat(orders).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"match.job=clicks\nrecovery.orders.mode=auto", "match.job=orders\nrecovery.orders.mode=ask"})
    void aReloadEndsARecoveryThatWaitsAndWithdrawsAnOrder(String change) {
        failAndVerify(ORDERS, PATH);
        timeline.on(WEST)
                .report(checkpointed(Job.running("2", "orders", 0), ROOT + "/2/chk-7")
                        .failed(REFUSED));

        timeline.replaceSettings(
                "recovery.orders." + change,
                "recovery.orders.restore-from=" + ROOT,
                "recovery.orders.command[0]=flink");
        at(9);
        check("2", RestorePoint.Status.VERIFIED, ROOT + "/2/chk-7", false);

        assertThat(orders)
                .extracting(RecoveryOrdered::jobId, RecoveryOrdered::startBy)
                .containsExactly(tuple("1", time(13)), tuple("1", null));
    }

    @Test
    void aFailureInsideAMaintenanceWindowIsLeftAloneThoughItIsSeenAfterIt() {
        start("auto", "alerts.maintenance.noon.cron=0 12 * * *", "alerts.maintenance.noon.duration=1m");
        timeline.report(ORDERS);
        at(90).reportEnded(ORDERS.failed(REFUSED), 50);
        check("1", RestorePoint.Status.VERIFIED, PATH, false);
        assertRefused("maintenance window noon");
    }

    @Test
    void aRunThatHasOnlyAnotherJobsSnapshotIsNotRecoveredFromIt() {
        timeline.on(WEST)
                .report(checkpointed(Job.running("9", "payments", 0), ROOT + "/9/chk-7"))
                .on(Timeline.CLUSTER);
        failAndVerify(restored("1", 3, ROOT + "/9/chk-7"), ROOT + "/9/chk-7");

        assertRefused("a snapshot of job payments");
        assertThat(timeline.alerts().get(0).restorePoint().command()).isNull();
    }

    @Test
    void anAnnouncedDeployAsksAlsoAfterItsEndAndAPersonMayStillStartIt() {
        timeline.report(ORDERS).deploying("1", 10);
        failAndVerify(ORDERS, PATH);
        assertAsks("ana has announced a deploy");
        assertThat(timeline.told("ops")).containsExactly("job-failed firing");
        at(20);
        check("1", RestorePoint.Status.VERIFIED, PATH, false);
        assertAsks("ana has announced a deploy");
        assertThat(ask("1").recovery().step()).isEqualTo(Recovery.Step.ORDERED);
    }

    @Test
    void aDeployThatWasOverBeforeTheFailureHoldsNothingBack() {
        timeline.report(ORDERS).deploying("1", 10);
        at(20);
        failAndVerify(ORDERS, PATH);
        assertThat(orders).hasSize(1);
    }

    @Test
    void anOrderIsWithdrawnWhenADeployIsAnnounced() {
        failAndVerify(ORDERS, PATH);
        timeline.at(6).deploying("1", 600);
        at(8);
        assertThat(orders).extracting(RecoveryOrdered::startBy).containsExactly(time(13), null);
    }
}
