package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.sandbox.SparkJob;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.JobsKafka;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real queries of Structured Streaming on a real broker. Each goes through one trouble after the other, since a driver is slow to start. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class SparkKafkaIT {
    private static final Duration AFTER = Duration.ofSeconds(15);
    private static final Map<String, Integer> PORTS = Map.of("3.5", SandboxPorts.free(), "4.3", SandboxPorts.free());

    private static Rig rig;
    private static JobsKafka kafka;

    @BeforeAll
    static void start() {
        rig = new Rig("spark-kafka").set("metrics-interval", "2s");
        kafka = new JobsKafka(rig.directory);
        PORTS.forEach((version, port) -> rig.set("sources." + nameOf(version) + ".type", "spark")
                .set("sources." + nameOf(version) + ".url", "http://127.0.0.1:" + port));
        for (String rule : List.of("source-lag", "no-records")) {
            rig.set("alerts.rules." + rule + ".after", AFTER.toSeconds() + "s")
                    .set("alerts.rules." + rule + ".warm-up", "1s");
        }
        // Spark 3.5 has the location from this key, and Spark 4 from the plugin.
        rig.set("jobs.old.match.job", nameOf("3.5"))
                .set("jobs.old.checkpoint-location", "file:" + rig.directory.resolve("checkpoints") + "/{query}")
                .set("alerts.rules.query-stalled.after", "25s")
                .set("alerts.rules.cluster-unreachable.after", "5m")
                .set("brokers.jobs.servers", kafka.servers())
                .start();
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
        kafka.close();
        Files.write(
                rig.directory.resolve("messages.jsonl"),
                rig.hook.requests().stream()
                        .map(message -> message.body().toString())
                        .toList());
    }

    private static String nameOf(String version) {
        return "spark" + version.charAt(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.5", "4.3"})
    void eachTroubleIsOneAlertAndIdlingAndACleanRestartAreNone(String version) throws Exception {
        Query query = new Query(version);
        try (JavaProcess first = query.driver()) {
            Stores.start(first);
            query.process(40).process(40).process(40);
            assertThat(query.restorePoint().path("reason").asText()).contains("State files are not checked");
            assertThat(query.restorePoint().path("path").asText()).isEqualTo("file:" + query.checkpoint);
            assertThat(query.restorePoint().hasNonNull("command")).isFalse();
        }
        try (JavaProcess second = query.driver()) {
            Stores.start(second);
            Wait.until(() -> assertThat(rig.api.list("runs?job=" + query.name)).hasSize(2));
            query.process(40).process(40).process(40);
            Thread.sleep(AFTER.multipliedBy(2).toMillis());
            assertThat(Command.run("wait", query.name, "--restored", "--url", rig.api.url())
                            .exit())
                    .isZero();
            query.awaitTold();

            aHungBatch(query);
            aGrowingBacklog(query);
            retentionPassesTheStoppedQuery(query);
            aDeletedCheckpoint(query);
        }
    }

    private static void aHungBatch(Query query) throws IOException {
        Path sleep = query.job.tell("sleep", "45000");
        query.feedUntil("query-stalled firing", 2);
        Files.delete(sleep);
        query.process(2).awaitTold("query-stalled firing", "query-stalled resolved");
    }

    private static void aGrowingBacklog(Query query) {
        query.feedUntil("source-lag firing", 150);
        assertThat(rig.api
                        .list("runs?job=" + query.name)
                        .get(0)
                        .at("/flow/backlog")
                        .asLong())
                .isGreaterThan(100);
        query.process(2).awaitTold("source-lag firing", "source-lag resolved");
    }

    private static void retentionPassesTheStoppedQuery(Query query) throws IOException {
        Path stop = query.stop();
        query.input.send(300);
        query.input.deleteBelow(query.input.sent() - 100);
        query.awaitTold("data-at-risk firing");
        assertThat(query.restorePoint().at("/data/lostRecords").asLong()).isEqualTo(200);

        Files.delete(stop);
        query.process(2).awaitTold("data-at-risk resolved", "data-lost firing");
        assertThat(rig.api
                        .list("alerts?rule=data-lost&job=" + query.name)
                        .get(0)
                        .path("cause")
                        .asText())
                .contains("200 records");
    }

    private static void aDeletedCheckpoint(Query query) throws IOException {
        Path stop = query.stop();
        org.assertj.core.util.Files.delete(query.checkpoint.toFile());
        assertThat(query.restorePoint().path("status").asText()).isEqualTo("none");
        Files.delete(stop);
        query.awaitTold("started-without-state firing");
    }

    private static final class Query {
        final String name;
        final SparkJob job;
        final JobsKafka.Input input;
        final Path checkpoint;
        private int told;

        Query(String version) throws IOException {
            name = nameOf(version);
            job = SparkJob.in(Stores.HOME, rig.directory, name, "structured").on(version);
            input = kafka.input(name, Map.of());
            checkpoint = rig.directory.resolve("checkpoints/" + name);
        }

        JavaProcess driver() {
            Map<String, String> settings = new HashMap<>(Map.of(
                    "spark.sql.streaming.metricsEnabled",
                    "true",
                    "spark.job.queries",
                    name,
                    "spark.job.servers",
                    kafka.servers(),
                    "spark.job.max-offsets",
                    "100",
                    "spark.job.checkpoints",
                    checkpoint.getParent().toString()));
            if (job.version().equals("4.3")) {
                settings.put(
                        "spark.jars",
                        Stores.HOME
                                .resolve("plugins/spark/target/tidewatch-spark-plugin.jar")
                                .toString());
                settings.put("spark.plugins", "io.tidewatch.plugin.spark.CheckpointPlugin");
            }
            return job.local(PORTS.get(job.version()), settings);
        }

        JsonNode restorePoint() {
            return rig.api.get("restore-point?job=" + name);
        }

        /** Returns when its checkpoint has all of its input. */
        Query process(int records) {
            input.send(records);
            Wait.until(() -> assertThat(rig.api.list("runs?job=" + name)).isNotEmpty());
            Wait.until(() -> {
                JsonNode point = restorePoint();
                assertThat(point.at("/data/replayRecords").asLong(-1))
                        .as(point.toString())
                        .isZero();
            });
            return this;
        }

        void feedUntil(String alert, int perSecond) {
            Wait.until(() -> {
                input.send(perSecond);
                Thread.sleep(1_000);
                assertThat(rig.hook.told(name)).contains(alert);
            });
        }

        Path stop() throws IOException {
            Path stop = job.tell("stop", "");
            Wait.until(() -> assertThat(rig.api
                            .list("runs?job=" + name)
                            .get(0)
                            .at("/streaming/queryRuns/0/status")
                            .asText())
                    .isEqualTo("stopped"));
            return stop;
        }

        /** Since the last call. */
        void awaitTold(String... alerts) {
            Wait.until(() -> assertThat(rig.hook.told(name).stream().skip(told)).containsExactlyInAnyOrder(alerts));
            told += alerts.length;
        }
    }
}
