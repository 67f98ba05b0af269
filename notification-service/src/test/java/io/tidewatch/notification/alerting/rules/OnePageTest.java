package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Flow;
import io.tidewatch.events.FlowBuilder;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Severity;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trouble that several rules could tell of is one page, which names it. "ops" gets what pages. */
class OnePageTest {
    private static final Vitals SETTINGS = Vitals.UNKNOWN
            .withChangedAt(time(0))
            .withFailures(List.of())
            .withCheckpointing(new Vitals.Checkpointing(10_000L, 30_000, true, false, false));
    private static final Job ORDERS = Job.running("a", "orders", 0)
            .checkpoint(7, 1)
            .showing(SETTINGS.withCheckpoints(new Vitals.Checkpoints(1, 1, 0, null, null)));
    private static final Cause BLOCKED = Cause.of(
                    "The checkpoint waits for subtask 1 of count, which is blocked.\n\tat com.acme.Rates.get(Rates.java:9)",
                    time(30))
            .withTask("count")
            .withWorker("tm-1")
            .withFinding(Cause.Finding.SUBTASK_BLOCKED);
    private static final Cause NO_KAFKA = Cause.of(
                    "The job cannot reach Kafka: its source has no connection to a broker.", time(30))
            .withFinding(Cause.Finding.KAFKA_UNREACHABLE);
    private static final Cause MEMORY = Cause.of("java.lang.OutOfMemoryError: Java heap space", time(100));
    private static final String NO_SLOT =
            "org.apache.flink.runtime.jobmanager.scheduler.NoResourceAvailableException: Could not acquire the minimum required resources.";
    private static final String FENCED =
            "org.apache.kafka.common.errors.ProducerFencedException: There is a newer producer with the same transactionalId which fences the current one.";

    private final Timeline timeline = new Timeline().at(1).report(ORDERS).live("a");

    private Alert page() {
        List<Alert> pages = timeline.alerts().stream()
                .filter(alert -> alert.severity() != Severity.INFO)
                .toList();
        assertThat(pages).hasSize(1);
        return pages.get(0);
    }

    private static Flow reading(int second, double rate) {
        return FlowBuilder.builder()
                .at(time(second))
                .recordsPerSecond(rate)
                .hasRead(true)
                .sources(List.of("orders"))
                .build();
    }

    /** It has read nothing since the start, and its checkpoints expire every 30 s. */
    private static Job stalled(Job job, Cause stall, int second) {
        return job.showing(Vitals.UNKNOWN
                .withStall(stall)
                .withFlow(reading(second, 0))
                .withCheckpoints(new Vitals.Checkpoints(
                        1, 1, second / 30, "Checkpoint expired before completing.", time(second))));
    }

    private void stall(Cause stall, int until) {
        for (int second = 30; second <= until; second += 30) {
            timeline.at(second).report(stalled(ORDERS, stall, second)).heartbeat();
        }
    }

    private void recover(Job job, int second) {
        timeline.at(second)
                .report(job.checkpoint(500, second).showing(Vitals.UNKNOWN.withFlow(reading(second, 100))))
                .heartbeat();
    }

    /** Flink lists failures at these seconds, and the last is the latest. */
    private static Job restarted(Job job, int... seconds) {
        return job.restarted(seconds.length, seconds[seconds.length - 1])
                .showing(Vitals.UNKNOWN.withFailures(IntStream.of(seconds)
                        .mapToObj(second -> new Vitals.Failure(time(second), false))
                        .toList()));
    }

    @Test
    void aBlockedSubtaskIsNamedWithItsTaskManagerAndItsFrame() {
        stall(BLOCKED, 1_800);

        Alert page = page();
        assertThat(page.cause()).contains("subtask 1 of count");
        assertThat(page.diagnosis().title()).isEqualTo("Subtask blocked");
        assertThat(page.diagnosis().frame()).contains("Rates.get");
        assertThat(page.links()).contains(new Alert.Link("Threads", "http://jm/#/task-manager/tm-1/thread-dump"));
        recover(ORDERS, 1_810);
        assertThat(timeline.told("ops")).containsExactly(page.rule() + " firing", page.rule() + " resolved");
    }

    @Test
    void aBrokerThatIsDownIsNotBlamedOnCheckpointsOrOnTheInput() {
        stall(NO_KAFKA, 1_800);

        assertThat(page().diagnosis().title()).isEqualTo("Cannot reach Kafka");
        assertThat(timeline.told()).containsExactly("kafka-unreachable firing");
        recover(ORDERS, 1_810);
        assertThat(timeline.told("ops")).containsExactly("kafka-unreachable firing", "kafka-unreachable resolved");
    }

    @Test
    void aBrokersQuickRestartPagesNobody() {
        stall(NO_KAFKA, 60);
        recover(ORDERS, 75);

        assertThat(timeline.at(600).heartbeat().told("ops")).isEmpty();
    }

    @Test
    void withThatRuleOffTheCheckpointsStillPage() {
        timeline.replaceSettings("alerts.rules.kafka-unreachable.enabled=false");
        stall(NO_KAFKA, 300);

        assertThat(page().rule()).startsWith("checkpoints-");
        assertThat(page().diagnosis().title()).isEqualTo("Cannot reach Kafka");
    }

