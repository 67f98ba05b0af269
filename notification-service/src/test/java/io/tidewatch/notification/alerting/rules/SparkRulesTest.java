package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Streaming;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkRulesTest {
    private static final Job CLICKS = Job.running("application_1_1_1", "clicks", 0);

    private final Timeline timeline =
            new Timeline().on(yarn(1, Cluster.SPARK, "clicks")).at(1);

    private static Cluster yarn(int number, String engine, String name) {
        Application.TokenLimits limits = new Application.TokenLimits(time(1_000), time(7_000));
        return new Cluster(
                "application_1_" + number,
                "lake",
                engine,
                "http://node:1",
                new Application(name, "zeppelin", "default", List.of(), time(0), 1, false, "", "", limits, null),
                null);
    }

    private static Job streaming(int second, int late, long driverMs, String failure) {
        Streaming.Operation operation =
                new Streaming.Operation(0, "foreachRDD at Clicks.scala:29", 42_000 - driverMs, driverMs);
        Streaming.Batch last = new Streaming.Batch(time(second), 0, 42_000, List.of(operation));
        Streaming.Batches batches =
                new Streaming.Batches(10_000, late, late * 10_000L, late, 42_000, failure, List.of(last), null);
        return CLICKS.showing(
                Vitals.UNKNOWN.withStreaming(new Streaming(batches, List.of(), List.of(), List.of(), null)));
    }

    @Test
    void aQueueThatTheDriverCausesSaysHowFastAndWhere() {
        timeline.report(streaming(1, 4, 35_000, null));
        assertThat(timeline.told()).isEmpty();

        timeline.at(50).report(streaming(50, 5, 35_000, null)).at(90).report(streaming(90, 1, 35_000, null));
        assertThat(timeline.firing()).containsExactly("batches-queueing", "driver-bound");
        assertThat(String.join(" ", timeline.column("SELECT cause FROM alert")))
                .contains(
                        "grows by 4.6 a minute",
                        "Clicks.scala:29) took 35 s on the driver and 7 s on the executors",
                        "collect");

        timeline.at(130).report(streaming(130, 0, 35_000, null));
        assertThat(timeline.firing()).isEmpty();
        assertThat(timeline.column("SELECT time FROM batch")).hasSize(4);
    }

    @Test
    void aQueueThatTheExecutorsCauseIsNotTheDrivers() {
        timeline.report(streaming(1, 9, 21_000, null));

        assertThat(timeline.firing()).containsExactly("batches-queueing");
    }

    @Test
    void failedBatchesAreOneAlert() {
        timeline.report(streaming(1, 0, 0, "Boom"))
                .at(9)
                .report(streaming(9, 0, 0, "Bang"))
                .at(700)
                .report(streaming(700, 0, 0, null));

        assertThat(timeline.told()).containsExactly("batch-failed firing", "batch-failed resolved");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyAnApplicationThatWasSeenStreamingAlerts(boolean streams) {
        timeline.report(streams ? streaming(1, 0, 0, null) : CLICKS)
                .setUp(
                        new Setup(
                                false,
                                Setup.TokenSupply.RENEWED,
                                true,
                                null,
                                false,
                                false,
                                null,
                                null,
                                false,
                                List.of()),
                        CLICKS.id());
        timeline.at(10).missed().at(100).heartbeat().end(Ending.Outcome.FAILED, "User class threw exception");

        assertThat(timeline.told("ops")).hasSize(streams ? 3 : 0);
        assertThat(timeline.column("SELECT cause FROM alert WHERE rule = 'no-keytab'"))
                .hasSize(streams ? 1 : 0)
                .allMatch(cure -> cure.contains("--principal and --keytab"));
        assertThat(timeline.column("SELECT state || owes_alert FROM run")).containsExactly("FAILEDfalse");
    }

    @Test
    void anApplicationThatFailedUnseenIsRecordedWithoutAnAlert() {
        timeline.end(Ending.Outcome.FAILED, "Exit code 13");

        assertThat(timeline.runs()).containsExactly("application_1_1 FAILED");
        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Flink Streaming Job, 1", "orders, 0"})
    void zeppelinsNamelessJobsDoNotSucceedEachOther(String name, int stillFiring) {
        timeline.on(yarn(2, Cluster.FLINK, "Zeppelin Flink Session"))
                .at(10)
                .report(Job.running("a", name, 1).failed("Boom"));
        timeline.on(yarn(3, Cluster.FLINK, "Zeppelin Flink Session"))
                .at(20)
                .report(Job.running("b", name, 20))
                .heartbeat();

        assertThat(timeline.firing()).hasSize(stillFiring);
    }

    private static Job queries(Streaming.FailedQuery... failed) {
        Streaming streaming = new Streaming(
                null, List.of(new Streaming.Query("views", 1, 1, 1, null, 0)), List.of(failed), List.of(), null);
        return CLICKS.showing(Vitals.UNKNOWN.withStreaming(streaming));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStreamsDriverThatCrashesBeforeItStreamsAlerts(boolean answered) {
        timeline.report(streaming(1, 0, 0, null)).at(10).end(Ending.Outcome.FAILED, "Boom");
        timeline.on(yarn(2, Cluster.SPARK, "clicks")).at(100);
        if (answered) {
            timeline.report(Job.running("application_1_2_1", "clicks", 100))
                    .at(105)
                    .heartbeat();
            assertThat(timeline.firing()).isEmpty();
        }
        timeline.at(110).end(Ending.Outcome.FAILED, "Bang");

        assertThat(timeline.column("SELECT cluster FROM alert WHERE rule = 'job-failed' AND resolved_at IS NULL"))
                .contains("application_1_2");
    }

    @Test
    void aStreamsDriverThatEndsInClientModeBeforeItStreamsIsLostEachTime() {
        timeline.report(streaming(1, 0, 0, null)).at(10).end(Ending.Outcome.FINISHED, "");
        for (int n = 2; n <= 3; n++) {
            timeline.on(yarn(n, Cluster.SPARK, "clicks"))
                    .at(n * 100)
                    .report(Job.running("r" + n, "clicks", n * 100))
                    .setUp(
                            new Setup(
                                    false,
                                    Setup.TokenSupply.KEYTAB,
                                    true,
                                    null,
                                    false,
                                    true,
                                    null,
                                    null,
                                    false,
                                    List.of()),
                            "r" + n)
                    .at(n * 100 + 10)
                    .end(Ending.Outcome.FINISHED, "")
                    .at(n * 100 + 90)
                    .heartbeat();
            assertThat(timeline.runs()).contains("r" + n + " LOST");
            assertThat(timeline.firing()).contains("job-lost");
        }
    }

    @Test
    void aJobThatHasSinceFinishedAsABatchApplicationIsNoStream() {
        timeline.report(streaming(1, 0, 0, null)).at(10).end(Ending.Outcome.FINISHED, "");
        timeline.on(yarn(2, Cluster.SPARK, "clicks"))
                .at(20)
                .report(Job.running("b", "clicks", 20))
                .at(30)
                .end(Ending.Outcome.FINISHED, "");
        timeline.on(yarn(3, Cluster.SPARK, "clicks"))
                .at(40)
                .report(Job.running("c", "clicks", 40))
                .at(50)
                .end(Ending.Outcome.FAILED, "Boom");

        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "true, healthy, LOST, driver-ended, 1",
        "true, failed batch, LOST, job-lost, 1",
        "true, failed query, LOST, job-lost, 1",
        "true, no stream, FINISHED, '', 0",
        "false, healthy, FINISHED, '', 0"
    })
    void yarnsSucceededProvesNothingInClientMode(boolean client, String last, String state, String rule, int pages) {
        timeline.replaceSettings("alerts.rules.batch-failed.enabled=false")
                .report(
                        switch (last) {
                            case "healthy" -> streaming(1, 0, 0, null);
                            case "failed batch" -> streaming(1, 0, 0, "Boom");
                            case "failed query" ->
                                queries(new Streaming.FailedQuery("ticks", "1", "Boom", time(1), null));
                            default -> CLICKS;
                        })
                .setUp(
                        new Setup(
                                false,
                                Setup.TokenSupply.KEYTAB,
                                true,
                                null,
                                false,
                                client,
                                null,
                                null,
                                false,
                                List.of()),
                        CLICKS.id());
        timeline.at(10)
                .missed()
                .at(12)
                .end(Ending.Outcome.FINISHED, "")
                .at(2_000)
                .heartbeat();

        assertThat(timeline.runs()).containsExactly(CLICKS.id() + " " + state);
        assertThat(String.join(",", timeline.firing())).isEqualTo(rule);
        assertThat(timeline.told("ops")).hasSize(pages);
        assertThat(timeline.column("SELECT cause FROM alert WHERE rule = 'job-lost'"))
                .allMatch(cause -> cause.endsWith("had failed: Boom"));
    }

    @Test
    void aFailedQueryAndItsDriversEndAreDiagnosedFromTheWholeTrace() {
        String trace = "java.lang.OutOfMemoryError: Java heap space\nCaused by: java.io.EOFException";
        timeline.report(queries(new Streaming.FailedQuery("ticks", "1", "java.io.EOFException", time(1), trace)))
                .setUp(
                        new Setup(
                                false, Setup.TokenSupply.KEYTAB, true, null, false, true, null, null, false, List.of()),
                        CLICKS.id());

        timeline.at(100).heartbeat().end(Ending.Outcome.FINISHED, "").at(200).heartbeat();

        assertThat(timeline.alerts())
                .extracting(alert -> alert.rule() + " " + alert.diagnosis().category())
                .containsExactly("query-failed memory", "job-lost memory");
    }

    @Test
    void aQueryThatStaysDownUnderALiveDriverAlertsUntilItRuns() {
        timeline.report(queries(new Streaming.FailedQuery("ticks", "1", "Boom", time(1), null)))
                .live(CLICKS.id());
        timeline.at(30)
                .heartbeat()
                .report(queries())
                .at(100)
                .report(queries(new Streaming.FailedQuery("ticks", "2", "Bang", time(100), null)));
        assertThat(timeline.at(159).heartbeat().told()).isEmpty();

        timeline.at(160).heartbeat().at(200).report(queries());
        assertThat(timeline.told("ops")).containsExactly("query-failed firing", "query-failed resolved");
        assertThat(timeline.column("SELECT cause FROM alert")).containsExactly("Bang");
    }

    @Test
    void aDriverThatExitsWithItsQueryIsOneAlert() {
        timeline.report(queries(new Streaming.FailedQuery("ticks", "1", "Boom", time(1), null)))
                .live(CLICKS.id());
        timeline.at(3).missed().at(9).end(Ending.Outcome.FAILED, "Boom").at(200).heartbeat();

        assertThat(timeline.told()).containsExactly("job-failed firing");
    }
}
