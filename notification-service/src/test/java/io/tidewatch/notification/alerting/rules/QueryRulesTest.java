package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Flow;
import io.tidewatch.events.KafkaData;
import io.tidewatch.events.QueryRun;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Streaming;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Structured Streaming, with its driver in a pod. */
class QueryRulesTest {
    private static final QueryRun ORDERS = new QueryRun(
            "orders",
            "id1",
            "run1",
            QueryRun.Status.RUNNING,
            time(0),
            5L,
            null,
            null,
            new QueryRun.Batches(0, time(0), 0, 2_000L, 10_000L));

    private final Timeline timeline =
            new Timeline("brokers.main.servers=kafka:9092").on(pod(1, 0)).at(1);

    private static Cluster pod(int number, int createdAt) {
        return new Cluster(
                "k8s/web/driver/" + number,
                "k8s",
                Cluster.SPARK,
                "http://pod",
                null,
                new Deployment(
                        "web",
                        "clicks",
                        time(createdAt),
                        Deployment.Phase.STEADY,
                        null,
                        null,
                        null,
                        false,
                        List.of(),
                        true,
                        Map.of(),
                        "driver"));
    }

    private static Job driver(String id, int start, QueryRun query, Flow flow) {
        return Job.running(id, "Clicks", start)
                .showing(Vitals.UNKNOWN
                        .withFlow(flow)
                        .withStreaming(new Streaming(
                                null,
                                List.of(new Streaming.Query("orders", 1, 1, 1, null, 0)),
                                List.of(),
                                List.of(query),
                                null)));
    }

    private static Job driver(QueryRun query) {
        return driver("a", 0, query, null);
    }

    @ParameterizedTest
    @CsvSource({"899, 2000, ''", "900, 2000, query-stalled", "1700, 600000, ''", "3599, , ''", "3600, , query-stalled"})
    void aBatchIsStalledOnlyWhenItIsLongAndUnusual(long seconds, Long longestMs, String firing) {
        timeline.report(driver(ORDERS.withBatches(
                ORDERS.batches().withRunningMs(seconds * 1_000).withLongestMs(longestMs))));

        assertThat(String.join("", timeline.firing())).isEqualTo(firing);
    }

    @ParameterizedTest
    @CsvSource({"10, no-records", "3600, ''"})
    void recordsThatWaitAreAnAlertUnlessTheTriggerIsLong(long triggerSeconds, String firing) {
        QueryRun query = ORDERS.withBatches(ORDERS.batches().withIntervalMs(triggerSeconds * 1_000));
        for (int second = 60; second < 3_600; second += 60) {
            timeline.at(second)
                    .report(driver("a", 0, query, Flow.unknown(time(second)).withRecordsPerSecond(10.0)));
            KafkaData data = new KafkaData(KafkaData.Status.COMPLETE, 0L, second * 10L, null, null, "", "");
            DataChecked check = new DataChecked(
                    UUID.fromString(timeline.column("SELECT id FROM run").get(0)),
                    "a",
                    time(second),
                    time(second),
                    new DataChecked.Position(data, time(0), 0, time(0), 0, time(0), false),
                    null,
                    List.of());
            timeline.jdbi.useTransaction(
                    handle -> timeline.intake.applyChecks(handle, List.of(check), check.checkedAt()));
        }

        assertThat(String.join("", timeline.firing())).isEqualTo(firing);
    }

    @Test
    void aWatermarkThatStandsStillNamesItsQuery() {
        for (int second = 60; second < 2_000; second += 60) {
            timeline.at(second)
                    .report(driver(
                            "a",
                            0,
                            ORDERS,
                            Flow.unknown(time(second))
                                    .withRecordsPerSecond(10.0)
                                    .withWatermark(time(0))
                                    .withHeldWatermark(
                                            new Flow.HeldWatermark("orders", "orders", List.of(), false, List.of()))));
        }

        assertThat(timeline.column("SELECT rule || ' ' || summary FROM alert"))
                .singleElement()
                .asString()
                .startsWith("watermark-stalled")
                .endsWith("in query orders");
    }

    @ParameterizedTest
    @CsvSource({"id1, ''", "id2, started-without-state"})
    void theNextDriverMustKeepTheQuerysId(String id, String firing) {
        timeline.report(driver(ORDERS)).at(10).end(Ending.Outcome.CANCELED, "Its pod was deleted.");
        timeline.on(pod(2, 20)).at(30).report(driver("b", 25, ORDERS.withId(id).withRunId("run2"), null));

        assertThat(String.join("", timeline.firing())).isEqualTo(firing);
    }

    @ParameterizedTest
    @CsvSource({
        "FAILED, RUNNING, job-failed",
        "CANCELED, RUNNING, ''",
        "FINISHED, RUNNING, driver-ended",
        "FINISHED, STOPPED, ''",
        "UNKNOWN, RUNNING, job-lost"
    })
    void aPodsEndIsAnAlertUnlessSomeoneStoppedIt(Ending.Outcome outcome, QueryRun.Status query, String firing) {
        timeline.report(driver(ORDERS.withStatus(query)))
                .setUp(
                        new Setup(
                                false, Setup.TokenSupply.KEYTAB, true, null, false, true, null, null, false, List.of()),
                        "a")
                .at(10)
                .end(outcome, "Its pod said so.")
                .at(200)
                .heartbeat();

        assertThat(timeline.told("ops")).isEqualTo(firing.isEmpty() ? List.of() : List.of(firing + " firing"));
    }

    @Test
    void aNewPollerForgetsNeitherWhereNorSinceWhenAQueryIsStopped() {
        QueryRun stopped = ORDERS.withStatus(QueryRun.Status.STOPPED);
        timeline.report(driver(stopped.withLocation("file:/orders")))
                .at(500)
                .newPoller()
                .report(driver(stopped.withSince(time(500))));

        assertThat(timeline.column("SELECT vitals #>> '{streaming,queryRuns,0}' FROM run")
                        .get(0))
                .contains("file:/orders", time(0).toString())
                .doesNotContain(time(500).toString());
    }

    @Test
    void aDriverThatFailsUnseenPagesOnlyIfItsJobHasStreamed() {
        timeline.end(Ending.Outcome.FAILED, "exit code 1");
        assertThat(timeline.told()).isEmpty();

        timeline.on(pod(2, 10))
                .at(20)
                .report(driver("b", 15, ORDERS, null))
                .at(30)
                .end(Ending.Outcome.CANCELED, "Its pod was deleted.");
        timeline.on(pod(3, 40)).at(50).end(Ending.Outcome.FAILED, "exit code 1");
        assertThat(timeline.told()).containsExactly("job-failed firing");
    }
}
