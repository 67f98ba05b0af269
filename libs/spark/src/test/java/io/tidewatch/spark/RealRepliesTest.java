package io.tidewatch.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.events.Flow;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Streaming;
import io.tidewatch.replies.BadReplyException;
import io.tidewatch.replies.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RealRepliesTest {
    @ParameterizedTest
    @ValueSource(strings = {"3.5.10", "4.3.0"})
    void aSleepOnTheDriverCountsAsDriverTime(String version) {
        Map<Integer, OutputOperation.Span> jobs = Reply.parse(reply(version + "/jobs"))
                .valueStream()
                .filter(job -> job.has("completionTime"))
                .collect(toMap(
                        job -> job.path("jobId").asInt(),
                        job -> OutputOperation.Span.read(job.toString().getBytes(UTF_8))));

        List<Streaming.Operation> split = OutputOperation.readAll(reply(version + "/operations")).stream()
                .map(operation -> operation.split(jobs))
                .toList();

        assertThat(split).extracting(Streaming.Operation::id).containsExactly(0, 1);
        assertThat(split.get(0).name()).startsWith("foreachRDD at DriverHeavyStream.java:");
        assertThat(split.get(0).driverMs()).isBetween(2_000L, 2_300L);
        assertThat(split.get(1).driverMs()).isLessThan(200);
    }

    @Test
    void theFlowOfBatchesIsTheirInputAndTheirDelay() {
        String batch = "{\"batchId\":%d,\"batchDuration\":2000,\"status\":\"%s\",\"inputSize\":%d}";
        String list = String.join(
                ",",
                batch.formatted(1_000_000, "QUEUED", 300),
                batch.formatted(998_000, "QUEUED", 100),
                batch.formatted(900_000, "COMPLETED", 9_000));

        assertThat(BatchList.read(("[" + list + "]").getBytes(UTF_8)).flow(Instant.EPOCH))
                .isEqualTo(new Flow(
                        Instant.EPOCH, 100.0, 400L, null, 2_000L, null, null, true, List.of(), null, null, null));
    }

    @Test
    void jobsThatOverlapCountOnce() {
        Map<Integer, OutputOperation.Span> jobs = Map.of(
                1,
                new OutputOperation.Span(0, 5_000),
                2,
                new OutputOperation.Span(1_000, 2_000),
                3,
                new OutputOperation.Span(4_000, 7_000));

        assertThat(new OutputOperation(0, "op", 42_000, List.of(3, 2, 1)).split(jobs))
                .isEqualTo(new Streaming.Operation(0, "op", 7_000, 35_000));
    }

    @ParameterizedTest
    @CsvSource({"3.5.10, 11, 21401", "4.3.0, 9, 17714"})
    void theDelayComesFromTheOldestUnfinishedBatch(String version, int queued, long delay) {
        Streaming.Batches batches =
                BatchList.read(reply(version + "/streaming-batches")).batches();

        assertThat(List.of(batches.intervalMs(), (long) batches.queued(), batches.delayMs()))
                .containsExactly(2_000L, (long) queued, delay);
        assertThat(batches.lateInARow()).isGreaterThan(queued);
        assertThat(batches.processingMs()).isGreaterThan(2_000);
        assertThat(batches.failure()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.5.10", "4.3.0"})
    void tellsStructuredStreamingFromDStreams(String version) {
        assertThat(SparkApplication.read(reply(version + "/applications")).name())
                .isEqualTo("driver-heavy-dstream");
        assertThat(Queries.anyRan(reply(version + "/jobs"))).isFalse();
        assertThat(Queries.read(reply(version + "/metrics"))).isEmpty();
        assertThat(Queries.anyRan(reply(version + "/structured-jobs"))).isTrue();
        assertThat(Queries.read(reply(version + "/structured-metrics")))
                .hasSize(2)
                .last()
                .matches(query -> query.name().equals("ticks")
                        && query.inputRate() > 9
                        && query.processingRate() > 8
                        && query.latencyMs() > 900);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            environment-nokeytab | spark.app.name        | spark.app.name                                | RENEWED
            environment-keytab   | spark.app.name        | spark.app.name                                | KEYTAB
            environment-keytab   | spark.kerberos.keytab | spark.yarn.keytab                             | KEYTAB
            environment-nokeytab | spark.app.name        | spark.kerberos.renewal.credentials", "ccache | KEYTAB
            """)
    void tellsWhereTokensComeFrom(String file, String key, String changed, Setup.TokenSupply supply) {
        String environment = new String(reply(file), UTF_8).replace(key, changed);

        assertThat(Environment.read(environment.getBytes(UTF_8)).tokenSupply()).isEqualTo(supply);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "<html>Spark is starting up</html>",
                "[{\"id\":\"../../jobs/job/kill\",\"name\":\"a\",\"attempts\":[{\"startTimeEpoch\":1}]}]"
            })
    void anythingButARunningApplicationIsABadReply(String body) {
        assertThatThrownBy(() -> SparkApplication.read(body.getBytes(UTF_8))).isInstanceOf(BadReplyException.class);
    }

    @Test
    void aQueryThatFailedIsToldFromOneThatWasStoppedOrStartedAgain() {
        assertThat(FailedQueries.fromPage(QueryRow.readAll(file("3.5.9/streaming-query.html")), Instant.EPOCH))
                .satisfiesExactly(
                        unnamed -> assertThat(unnamed.name() + " " + unnamed.error())
                                .isEqualTo(
                                        "871f4c75-8c20-40c7-b4ca-bcf1d4fe2eb9 java.lang.IllegalStateException: Boom on the driver"),
                        named -> assertThat(named.name() + " " + named.error())
                                .isEqualTo("orders java.lang.RuntimeException: Bad <row> & more"));
        assertThat(FailedQueries.fromPage(QueryRow.readAll(file("3.5.9/streaming-query.html")), Instant.EPOCH)
                        .get(1)
                        .trace())
                .contains("Lost task", "Bad <row> & more");
        assertThat(FailedQueries.fromJobs(reply("3.5.9/failed-query-jobs"), Instant.EPOCH))
                .extracting(Streaming.FailedQuery::name)
                .containsExactly("orders");
        assertThat(FailedQueries.fromJobs(reply("4.3.0/structured-jobs"), Instant.EPOCH))
                .isEmpty();
        assertThatThrownBy(() -> QueryRow.readAll("<html>Log in</html>".getBytes(UTF_8)))
                .isInstanceOf(BadReplyException.class);
    }

    @ParameterizedTest
    @CsvSource({"cluster, false, false", "client, false, true", "client, true, false"})
    void onlyClientModeHidesTheOutcome(String mode, boolean disconnectFails, boolean hides) {
        String environment = new String(reply("environment-keytab"), UTF_8)
                .replace(
                        "\"cluster\"",
                        "\"%s\"], [\"spark.yarn.am.clientModeTreatDisconnectAsFailed\", \"%s\""
                                .formatted(mode, disconnectFails));
        assertThat(Environment.read(environment.getBytes(UTF_8)).hidesOutcome()).isEqualTo(hides);
    }

    private static byte[] reply(String name) {
        return file(name + ".json");
    }

    private static byte[] file(String name) {
        try (InputStream in = RealRepliesTest.class.getResourceAsStream("/captures/" + name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
