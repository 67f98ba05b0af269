package io.tidewatch.notification.recovery;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobDefinition;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.RecoveryReported.Outcome;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends RecoveryFixture {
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
        assertThat(timeline.firing()).containsExactly("job-failed");
        at(12).report(checkpointed(restored("2", 8, PATH), ROOT + "/2/chk-8"));

        assertThat(recoveries()).singleElement().asString().startsWith("SUCCEEDED");
        at(13);
        assertThat(timeline.told("ops")).containsExactly("job-failed firing", "job-failed resolved");
        assertThat(timeline.alerts().get(0).downtimeMs()).isEqualTo(3_000);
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
                                Map.of(),
                                null)))
                .live();
        failAndVerify(ORDERS, PATH);

        assertRefused("operator");
    }

    @Test
    void aJobThatFailsAgainBacksOffStopsAtItsAttemptsAndPages() {
        failAndVerify(ORDERS, PATH);
        at(10);
        failAndVerify(restored("2", 9, PATH), PATH, "java.net.SocketException: Connection reset");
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
        assertThat(timeline.told("ops")).containsExactly("job-failed firing", "recovery-failed firing");
        at(60).report(checkpointed(restored("4", 55, PATH), ROOT + "/4/chk-8"));
        at(61);
        assertThat(timeline.firing()).isEmpty();
        assertThat(timeline.alerts().get(0).downtimeMs())
                .as("since the first failure")
                .isEqualTo(50_000);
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

    @Test
    void aPathIsCheckedWhenItsTurnComesAndASlowAnswerCounts() {
        IntStream.range(0, 5)
                .forEach(number ->
                        failAndVerify(checkpointed(Job.running("j" + number, "orders-" + number, 0), PATH), PATH));
        timeline.checksAsked.clear();
        IntStream.rangeClosed(2, 10).forEach(step -> at(step * 5));
        assertThat(timeline.checksAsked).as("while they wait").isEmpty();

        report(Outcome.SUBMITTED, "");
        timeline.report(Job.running("again", orders.get(orders.size() - 1).job(), 50));
        assertThat(timeline.checksAsked).hasSize(1);
        Run next = timeline.jdbi.withHandle(
                handle -> new RunStore(handle).byId(timeline.checksAsked.get(0)).orElseThrow());
        at(75);
        assertThat(orders).noneMatch(order -> order.jobId().equals(next.report().jobId()));

        check(next, RestorePoint.Status.VERIFIED, PATH, false, 50);
        assertThat(orders)
                .last()
                .matches(order -> order.jobId().equals(next.report().jobId()) && order.startBy() != null);
        assertThat(timeline.checksAsked).containsOnlyOnce(next.id());
    }

    @Test
    void anArchiveServiceThatIsAwayRefusesNothingAndAPersonHearsInTheEnd() {
        timeline.report(ORDERS).report(ORDERS.failed(REFUSED));
        at(300);
        assertThat(recoveries()).singleElement().asString().startsWith("WAITING");
        at(700);
        assertAsks("has not been answered");
        assertThat(timeline.firing()).contains("recovery-failed");
    }

    @Test
    void theSameCauseBeforeAnyCheckpointIsNotTriedAThirdTime() {
        failAndVerify(ORDERS, PATH, "com.example.OddException: lease 4711 of 3fa85f64-5717-4562 is gone");
        at(10);
        orders.clear();
        failAndVerify(
                restored("2", 9, PATH), PATH, "com.example.OddException: lease 4790 of 9bc1de22-0a1b-4c3d is gone");

        assertRefused("same cause");
        assertThat(timeline.told("ops")).containsExactly("job-failed firing", "recovery-failed firing");
        assertThat(timeline.alerts().get(0).job().jobId()).isEqualTo("2");
        assertThat(ask("2").recovery().step()).isEqualTo(Recovery.Step.ORDERED);
    }

    @Test
    void aFailureAfterACheckpointIsANewIncident() {
        failAndVerify(ORDERS, PATH);
        at(10);
        failAndVerify(checkpointed(restored("2", 9, PATH), ROOT + "/2/chk-8"), ROOT + "/2/chk-8");

        assertThat(recoveries()).last().asString().contains("Attempt 2 of 2");
        assertThat(timeline.told("ops"))
                .containsExactly("job-failed firing", "job-failed resolved", "job-failed firing");
    }

    @Test
    void theOrderHasTheFailedRunsSettingsAndTheResultSaysWhatDiffers() {
        JobDefinition four = new JobDefinition(4, 4, List.of("aa"), List.of(), null, null);
        failAndVerify(ORDERS.defined(four), PATH);
        assertThat(orders.get(0).run().definition()).isEqualTo(four);

        at(9).report(checkpointed(restored("2", 8, PATH), ROOT + "/2/chk-8")
                .defined(new JobDefinition(1, 1, List.of("aa"), List.of(), null, null)));

        assertThat(recoveries())
                .singleElement()
                .asString()
                .startsWith("SUCCEEDED")
                .endsWith("parallelism from 4 to 1.");
    }
}
