package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.sandbox.Metastore;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.sandbox.SparkJob;
import io.tidewatch.sandbox.YarnCluster;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.KerberizedHdfs;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real Spark jobs on YARN that open a new connection to a real metastore in every batch. */
@Tag("slow")
class MetastoreTokenIT {
    private static final Duration LIFE = Duration.ofSeconds(60);

    private final KerberizedHdfs lake = new KerberizedHdfs();
    private final Rig rig =
            new Rig("metastore", Map.of("KRB5_CONFIG", lake.kdc.krb5Conf().toString()));
    private final Metastore metastore =
            new Metastore(Stores.HOME, lake.directory.resolve("hive"), lake.kdc, Duration.ofSeconds(45), LIFE);

    @AfterEach
    void stop() {
        lake.close();
        rig.close();
    }

    @Test
    void aJobWhoseGrantHasHiveOutlivesThreeTokensAndOneWithoutIsWarnedAndFails() throws Exception {
        lake.run(metastore);
        lake.startHdfs(Duration.ofSeconds(30), Duration.ofMinutes(30), Map.of());
        YarnCluster yarn = lake.run(new YarnCluster(lake.hdfs, Map.of()));
        KerberizedHdfs.grant(lake.profile(rig, "lake"), "control", "alice", "lake");
        KerberizedHdfs.grant(rig, "kept", "alice", "lake")
                .set("grants.kept.hive.uris", "thrift://localhost:" + SandboxPorts.free() + "," + metastore.uri())
                .set("grants.kept.hive.principal", Metastore.PRINCIPAL.replace("localhost", "_HOST"))
                .set("sources.lake.type", "yarn")
                .set("sources.lake.poll-interval", "2s")
                .set("alerts.rules.batches-queueing.enabled", "false")
                .set("alerts.rules.driver-bound.enabled", "false")
                .start();
        Stores.start(rig.service("token-service", SandboxPorts.free()));
        Wait.until(() -> assertThat(rig.api.list("tokens"))
                .allMatch(grant -> grant.path("state").asText().equals("fresh")));
        assertThat(Command.run("tokens", "kept", "--url", rig.api.url()).out())
                .contains("holds: ", "HIVE_DELEGATION_TOKEN");
        assertThat(Command.runThrough(
                                List.of("env", "KRB5_CONFIG=" + lake.kdc.krb5Conf()),
                                "doctor",
                                "--config",
                                rig.settingsFile().toString())
                        .out())
                .contains("can be obtained and renewed, also from the metastore");

        submit(yarn, "kept");
        Instant start = Instant.now();
        submit(yarn, "control");

        Wait.until(() -> assertThat(rig.hook.told("control")).contains("token-expiring firing", "job-failed firing"));
        assertThat(rig.api.list("alerts?rule=token-expiring").toString())
                .contains("does not cover HIVE_DELEGATION_TOKEN (until")
                .doesNotContain("HDFS_DELEGATION_TOKEN");
        assertThat(rig.api.list("alerts?rule=job-failed").get(0).path("cause").asText())
                .contains("DIGEST-MD5");
        boolean last;
        do {
            last = Instant.now().isAfter(start.plus(LIFE.multipliedBy(3)));
            awaitABatch("kept");
        } while (!last);
        assertThat(rig.hook.told("kept")).isEmpty();

        metastore.close();
        Wait.until(() -> assertThat(kept().path("cause").asText()).startsWith("the metastore "));
        Instant down = Instant.now();
        Wait.until(() -> assertThat(kept().path("tokens"))
                .anyMatch(token -> token.path("kind").asText().startsWith("HDFS")
                        && Instant.parse(token.path("renewedAt").asText()).isAfter(down)));
    }

    private JsonNode kept() {
        return rig.api.list("tokens").get(1);
    }

    /** Spark's client obtains the first token for the metastore itself. */
    private void submit(YarnCluster yarn, String name) throws IOException {
        Map<String, String> settings = Map.of(
                "spark.jars",
                Stores.HOME
                        .resolve("plugins/spark/target/tidewatch-spark-plugin.jar")
                        .toString(),
                "spark.plugins",
                "io.tidewatch.plugin.spark.GrantPlugin",
                "spark.tidewatch.file",
                "hdfs://lake" + KerberizedHdfs.fileOf(name),
                "spark.hadoop.hive.metastore.uris",
                metastore.uri(),
                "spark.hadoop.hive.metastore.sasl.enabled",
                "true",
                "spark.hadoop.hive.metastore.kerberos.principal",
                Metastore.PRINCIPAL);
        SparkJob.in(Stores.HOME, lake.directory, name, "dstream")
                .submitTo(yarn, "alice", "/user/alice/" + name, settings);
        awaitABatch(name);
    }

    private void awaitABatch(String job) {
        long now = System.currentTimeMillis();
        var file = KerberizedHdfs.path("/user/alice/" + job + "/driver");
        Wait.until(() -> assertThat(lake.<Long>onHdfs(
                        files -> files.exists(file) ? files.getFileStatus(file).getModificationTime() : 0))
                .isGreaterThan(now));
    }
}