    @Test
    void manyJobsWithoutKafkaAreOneStormWithThatDiagnosis() {
        List<Job> jobs = IntStream.range(0, 40)
                .mapToObj(i ->
                        Job.running("j" + i, "job-" + i, 0).checkpoint(7, 1).showing(ORDERS.vitals()))
                .toList();
        timeline.at(2).together(jobs);
        timeline.at(30)
                .together(jobs.stream().map(job -> stalled(job, NO_KAFKA, 30)).toList());
        timeline.at(95).heartbeat().review();

        assertThat(timeline.told("ops")).as("ten one by one, and the storm").hasSize(11);
        assertThat(timeline.alerts())
                .filteredOn(alert -> alert.runCount() > 1)
                .singleElement()
                .satisfies(storm -> assertThat(storm.diagnosis().title()).isEqualTo("Cannot reach Kafka"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJobThatStaysFailingPagesAtOnceAndNotAgainAtItsEnd(boolean endIsSeen) {
        timeline.at(100)
                .report(ORDERS.in(JobState.FAILING).restarted(1, 100).showing(Vitals.UNKNOWN.withStall(NO_KAFKA)));
        assertThat(timeline.at(104).heartbeat().told()).isEmpty();
        assertThat(timeline.at(106).heartbeat().told()).containsExactly("job-failed firing");
        assertThat(page().diagnosis().title()).isEqualTo("Cannot reach Kafka");

        if (endIsSeen) {
            timeline.at(160).report(ORDERS.failed("Boom"));
        } else {
            timeline.at(160).live();
        }
        assertThat(timeline.at(1_000).heartbeat().told()).containsExactly("job-failed firing");
        timeline.report(Job.running("b", "orders", 1_000).restoredFrom(ORDERS));
        assertThat(timeline.told("ops")).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void aFailingJobThatANewJobManagerStartsAgainCanFailLater() {
        timeline.at(100).report(ORDERS.in(JobState.FAILING)).at(110).heartbeat();
        recover(ORDERS, 130);
        timeline.at(500).report(ORDERS.failed("Boom"));

        assertThat(timeline.told("ops"))
                .containsExactly("job-failed firing", "job-failed resolved", "job-failed firing");
    }

    @Test
    void oldFlinkIsFailingBeforeEachRestart() {
        timeline.setUp(
                new Setup(true, Setup.TokenSupply.KEYTAB, true, null, false, false, null, "1.8.3", false, List.of()),
                "a");
        timeline.at(100).report(ORDERS.in(JobState.FAILING)).at(130).heartbeat();

        assertThat(timeline.told("ops")).isEmpty();
    }

    private void waitForSlots(int until) {
        for (int second = 100; second <= until; second += 10) {
            timeline.at(second)
                    .report(
                            restarted(ORDERS.in(JobState.RESTARTING), 100)
                                    .restarted(second / 10, second)
                                    .showing(Vitals.UNKNOWN
                                            .withWaitsForSlots(true)
                                            .withFailures(List.of(new Vitals.Failure(time(100), false)))),
                            Cause.of(NO_SLOT, time(second)).withFirst(MEMORY))
                    .heartbeat();
        }
    }

    @Test
    void aTaskManagerThatIsBackWithinAMinutePagesNobody() {
        waitForSlots(160);
        recover(restarted(ORDERS, 100), 170);

        assertThat(timeline.at(900).heartbeat().told("ops")).isEmpty();
    }

    @Test
    void aJobThatGetsNoSlotsLeadsWithWhatKilledItsTaskManager() {
        waitForSlots(900);

        Alert page = page();
        assertThat(page.severity()).isEqualTo(Severity.CRITICAL);
        assertThat(page.cause()).contains("OutOfMemoryError");
        assertThat(page.diagnosis().summary()).contains("OutOfMemoryError");
        assertThat(page.latestCause()).contains("NoResourceAvailableException");
        recover(restarted(ORDERS, 100), 910);
        assertThat(timeline.told("ops")).containsExactly("job-stuck firing", "job-stuck resolved");
    }

    @Test
    void aJobThatItsSecondCopyFencesIsADuplicateAtOnce() {
        Job copy = Job.running("b", "orders", 100);
        timeline.at(100).report(copy).live("a", "b");
        timeline.at(105).report(restarted(ORDERS, 105), Cause.of(FENCED, time(105)));
        assertThat(timeline.told("ops")).containsExactly("job-duplicated firing");

        timeline.at(125).report(restarted(ORDERS, 105, 115, 125), Cause.of(FENCED, time(125)));
        assertThat(page().severity()).isEqualTo(Severity.CRITICAL);
        assertThat(page().diagnosis().title()).isEqualTo("Fenced by a second copy of the job");
        timeline.at(130).report(copy.in(JobState.CANCELED));
        recover(restarted(ORDERS, 105, 115, 125), 140);
        assertThat(timeline.told("ops")).containsExactly("job-duplicated firing", "job-duplicated resolved");
    }

    @Test
    void aJobThatIsFencedWithNoCopyIsALoop() {
        timeline.at(125).report(restarted(ORDERS, 105, 115, 125), Cause.of(FENCED, time(125)));

        assertThat(page().rule()).isEqualTo("restart-loop");
        assertThat(page().diagnosis().title()).isEqualTo("Kafka transaction fenced or expired");
    }

    @Test
    void aJobManagersCrashLoopHasItsExitCodeAsItsCause() {
        List<Instant> crashes = new ArrayList<>();
        for (int attempt = 1; attempt <= 4; attempt++) {
            int second = attempt * 40;
            Application application = new Application(
                    "etl",
                    "ana",
                    "default",
                    List.of(),
                    time(0),
                    attempt,
                    false,
                    "",
                    "",
                    null,
                    new Crashes(
                            attempt - 1,
                            crashes,
                            attempt == 1 ? null : "AM Container exited with exitCode: 137",
                            null));
            timeline.on(new Cluster("application_1_1", "east", "flink", "http://jm", application, null))
                    .at(second)
                    .report(Job.running("b", "payments", second)
                            .restoredFrom(ORDERS)
                            .checkpoint(7 + attempt, second))
                    .live("b");
            crashes.add(time(second + 20));
        }

        assertThat(page().cause()).contains("exitCode: 137");
    }
}
