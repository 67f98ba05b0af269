package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.JobState;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HealthRulesTest {
    private static final int MINUTE = 60;
    private static final int HOUR = 3_600;

    /** A checkpoint every minute, which may take ten. */
    private static final Job ORDERS =
            Job.running("a", "orders", 0).restarted(0, 0).showing(settings(60_000L, true, false));

    private Timeline timeline;

    private static Vitals settings(Long interval, boolean retained, boolean inMemory) {
        return Vitals.UNKNOWN.withCheckpointing(new Vitals.Checkpointing(interval, 600_000, retained, inMemory, false));
    }

    private static Vitals checkpoints(long megabytes, int seconds, int failed, Integer overdueAt) {
        return Vitals.UNKNOWN.withCheckpoints(new Vitals.Checkpoints(
                megabytes * 1_000_000,
                seconds * 1_000L,
                failed,
                failed == 0 ? null : "Expired",
                overdueAt == null ? null : time(overdueAt)));
    }

    @BeforeEach
    void start() {
        startWith();
    }

    private void startWith(String... settings) {
        timeline = new Timeline(settings).at(1).report(ORDERS).live("a");
    }

    private void completes(int second, long megabytes, int took) {
        timeline.at(second).report(ORDERS.checkpoint(second, second).showing(checkpoints(megabytes, took, 0, null)));
    }

    /** One reading a minute. */
    private void load(int from, int to, IntUnaryOperator backpressure, IntUnaryOperator pending) {
        IntStream.rangeClosed(from, to)
                .forEach(minute -> timeline.at(minute * MINUTE)
                        .report(ORDERS.showing(Vitals.UNKNOWN.withLoad(new Vitals.Load(
                                time(minute * MINUTE), backpressure.applyAsInt(minute), pending.applyAsInt(minute))))));
    }

    @Test
    void aRestartThatWasOnlyCountedIsAdviceAndPasses() {
        timeline.at(100).report(ORDERS.restarted(1, 99)).at(690).heartbeat();
        assertThat(timeline.firing()).containsExactly("job-restarted");

        timeline.at(700).heartbeat();
        assertThat(timeline.told()).containsExactly("job-restarted firing", "job-restarted resolved");
        assertThat(timeline.told("ops")).isEmpty();
    }

    @Test
    void aRestartThatIsSeenAndThenCountedIsOne() {
        for (int count = 1; count <= 2; count++) {
            int second = count * 100;
            timeline.at(second).report(ORDERS.restarted(count - 1, second).in(JobState.RESTARTING));
            assertThat(timeline.firing()).containsExactly("job-restarted");
            timeline.at(second + 9).report(ORDERS.restarted(count, second + 9));
        }

        assertThat(timeline.told()).containsExactly("job-restarted firing");
    }

    @Test
    void restartsFromBeforeTheFirstLookAreHistoryHoweverLateTheirCountComes() {
        timeline.at(5).report(ORDERS.restarted(16, 0)).at(15).report(ORDERS.restarted(50, 0));

        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void eachFailoverCountsThoughTheJobWasFirstSeenBeforeItRan() {
        timeline = new Timeline().at(1).report(ORDERS.in(JobState.INITIALIZING));
        for (int start = 0; start <= 90; start += 30) {
            timeline.at(start + 5)
                    .report(Job.running("a", "orders", start)
                            .showing(Vitals.UNKNOWN.withFailures(List.of()))
                            .restarted(0, start + 5));
        }

        assertThat(timeline.firing()).contains("restart-loop");
    }

    @Test
    void restartsSpreadOverOurOwnAbsenceAreNoLoop() {
        timeline.at(72 * HOUR).newPoller().report(ORDERS.restarted(5, 72 * HOUR - 10));

        assertThat(timeline.firing()).containsExactly("job-restarted");
    }

    @Test
    void twentyRestartsAMinuteForAnHourAreOneIncidentThatRepeats() {
        startWith("alerts.repeat-interval=25m", "alerts.rules.job-restarted.enabled=false");
        for (int second = 15; second <= HOUR; second += 15) {
            timeline.at(second)
                    .report(ORDERS.restarted(second / 3, second))
                    .review()
                    .deliver();
        }
        timeline.at(HOUR + 590).heartbeat();
        assertThat(timeline.told()).containsExactly("restart-loop firing");

        timeline.at(HOUR + 600).heartbeat();
        assertThat(timeline.told("ops"))
                .containsExactly(
                        "restart-loop firing", "restart-loop firing", "restart-loop firing", "restart-loop resolved");
    }

    @ParameterizedTest
    @EnumSource(names = {"INITIALIZING", "RESTARTING", "CANCELLING"})
    void aJobIsStuckAfterFiveMinutes(JobState state) {
        timeline.at(10).report(ORDERS.in(state)).at(309).heartbeat();
        assertThat(timeline.told()).isEmpty();

        timeline.at(310).heartbeat().at(400).report(ORDERS);
        assertThat(timeline.told()).containsExactly("job-stuck firing", "job-stuck resolved");
    }

    @Test
    void aJobWithoutSlotsIsStuckThoughItIsRunning() {
        timeline.at(10)
                .report(ORDERS.showing(Vitals.UNKNOWN.withStarved(true)))
                .at(310)
                .heartbeat();

        assertThat(timeline.column("SELECT summary FROM alert"))
                .singleElement()
                .asString()
                .endsWith("waiting for slots");
    }

    @Test
    void aJobThatRecoveredWhileItsClusterWasSilentIsNotCalledStuck() {
        timeline.at(10)
                .report(ORDERS.in(JobState.INITIALIZING))
                .at(20)
                .missed()
                .at(900)
                .heartbeat();
        timeline.at(1_000)
                .live("a")
                .at(1_001)
                .heartbeat()
                .report(ORDERS)
                .at(1_006)
                .heartbeat();

        assertThat(timeline.told()).containsExactly("cluster-unreachable firing", "cluster-unreachable resolved");
    }

    @Test
    void aSmallBurstOfFailedCheckpointsAQuietSpellAndALargeBurstStillFires() {
        timeline.at(100).report(ORDERS.showing(checkpoints(1, 1, 2, null)));
        completes(200, 1, 1);
        assertThat(timeline.told()).isEmpty();

        IntStream.rangeClosed(1, 10)
                .forEach(failed ->
                        timeline.at(5 * HOUR + failed).report(ORDERS.showing(checkpoints(1, 1, failed, null))));
        // A JobManager that takes over has forgotten the failures, which is no recovery.
        timeline.at(6 * HOUR).report(ORDERS.showing(checkpoints(0, 0, 0, null)));
        assertThat(timeline.told()).containsExactly("checkpoints-failing firing");

        completes(7 * HOUR, 1, 1);
        timeline.at(8 * HOUR).report(ORDERS.showing(checkpoints(1, 1, 3, null)));
        assertThat(timeline.told())
                .containsExactly(
                        "checkpoints-failing firing", "checkpoints-failing resolved", "checkpoints-failing firing");
    }

    @Test
    void checkpointsThatStopWithNoFailureAreStalledAcrossAChangeOfPoller() {
        completes(100, 1, 1);
        timeline.at(820)
                .report(ORDERS.showing(checkpoints(1, 1, 0, 820)))
                .at(5_000)
                .heartbeat();
        assertThat(timeline.told()).as("no answer has shown it").isEmpty();

        timeline.report(ORDERS.showing(checkpoints(1, 1, 0, 824)));
        timeline.at(5_010).newPoller().report(ORDERS.checkpoint(100, 100).showing(checkpoints(1, 1, 0, null)));
        assertThat(timeline.told()).containsExactly("checkpoints-stalled firing");

        completes(5_100, 1, 1);
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void checkpointsThatAreOffAreAdviceAndNoStall() {
        timeline.at(5)
                .report(ORDERS.showing(settings(Long.MAX_VALUE, false, true)).showing(checkpoints(0, 0, 0, 99 * HOUR)));
        timeline.at(99 * HOUR).heartbeat();

        assertThat(timeline.told()).containsExactly("no-restore-point firing");
        assertThat(timeline.column("SELECT cause FROM alert").get(0))
                .contains("execution.checkpointing.interval", "execution.checkpointing.dir", "RETAIN_ON_CANCELLATION");
    }

    @ParameterizedTest
    @CsvSource({"false, false, deleted when it ends", "true, true, kept in memory"})
    void checkpointsThatWillNotLastAreAdviceUntilTheRunEnds(boolean retained, boolean inMemory, String flaw) {
        timeline.at(5).report(ORDERS.showing(settings(1_000L, retained, inMemory)));
        timeline.at(9).newPoller().report(Job.running("a", "orders", 0));
        assertThat(timeline.column("SELECT summary FROM alert WHERE resolved_at IS NULL"))
                .singleElement()
                .asString()
                .endsWith(flaw);

        timeline.at(10).report(ORDERS.in(JobState.CANCELED));
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void checkpointsNearTheirTimeoutAreOneIncident() {
        completes(1_000, 1, 480);
        assertThat(timeline.told()).isEmpty();

        completes(2_000, 1, 481);
        completes(3_000, 1, 470);
        completes(4_000, 1, 500);
        completes(5_000, 1, 300);
        assertThat(timeline.told()).containsExactly("checkpoints-slow firing", "checkpoints-slow resolved");
    }

    @ParameterizedTest
    @CsvSource({"100, 5, true", "100, 2, false", "1, 1, false"})
    void stateThatDoublesInADayIsAdviceIfItIsLarge(int start, int perHour, boolean fires) {
        IntStream.rangeClosed(1, 24).forEach(hour -> completes(hour * HOUR, start + (hour - 1L) * perHour, 1));
        assertThat(timeline.told()).as("a new job's state always doubles").isEmpty();

        completes(25 * HOUR, start + 24L * perHour, 1);
        assertThat(timeline.firing()).hasSize(fires ? 1 : 0).isSubsetOf("state-growing");

        IntStream.rangeClosed(26, 54).forEach(hour -> completes(hour * HOUR, start + 24L * perHour, 1));
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void backPressureCountsAfterTheWarmUpAndIsOneIncidentWhileItWavers() {
        load(1, 24, minute -> 60 + minute % 3 * 20, minute -> 0);
        assertThat(timeline.told()).isEmpty();

        load(25, 60, minute -> minute == 40 ? 45 : 90, minute -> 0);
        load(61, 61, minute -> 0, minute -> 0);
        assertThat(timeline.told()).containsExactly("backpressure firing", "backpressure resolved");
    }

    @Test
    void burstsOfBackPressureAndASawtoothOfLagAreNoAlert() {
        load(1, 90, minute -> minute % 10 == 0 ? 50 : 100, minute -> minute % 10 * 1_000);
        load(91, 120, minute -> 0, minute -> 1_000_000);

        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void twoReadingsAroundOurOwnAbsenceProveNothing() {
        load(20, 24, minute -> 100, minute -> minute);
        load(200, 204, minute -> 100, minute -> minute);

        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void anAlertEndsWhenItsReadingsStop() {
        load(20, 30, minute -> 100, minute -> 0);
        timeline.at(42 * MINUTE).heartbeat();

        assertThat(timeline.told()).containsExactly("backpressure firing", "backpressure resolved");
    }

    @Test
    void lagThatRisesForTenMinutesFiresUntilHalfIsWorkedOff() {
        load(20, 29, minute -> 0, minute -> minute * 100);
        assertThat(timeline.told()).isEmpty();

        load(30, 40, minute -> 0, minute -> minute * 100);
        load(41, 59, minute -> 0, minute -> (80 - minute) * 100);
        assertThat(timeline.told()).containsExactly("source-lag firing");

        load(60, 60, minute -> 0, minute -> 2_000);
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void anOverrideHoldsForMatchingJobsAndInheritsTheRest() {
        startWith(
                "alerts.rules.job-stuck.after=1m",
                "alerts.overrides.batch.match.job=batch-.*",
                "alerts.overrides.batch.rules.job-failed.enabled=false",
                "alerts.overrides.slow.match.job=slow",
                "alerts.overrides.slow.rules.job-stuck.after=1h");
        Stream.of("batch-1", "slow")
                .forEach(name ->
                        timeline.at(10).report(Job.running(name, name, 10).in(JobState.CREATED)));
        timeline.at(70).heartbeat();
        assertThat(timeline.column("SELECT summary FROM alert"))
                .singleElement()
                .asString()
                .startsWith("Job batch-1");

        Stream.of("batch-1", "slow")
                .forEach(name ->
                        timeline.at(80).report(Job.running(name, name, 10).failed("Boom")));
        assertThat(timeline.column("SELECT summary FROM alert WHERE resolved_at IS NULL"))
                .containsExactly("Job slow failed on east");
        assertThat(timeline.column("SELECT name FROM run WHERE owes_alert")).isEmpty();
    }
}
