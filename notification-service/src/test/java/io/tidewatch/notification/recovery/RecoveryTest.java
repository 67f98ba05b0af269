package io.tidewatch.notification.recovery;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Application;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.RecoveryReported;
import io.tidewatch.events.RecoveryReported.Outcome;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
    private static final String ROOT = "hdfs://lake/checkpoints";
    private static final String PATH = ROOT + "/1/chk-7";
    private static final Job ORDERS = checkpointed(Job.running("1", "orders", 0), PATH);

    private final List<RecoveryOrdered> orders = new ArrayList<>();
    private Timeline timeline;
    private int second;

    @BeforeEach
    void start() {
        start("auto");
    }

    private void start(String mode, String... more) {
        timeline = new Timeline(Stream.concat(
                        Stream.of(
                                        "match.job=orders.*",
                                        "mode=" + mode,
                                        "restore-from=" + ROOT,
                                        "attempts=2",
                                        "command[0]=flink",
                                        "command[1]=-s",
                                        "command[2]={path}",
                                        "command[3]=--password",
                                        "command[4]=hunter2")
                                .map(key -> "recovery.orders." + key),
                        Stream.of(more))
                .toArray(String[]::new));
        timeline.live();
        at(5);
    }

    private static Job checkpointed(Job job, String path) {
        return job.with(new Snapshots(
                new Snapshot(Snapshot.Kind.CHECKPOINT, 7, path, time(job.start() + 1), false),
                null,
                job.snapshots().restored()));
    }

    private static Job restored(String id, int start, String path) {
        return Job.running(id, "orders", start)
                .with(new Snapshots(null, null, new Snapshot(Snapshot.Kind.CHECKPOINT, 7, path, time(start), false)));
    }

    /** With a poller's heartbeat, and the scheduler's round. */
    private Timeline at(int next) {
        second = next;
        timeline.at(next).heartbeat();
        return tick();
    }

    private Timeline tick() {
        timeline.jdbi.useTransaction(handle -> orders.addAll(
                timeline.recoveries.advanceDue(handle, time(second)).orders()));
        return timeline;
    }

    private Run run(String jobId) {
        return timeline.jdbi.withHandle(
                handle -> new RunStore(handle).candidates(jobId, null).get(0));
    }

    private void check(String jobId, RestorePoint.Status status, String path, boolean older) {
        Run run = run(jobId);
        Snapshot snapshot = new Snapshot(Snapshot.Kind.CHECKPOINT, 7, path, time(1), false);
        CheckAnswered answer = new CheckAnswered(
                UUID.randomUUID(),
                run.id(),
                jobId,
                run.state(),
                time(second),
                status,
                snapshot,
                run.id(),
                older,
                null,
                List.of(),
                null,
                time(second),
                null,
                false);
        timeline.jdbi.useTransaction(handle -> orders.addAll(timeline.intake
                .applyChecks(handle, List.of(answer), time(second))
                .orders()));
    }

    private void failAndVerify(Job job, String path) {
        timeline.report(job).report(job.failed("java.net.ConnectException: Connection refused"));
        check(job.id(), RestorePoint.Status.VERIFIED, path, false);
    }

    private void report(Outcome outcome, String detail) {
        RecoveryReported report =
                new RecoveryReported(orders.get(orders.size() - 1).id(), outcome, detail, time(second));
        timeline.jdbi.useTransaction(
                handle -> timeline.intake.applyRecoveryReports(handle, List.of(report), time(second)));
    }

    private Recoveries.Answer ask(String jobId) {
        Recoveries.Answer answer = timeline.jdbi.inTransaction(
                handle -> timeline.recoveries.request(handle, run(jobId).id(), null, "on-call", time(second)));
        orders.addAll(answer.effects().orders());
        return answer;
    }

    private List<String> recoveries() {
        return timeline.column("SELECT step || ': ' || reason FROM recovery ORDER BY created_at");
    }

    private void assertRefused(String words) {
        assertThat(recoveries()).last().asString().startsWith("REFUSED").contains(words);
        assertThat(orders).isEmpty();
    }

    @Test
    void aRecoveryEndsWithARestoredRunThatHasACheckpoint() {
        failAndVerify(ORDERS, PATH);
        assertThat(orders)
                .singleElement()
                .matches(order -> order.path().equals(PATH) && order.startBy().equals(time(13)));
        assertThat(timeline.alerts().get(0).recovery().reason()).isEqualTo("Recovery is under way, attempt 1 of 2.");

        report(Outcome.SUBMITTED, "");
        at(9).report(restored("2", 8, PATH));
        assertThat(recoveries()).singleElement().asString().startsWith("RUNNING");
        assertThat(timeline.alerts().get(0).downtimeMs()).isEqualTo(3_000);
        at(12).report(checkpointed(restored("2", 8, PATH), ROOT + "/2/chk-8"));

        assertThat(recoveries()).singleElement().asString().startsWith("SUCCEEDED");
        assertThat(timeline.told("ops")).containsExactly("job-failed firing", "job-failed resolved");
        assertThat(orders).hasSize(1);
    }

    @Test
    void replayingTheEventsOrdersNothing() {
        failAndVerify(ORDERS, PATH);
        report(Outcome.FAILED, "No jar.");

        timeline.apply(timeline.said(), time(6));
        check("1", RestorePoint.Status.VERIFIED, PATH, false);

        assertThat(orders).hasSize(1);
        assertThat(recoveries()).containsExactly("FAILED: No jar.");
        assertThat(timeline.firing()).containsExactly("job-failed", "recovery-failed");
    }

    @ParameterizedTest
    @EnumSource(names = {"RUNNING", "CANCELED", "FINISHED"})
    void onlyAFailedRunIsRecovered(JobState state) {
        timeline.report(ORDERS).report(ORDERS.in(state));

        assertThat(ask("1").plan().refusal()).contains(state.name());
        assertThat(recoveries()).isEmpty();
    }

    @Test
    void aLostRunIsNot() {
        timeline.report(ORDERS);
        at(10).live();

        assertThat(ask("1").plan().refusal()).contains("LOST");
        assertThat(recoveries()).isEmpty();
    }

    @Test
    void historyIsNot() {
        timeline.reportEnded(
                checkpointed(Job.running("1", "orders", -900), PATH).failed("Boom"), -600);
        check("1", RestorePoint.Status.VERIFIED, PATH, false);

        assertThat(ask("1").plan().refusal()).contains("history");
        assertThat(recoveries()).isEmpty();
    }

    @Test
    void anUnreachableClusterIsWaitedForAndThenPages() {
        timeline.report(ORDERS).report(ORDERS.failed("Boom")).missed();
        check("1", RestorePoint.Status.VERIFIED, PATH, false);
        assertThat(recoveries()).singleElement().asString().startsWith("WAITING");

        at(130);

        assertRefused("unreachable");
        assertThat(timeline.firing()).contains("recovery-failed");
    }

    @Test
    void nothingIsOrderedWhileNoPollerIsHeard() {
        timeline.report(ORDERS).report(ORDERS.failed("Boom"));
        second = 40;
        check("1", RestorePoint.Status.VERIFIED, PATH, false);

        assertThat(recoveries()).singleElement().asString().contains("cannot see source east");
        assertThat(orders).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"east, 0", "west, 1", ", 0"})
    void nothingIsOrderedWhileAPollerCannotListTheSourceOrDoesNotSayWhich(String source, int ordered) {
        Heartbeat.BlindSpot spot = new Heartbeat.BlindSpot("any words", time(0), "denied", source);
        timeline.say(new Heartbeat(Heartbeat.POLLER, List.of(spot), time(5), null));

        failAndVerify(ORDERS, PATH);

        assertThat(orders).hasSize(ordered);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyChangelogStateIsOrderedInClaimMode(boolean changelog) {
        Vitals.Checkpointing settings = new Vitals.Checkpointing(1_000L, 1_000, true, false, changelog);

        failAndVerify(ORDERS.showing(Vitals.UNKNOWN.withCheckpointing(settings)), PATH);

        assertThat(orders).extracting(RecoveryOrdered::claim).containsExactly(changelog);
    }

    @Test
    void aLiveTwinRefusesIt() {
        timeline.report(Job.running("twin", "orders", 1));
        failAndVerify(ORDERS, PATH);

        assertRefused("Another run of this job is live: twin");
        assertThat(timeline.firing()).containsExactly("job-failed");
    }

    @Test
    void anApplicationOfTheSameNameRefusesItAndWithdrawsAnOrder() {
        Function<String, Cluster> onYarn = id -> new Cluster(
                id,
                "east",
                "flink",
                "http://jm",
                new Application("orders", "etl", "default", List.of(), time(0), 1, false, "", "", null, null),
                null);
        timeline.on(onYarn.apply("application_1")).live();
        failAndVerify(ORDERS, PATH);
        assertThat(recoveries()).singleElement().asString().contains("has not ended yet");
        timeline.end(Ending.Outcome.FAILED, "");
        at(6);
        assertThat(orders).hasSize(1);

        timeline.on(onYarn.apply("application_2")).missed();
        at(9);

        assertThat(orders).extracting(RecoveryOrdered::startBy).containsExactly(time(14), null);
    }

    @ParameterizedTest
    @CsvSource({
        "UNVERIFIED, hdfs://lake/checkpoints/1/chk-7, false, not verified",
        "VERIFIED, hdfs://lake/checkpoints/1/chk-6, true, not its last snapshot",
        "VERIFIED, hdfs://lake/tmp/1/chk-7, false, not under restore-from",
        "VERIFIED, hdfs://lake/checkpoints-of-mine/chk-7, false, not under restore-from",
        "VERIFIED, hdfs://lake/checkpoints/../tmp/chk-7, false, not under restore-from",
        "VERIFIED, hdfs://lake/checkpoints/a\\..\\..\\tmp/chk-7, false, not under restore-from",
        "VERIFIED, hdfs://other/checkpoints/1/chk-7, false, not under restore-from"
    })
    void theRestorePointMustBeVerifiedTheLastAndAllowed(
            RestorePoint.Status status, String path, boolean older, String words) {
        timeline.report(ORDERS).report(ORDERS.failed("Boom"));
        check("1", status, path, older);

        assertRefused(words);
        assertThat(ask("1").plan().refusal()).contains(words);
    }

    @Test
    void aUselessRetryIsLeftToAPerson() {
        timeline.report(ORDERS).report(ORDERS.failed("java.lang.ClassNotFoundException: com.example.Orders"));
        check("1", RestorePoint.Status.VERIFIED, PATH, false);
        assertRefused("a retry will not help");

        assertThat(ask("1").recovery().step()).isEqualTo(Recovery.Step.ORDERED);
    }

    @Test
    void aSilenceRefusesIt() {
        Silence.Match job = Silence.Match.of(null, "orders", null, null, Map.of());
        timeline.silence(new Silence(UUID.randomUUID(), job, "Upgrade", null, time(0), time(600), null));
        failAndVerify(ORDERS, PATH);

        assertRefused("muted: Upgrade");
    }

    @Test
    void aMaintenanceWindowRefusesIt() {
        start("auto", "alerts.maintenance.noon.cron=0 12 * * *", "alerts.maintenance.noon.duration=1h");
        failAndVerify(ORDERS, PATH);

        assertRefused("muted: maintenance window noon");
    }

    @Test
    void theOperatorsJobIsLeftToTheOperator() {
        timeline.on(new Cluster(
                        "ns/orders",
                        "east",
                        "flink",
                        "http://jm",
                        null,
                        new Deployment(
                                "ns",
                                "orders",
                                time(0),
                                Deployment.Phase.STEADY,
                                null,
                                null,
                                null,
                                false,
                                List.of(),
                                true,
                                Map.of())))
                .live();
        failAndVerify(ORDERS, PATH);

        assertRefused("operator");
    }

    @Test
    void aJobThatFailsAgainBacksOffStopsAtItsAttemptsAndPages() {
        failAndVerify(ORDERS, PATH);
        at(10);
        failAndVerify(restored("2", 9, PATH), PATH);
        assertThat(recoveries()).last().asString().contains("Attempt 2 of 2", "30s");
        orders.clear();
        at(40);
        assertThat(orders).as("its check is too old by now").isEmpty();
        check("2", RestorePoint.Status.VERIFIED, PATH, true);
        assertThat(orders).hasSize(1);

        at(42);
        failAndVerify(restored("3", 41, PATH), PATH);

        assertThat(recoveries())
                .extracting(line -> line.split(":", 2)[0])
                .containsExactly("FAILED", "FAILED", "REFUSED");
        assertThat(timeline.told("ops")).containsOnlyOnce("recovery-failed firing");
        at(60).report(checkpointed(restored("4", 55, PATH), ROOT + "/4/chk-8"));
        assertThat(timeline.firing()).doesNotContain("recovery-failed");
    }

    @Test
    void anUnknownOutcomePagesAndBlocksTheNextStart() {
        failAndVerify(ORDERS, PATH);
        report(Outcome.UNKNOWN, "The recovery service stopped.");
        at(70);
        check("1", RestorePoint.Status.VERIFIED, PATH, false);

        assertThat(recoveries()).singleElement().asString().startsWith("UNKNOWN");
        assertThat(timeline.told("ops")).contains("recovery-failed firing");
        assertThat(ask("1").plan().refusal()).contains("may have started the job");

        at(80).report(checkpointed(restored("2", 75, PATH), ROOT + "/2/chk-8"));
        assertThat(recoveries()).singleElement().asString().startsWith("SUCCEEDED");
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void aSilentRecoveryServicePagesAndNoOrderOutlivesThat() {
        failAndVerify(ORDERS, PATH);
        for (int next = 8; next < 70; next += 3) {
            at(next);
            check("1", RestorePoint.Status.VERIFIED, PATH, false);
        }

        assertThat(recoveries())
                .singleElement()
                .asString()
                .startsWith("UNKNOWN: The recovery service has not answered");
        assertThat(orders)
                .hasSizeGreaterThan(10)
                .allMatch(order -> order.id().equals(orders.get(0).id()))
                .allMatch(order -> order.startBy() == null || order.startBy().isBefore(time(65)));
    }

    @Test
    void aNewRunWithoutTheStateIsNoSuccess() {
        failAndVerify(ORDERS, PATH);
        at(9).report(checkpointed(Job.running("2", "orders", 8), ROOT + "/2/chk-1"));

        assertThat(recoveries()).singleElement().asString().startsWith("FAILED").contains("restored from nothing");
        assertThat(timeline.firing()).contains("recovery-failed");
    }

    @Test
    void aStormIsRecoveredAFewAtATime() {
        IntStream.range(0, 8)
                .forEach(number ->
                        failAndVerify(checkpointed(Job.running("j" + number, "orders-" + number, 0), PATH), PATH));
        assertThat(orders).hasSize(3);

        report(Outcome.FAILED, "No jar.");
        at(6);

        assertThat(orders).hasSize(4);
    }

    @Test
    void modeAskWaitsForAPersonAndTwoClicksAreOneRecovery() {
        start("ask");
        failAndVerify(ORDERS, PATH);
        assertThat(orders).isEmpty();

        Recoveries.Answer first = ask("1");

        assertThat(first.plan().action()).isEqualTo("flink -s " + PATH + " --password '***'");
        assertThat(ask("1").recovery().id()).isEqualTo(first.recovery().id());
        assertThat(orders).hasSize(1);
        assertThat(timeline.column("SELECT actor FROM alert_event WHERE kind = 'recovery' AND detail LIKE 'started%'"))
                .containsExactly("on-call");
    }

    @Test
    void aDryRunOnlyRecords() {
        start("dry-run");
        failAndVerify(ORDERS, PATH);

        assertThat(recoveries())
                .containsExactly("PROPOSED: Dry run: in mode auto it would have been restored from " + PATH);
        assertThat(ask("1").plan().refusal()).contains("dry-run");
        assertThat(orders).isEmpty();
    }
}
