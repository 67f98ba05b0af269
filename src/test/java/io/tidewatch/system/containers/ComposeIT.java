package io.tidewatch.system.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import io.tidewatch.system.rig.Program;
import io.tidewatch.system.rig.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A copy of deploy, started as the manual says, with a receiver, a recovery policy and the sandbox's job added. */
@Tag("containers")
@Isolated("Two installations that start together leave each other no CPU")
class ComposeIT {
    private Path deploy;

    @Test
    void aFailureReachesAWebhookWithAVerifiedPathAndTheJobIsRecovered() throws Exception {
        deploy = Lab.sharedDirectory(Stores.directory("compose"), "deploy");
        Lab.run("cp", "deploy/up", "deploy/compose.yaml", "deploy/tidewatch.yaml", deploy);
        Path controls = Lab.sharedDirectory(deploy, "controls");
        Lab.sharedDirectory(controls, "first");
        Lab.sharedDirectory(controls, "second");
        Files.copy(Lab.checkout("sandbox/job/target/job.jar"), controls.resolve("job.jar"));
        addToTheFiles(controls);

        try {
            assertThat(Lab.run("env", deploy.resolve("up"), "--profile=flink", "--profile=recovery"))
                    .contains("Tidewatch is ready");
            Lab.await(() -> compose(
                    "exec",
                    "jobmanager",
                    "curl",
                    "--fail",
                    "--form",
                    "jarfile=@/controls/job.jar",
                    "localhost:8081/jars/upload"));
            compose(
                    "exec",
                    "jobmanager",
                    "flink",
                    "run",
                    "--detached",
                    "/controls/job.jar",
                    "orders",
                    "/controls/first",
                    "999999999",
                    "sandbox.first-count=1000000");
            Lab.await(() -> assertThat(
                            Program.run("docker-compose", words("run", "--rm", "tidewatch", "restore-point", "orders"))
                                    .output())
                    .contains("/chk-"));
            assertThat(compose("run", "--rm", "tidewatch", "doctor"))
                    .contains("ok    Kafka", "ok    PostgreSQL", "ok    source flink");
            Files.move(
                    Files.writeString(controls.resolve("why"), "Connection refused"), controls.resolve("first/fail"));

            Lab.await(() -> assertThat(webhooks())
                    .extracting(webhook -> webhook.path("type").asText())
                    .contains("alert.resolved"));
            JsonNode alert = webhooks().get(0).path("data");
            assertThat(alert.path("cause").asText()).endsWith("Connection refused");
            assertThat(alert.at("/restorePoint/status").asText()).isEqualTo("verified");
            assertThat(webhooks())
                    .extracting(webhook -> webhook.at("/data/rule").asText())
                    .containsOnly("job-failed");
            Lab.await(() -> assertThat(controls.resolve("second/began"))
                    .exists()
                    .content()
                    .hasSizeGreaterThan(6));

            compose("stop", "postgres", "kafka");
            assertThat(Program.run("docker-compose", words("run", "--rm", "tidewatch", "doctor"))
                            .output())
                    .contains("FAULT PostgreSQL: unknown host postgres", "FAULT Kafka: cannot use kafka:9092");
        } finally {
            Files.writeString(deploy.resolveSibling("compose.log"), compose("logs"));
            compose("down", "--volumes", "--timeout=2");
        }
    }

    private void addToTheFiles(Path controls) throws IOException {
        Files.writeString(deploy.resolve(".env"), "COMPOSE_PROJECT_NAME=tidewatch-test\n");
        Files.writeString(deploy.resolve("compose.override.yaml"), """
                services:
                  jobmanager: { volumes: ["%1$s:/controls"] }
                  taskmanager: { volumes: ["%1$s:/controls"] }
                  receiver:
                    image: eclipse-temurin:17-jre
                    volumes: ["%2$s:/classes:ro"]
                    command: [java, -Xmx32m, -cp, /classes, %3$s]
                """.formatted(
                        controls, Lab.checkout("src/test/target/test-classes"), PrintingReceiver.class.getName()));
        Path settings = deploy.resolve("tidewatch.yaml");
        Files.writeString(settings, Files.readString(settings).replace("\ntidewatch:\n", """

                tidewatch:
                  alerts: { receivers: { ops: { type: webhook, url: "http://receiver:8080" } } }
                  recovery:
                    orders:
                      match: { job: orders }
                      mode: auto
                      restore-from: ["file:/state/checkpoints"]
                      flink-jar: { name: job.jar, args: [orders, /controls/second, "999999999"] }
                """));
    }

    private List<JsonNode> webhooks() {
        return compose("logs", "--no-log-prefix", "receiver")
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(line -> Json.read(line, JsonNode.class))
                .toList();
    }

    private Object[] words(String... command) {
        return Stream.concat(
                        Stream.of("--project-directory=" + deploy, "--profile=flink", "--profile=recovery"),
                        Stream.of(command))
                .toArray();
    }

    private String compose(String... command) {
        return Lab.run("docker-compose", words(command));
    }
}
