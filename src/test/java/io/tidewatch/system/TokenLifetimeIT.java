package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.sandbox.FlinkOnYarn;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.HadoopCluster;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.sandbox.YarnCluster;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.KerberizedHdfs;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real Flink jobs without a keytab, on a cluster whose tokens live for under two minutes. */
@Tag("slow")
class TokenLifetimeIT {
    private static final Duration LIFE = Duration.ofSeconds(110);
    private static final String RENEWER = "security.kerberos.token.provider.hadoopfs.renewer";

    private final KerberizedHdfs lake = new KerberizedHdfs();
    private final Rig rig =
            new Rig("lifetime", Map.of("KRB5_CONFIG", lake.kdc.krb5Conf().toString()));
    private final JavaProcess tokens = rig.service("token-service", SandboxPorts.free());
    private YarnCluster yarn;

    @AfterEach
    void stop() {
        lake.close();
        rig.close();
    }

    @Test
    void aJobWithoutThePluginFailsAsPredictedAndThoseWithItRunForThreeTokenLifetimes() throws Exception {
        lake.startHdfs(Duration.ofSeconds(60), LIFE, Map.of());
        yarn = lake.run(new YarnCluster(
                lake.hdfs,
                Map.of(
                        "yarn.resourcemanager.proxy-user-privileges.enabled",
                        "true",
                        // It stops renewing a token that is this near its end. The default is 3 h.
                        "yarn.resourcemanager.system-credentials.valid-time-remaining",
                        "10000")));
        KerberizedHdfs.grant(lake.profile(rig, "lake"), "etl", "alice", "lake")
                .set("grants.etl.yarn-user", HadoopCluster.SUPERUSER)
                .set("sources.lake.type", "yarn")
                .start();
        Stores.start(tokens);
        Wait.until(() ->
                assertThat(rig.api.list("tokens").get(0).path("state").asText()).isEqualTo("fresh"));
        Map<String, String> printed = printedSettings();
        Map<String, String> least = new TreeMap<>(printed);
        assertThat(least.keySet().removeAll(List.of(RENEWER, "yarn.ship-files")))
                .isTrue();
        FlinkOnYarn flink1 = new FlinkOnYarn(FlinkVersion.V1_20, yarn, "alice");

        FlinkOnYarn.Submission control = flink1.submit(
                FlinkOnYarn.Mode.APPLICATION,
                plan("control").with("restart-strategy.type", "none"),
                Map.of(RENEWER, HadoopCluster.SUPERUSER));
        awaitCheckpoint("control");
        FlinkOnYarn.Submission plain = flink1.submit(FlinkOnYarn.Mode.APPLICATION, plan("plain"), least);
        FlinkOnYarn.Submission shipped = new FlinkOnYarn(FlinkVersion.V2_3, yarn, "alice")
                .submit(FlinkOnYarn.Mode.APPLICATION, plan("shipped"), printed);
        Instant start = Instant.now();

        for (FlinkOnYarn.Submission job : List.of(plain, shipped)) {
            Wait.until(() -> assertThat(job.rest().get("/jobmanager/config").toString())
                    .contains("{\"key\":\"tidewatch.uncovered\",\"value\":\"\"}"));
        }

        // On a slow machine it has died by the time the others are submitted.
        Wait.until(() -> assertThat(rig.hook.told("control")).startsWith("token-expiring firing"));
        tokens.kill();
        Stores.start(tokens);
        Instant died = Instant.parse(
                rig.api.awaitState("control", "FAILED").path("endedAt").asText());
        assertThat(rig.hook.about("control").get(0).arrivedAt()).isBefore(died);
        assertThat(logsOf(control)).containsPattern("InvalidToken.*(expired|can't be found)");

        keepCheckpointingUntil(start.plus(LIFE).plusSeconds(10));
        assertThat(Stream.of("plain", "shipped")
                        .map(job -> newest(job).path("restarts").asInt()))
                .containsOnly(0);
        for (FlinkOnYarn.Submission job : List.of(plain, shipped)) {
            forgetOnTheNode(job, "filecache");
            kill(job, "YarnTaskExecutorRunner");
        }
        Stream.of("plain", "shipped")
                .forEach(
                        job -> rig.api.awaitRun(job, run -> run.path("restarts").asInt() > 0));
        keepCheckpointingUntil(Instant.now());

        // The one restarts where it ran. The other, with the ResourceManager's help, as on a node that has never seen
        // it.
        forgetOnTheNode(shipped, "filecache");
        forgetOnTheNode(shipped, "tidewatch.tokens");
        kill(shipped, "YarnTaskExecutorRunner");
        Stream.of(plain, shipped).forEach(job -> kill(job, "ClusterEntry"));
        Stream.of("plain", "shipped")
                .forEach(job -> Wait.until(
                        () -> assertThat(rig.api.list("runs?job=%s", job)).hasSize(2)));
        lake.hdfs.failOver();
        keepCheckpointingUntil(start.plus(LIFE.multipliedBy(3)));
        assertThat(rig.api.list("alerts?limit=1000"))
                .noneMatch(alert -> alert.at("/job/name").asText().matches("plain|shipped")
                        && alert.path("rule").asText().matches("job-(failed|lost)|no-keytab|token-.*"));
    }

    private static JobPlan plan(String name) {
        return JobPlan.named(name).restarting().checkpointEvery(Duration.ofSeconds(4));
    }

    /** Exactly what the command tells a user to give. */
    private Map<String, String> printedSettings() throws Exception {
        Map<String, String> settings = new TreeMap<>(Map.of("yarn.application-attempts", "3"));
        Command.run("tokens", "--url", rig.api.url())
                .out()
                .lines()
                .filter(line -> line.startsWith("  -D"))
                .map(line -> line.substring(4).split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        return settings;
    }

    private JsonNode newest(String job) {
        return rig.api.list("runs?job=%s", job).get(0);
    }

    private void awaitCheckpoint(String job) {
        Instant now = Instant.now();
        rig.api.awaitRun(
                job,
                run -> run.hasNonNull("lastCheckpoint")
                        && Instant.parse(run.at("/lastCheckpoint/completedAt").asText())
                                .isAfter(now));
    }

    private void keepCheckpointingUntil(Instant end) {
        boolean last;
        do {
            last = Instant.now().isAfter(end);
            Stream.of("plain", "shipped").forEach(this::awaitCheckpoint);
        } while (!last);
    }

    private void kill(FlinkOnYarn.Submission job, String mainClass) {
        Wait.forOne(() -> yarn.containers(job.application(), mainClass)).destroyForcibly();
    }

    /** The NodeManager then has to fetch the files again, with a token. */
    private void forgetOnTheNode(FlinkOnYarn.Submission job, String name) throws IOException {
        try (Stream<Path> files = Files.walk(yarn.localDir()
                .resolve("usercache/alice/appcache")
                .resolve(job.application())
                .resolve(name))) {
            List<Path> cached = files.filter(Files::isRegularFile)
                    .filter(file -> !file.toString().endsWith("flink-conf.yaml")
                            && !file.toString().endsWith("config.yaml"))
                    .toList();
            assertThat(cached).isNotEmpty();
            for (Path file : cached) {
                Files.delete(file);
            }
        }
    }

    private String logsOf(FlinkOnYarn.Submission job) throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files =
                Files.walk(lake.directory.resolve("hadoop/containers").resolve(job.application()))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file));
            }
        }
        return all.toString();
    }
}
