package io.tidewatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.Ports;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Program;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the images and the release archive, from a Flink job's failure to a webhook. Needs root, to run them as another
 * user.
 */
@Tag("slow")
class ReleaseArtifactsIT {
    private static final List<String> SERVICES = List.of("notification", "archive", "token", "recovery", "poller");

    /** Arguments: the root, a directory to share, and the command. Only /tmp can be written. */
    private static final String CONTAINER = """
            set -e
            root=$1 shared=$2
            shift 2
            mount --bind "$root" "$root"
            mount -t proc proc "$root/proc"
            mount --rbind /dev "$root/dev"
            mount -t tmpfs -o mode=1777 tmpfs "$root/tmp"
            mkdir -p "$root$shared"
            mount --bind -o ro "$shared" "$root$shared"
            mount -o remount,bind,ro "$root"
            exec "$@"
            """;

    /** Not under the checkout, which that other user may not be able to read. */
    @TempDir
    Path outside;

    private final Set<String> layers = new HashSet<>();

    @BeforeEach
    void letOthersIn() throws IOException {
        Assumptions.assumeTrue(System.getProperty("user.name").equals("root"), "it needs root");
        Files.setPosixFilePermissions(outside, PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    private static void failAJob(FlinkCluster flink, ApiClient api, Hook hook) {
        FlinkJob job = flink.submit(JobPlan.named("orders").checkpointEvery(Duration.ofSeconds(2)));
        api.awaitRun(job.id(), run -> run.hasNonNull("lastSnapshot"));
        job.fail("Connection refused");
        // A recovery may have resolved it already.
        JsonNode alert = Wait.forOne(() -> hook.about(job.id()).stream()
                        .filter(request -> !request.what().equals("job-failed resolved"))
                        .toList())
                .alert();
        assertThat(alert.path("cause").asText()).endsWith("Connection refused");
        assertThat(alert.at("/restorePoint/status").asText()).as("%s", alert).isEqualTo("verified");
    }

    @Test
    void theImagesRunAsTheirOwnUserOnAReadOnlyRoot() throws Exception {
        Path work = Stores.directory("images");
        Program.run("bash", "deploy/images/local-base.sh", work.resolve("base.tar"))
                .succeeded();
        Program.run(
                        "mvn",
                        "--batch-mode",
                        "--file=deploy/images",
                        "package",
                        "-Dimage.base=tar://" + work.resolve("base.tar"))
                .succeeded();
        List<Program> containers = new ArrayList<>();
        try (Rig rig = new Rig("images");
                FlinkCluster flink = new FlinkCluster(FlinkVersion.V2_3, Stores.HOME, outside.resolve("flink"))) {
            Stores.start(flink);
            rig.source("flink", flink.url())
                    .set("archives.dirs.done.uri", flink.archives())
                    .set("recovery.orders.match.job", "orders")
                    .set("recovery.orders.mode", "auto")
                    .set("recovery.orders.restore-from", outside.toString())
                    .set("recovery.orders.flink-jar.name", "job.jar")
                    .set(
                            "recovery.orders.flink-jar.args",
                            JobPlan.named("orders").arguments(Files.createDirectory(outside.resolve("recovered"))));
            for (String service : SERVICES) {
                int port = service.equals("notification") ? rig.api.port() : SandboxPorts.free();
                containers.add(run(work, service, rig, port));
                Wait.until(() -> assertThat(Ports.answers(port, "/q/health/ready"))
                        .as(service)
                        .isTrue());
            }
            assertThat(layers)
                    .as("the base, three small ones of Jib, the shared jars, Hadoop, and one for each service")
                    .hasSize(6 + SERVICES.size());
            failAJob(flink, rig.api, rig.hook);
            Wait.until(() ->
                    assertThat(rig.history.request("/jobs/overview").body()).contains("orders"));
            Wait.until(() ->
                    assertThat(rig.api.list("recoveries?job=orders").toString()).contains("\"succeeded\""));
            assertThat(containers.stream().map(Program::stop)).containsOnly(143);
        } finally {
            containers.forEach(Program::close);
        }
    }

    /** As the image's own configuration says, but on loopback. */
    private Program run(Path work, String service, Rig rig, int port) throws Exception {
        Path image = Files.createDirectories(work.resolve(service + "/image"));
        Path root = Files.createDirectories(work.resolve(service + "/root/etc/tidewatch"))
                .getParent()
                .getParent();
        Program.run("tar", "-xf", "deploy/images/target/" + service + "-service.tar", "-C", image)
                .succeeded();
        JsonNode manifest =
                Json.MAPPER.readTree(image.resolve("manifest.json").toFile()).get(0);
        for (JsonNode layer : manifest.path("Layers")) {
            layers.add(layer.asText());
            Program.run("tar", "-xf", image.resolve(layer.asText()), "-C", root).succeeded();
        }
        Files.copy(rig.settingsFile(), root.resolve("etc/tidewatch/tidewatch.yaml"));
        JsonNode config = Json.MAPPER
                .readTree(image.resolve(manifest.path("Config").asText()).toFile())
                .path("config");
        assertThat(config.path("User").asText()).isEqualTo("65534:65534");

        List<String> command = new ArrayList<>(List.of(
                "--mount",
                "sh",
                "-c",
                CONTAINER,
                "sh",
                root.toString(),
                outside.toString(),
                "env",
                "--ignore-environment"));
        config.path("Env").forEach(variable -> command.add(variable.asText()));
        command.addAll(List.of(
                "QUARKUS_HTTP_HOST=127.0.0.1", "TIDEWATCH_HISTORY_ADDRESS=127.0.0.1", "QUARKUS_HTTP_PORT=" + port));
        command.addAll(List.of(
                Stores.program("chroot").toString(),
                "--userspec=" + config.path("User").asText(),
                root.toString()));
        config.path("Entrypoint").forEach(word -> command.add(word.asText()));
        return new Program(image.getParent(), "unshare", command.toArray(String[]::new));
    }

    @Test
    void theReleaseRunsUnderAPathWithASpaceAsAnotherUser() throws Exception {
        Path home = Files.createDirectories(outside.resolve("my tools"));
        Program.run(
                        "sh",
                        "-c",
                        "tar -xf \"$1\"/tidewatch-*.tar.gz -C \"$2\" --strip-components=1",
                        "sh",
                        System.getProperty("release.dir", "cli/target"),
                        home)
                .succeeded();
        assertThat(home.resolve("plugins"))
                .isDirectoryContaining("glob:**/tidewatch-flink-plugin.jar")
                .isDirectoryContaining("glob:**/tidewatch-jobmanager-plugin.jar");
        assertThat(Files.isSameFile(
                        home.resolve("services/poller-service/lib/main/org.jspecify.jspecify-1.0.0.jar"),
                        home.resolve("cli/lib/jspecify-1.0.0.jar")))
                .as("a jar is stored once")
                .isTrue();
        ApiClient api = new ApiClient(SandboxPorts.free());
        List<String> asNobody = List.of(
                "--reuid=65534",
                "--regid=65534",
                "--clear-groups",
                home.resolve("bin/tidewatch").toString());
        try (Hook hook = new Hook();
                FlinkCluster flink = new FlinkCluster(FlinkVersion.V2_3, Stores.HOME, outside.resolve("flink"))) {
            Stores.start(flink);
            Program up = new Program(
                    outside,
                    "setpriv",
                    Stream.concat(
                                    asNobody.stream(),
                                    Stream.of(
                                            "up",
                                            "--flink",
                                            flink.url(),
                                            "--webhook",
                                            hook.url(),
                                            "--data",
                                            "my data",
                                            "--port",
                                            "" + api.port(),
                                            "--history-port",
                                            "" + SandboxPorts.free()))
                            .toArray(String[]::new));
            try {
                Wait.until(() -> assertThat(outside.resolve("setpriv.log"))
                        .content(UTF_8)
                        .contains("poller-service"));
                Wait.until(() -> assertThat(outside.resolve("setpriv.log"))
                        .content(UTF_8)
                        .contains("Tidewatch is ready"));
                assertThat(Command.using(home))
                        .hasSizeGreaterThan(4)
                        .allMatch(process ->
                                !process.info().commandLine().orElse("").contains(Stores.HOME.toString()));
                failAJob(flink, api, hook);
                assertThat(Program.run(
                                        "setpriv",
                                        Stream.concat(
                                                        asNobody.stream(),
                                                        Stream.of("restore-point", "orders", "--url", api.url()))
                                                .toArray())
                                .succeeded())
                        .contains("/chk-");
            } finally {
                up.stop();
            }
            assertThat(Command.using(home)).isEmpty();
        }
    }
}
