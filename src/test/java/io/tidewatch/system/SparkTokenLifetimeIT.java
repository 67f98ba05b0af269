package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.sandbox.SparkJob;
import io.tidewatch.sandbox.YarnCluster;
import io.tidewatch.system.rig.KerberizedHdfs;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real Spark Streaming jobs without a keytab, on a YARN whose tokens live for a minute and a half. */
@Tag("slow")
class SparkTokenLifetimeIT {
    private static final Duration LIFE = Duration.ofSeconds(90);

    private final KerberizedHdfs lake = new KerberizedHdfs();
    private final Rig rig =
            new Rig("sparklife", Map.of("KRB5_CONFIG", lake.kdc.krb5Conf().toString()));

    @AfterEach
    void stop() {
        lake.close();
        rig.close();
    }

    @Test
    void aJobWithoutThePluginFailsAsPredictedAndOneWithItRunsForThreeTokenLifetimes() throws Exception {
        lake.startHdfs(Duration.ofSeconds(60), LIFE, Map.of());
        YarnCluster yarn = lake.run(new YarnCluster(lake.hdfs, Map.of()));
        KerberizedHdfs.grant(lake.profile(rig, "lake"), "etl", "alice", "lake")
                .set("sources.lake.type", "yarn")
                .set("sources.lake.poll-interval", "2s")
                .set("alerts.rules.batches-queueing.enabled", "false")
                .set("alerts.rules.driver-bound.enabled", "false")
                .start();
        Stores.start(rig.service("token-service", SandboxPorts.free()));
        Wait.until(() ->
                assertThat(rig.api.list("tokens").get(0).path("state").asText()).isEqualTo("fresh"));
        Map<String, String> printed = new TreeMap<>(Map.of(
                "spark.jars",
                Stores.HOME
                        .resolve("plugins/spark/target/tidewatch-spark-plugin.jar")
                        .toString()));
        rig.api
                .list("tokens")
                .get(0)
                .at("/submission/spark")
                .forEachEntry((key, value) -> printed.put(key, value.asText()));

        submit(yarn, "control", Map.of());
        submit(yarn, "kept", printed);
        Instant start = Instant.now();

        Wait.until(() -> assertThat(rig.hook.told("control")).contains("token-expiring firing"));
        Wait.until(() -> assertThat(rig.hook.told("control"))
                .startsWith("token-expiring firing")
                .contains("job-failed firing"));
        assertThat(rig.api.list("alerts?rule=job-failed").get(0).path("cause").asText())
                .containsPattern("InvalidToken.*(expired|can't be found)");

        boolean last;
        do {
            last = Instant.now().isAfter(start.plus(LIFE.multipliedBy(3)));
            awaitWrites("kept");
        } while (!last);
        assertThat(rig.api.list("alerts"))
                .noneMatch(alert -> alert.at("/job/name").asText().equals("kept"));
    }

    private void submit(YarnCluster yarn, String name, Map<String, String> settings) throws IOException {
        SparkJob job = SparkJob.in(Stores.HOME, lake.directory, name, "dstream");
        job.submitTo(yarn, "alice", "/user/alice/" + name, settings);
        awaitWrites(name);
    }

    private void awaitWrites(String job) {
        long now = System.currentTimeMillis();
        for (String writer : List.of("driver", "executor")) {
            var file = KerberizedHdfs.path("/user/alice/" + job + "/" + writer);
            Wait.until(() -> assertThat(lake.<Long>onHdfs(files ->
                            files.exists(file) ? files.getFileStatus(file).getModificationTime() : 0))
                    .as(writer)
                    .isGreaterThan(now));
        }
    }
}
