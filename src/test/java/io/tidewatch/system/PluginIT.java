package io.tidewatch.system;

import static io.tidewatch.system.rig.JobManagerPlugin.TOKEN;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Json;
import io.tidewatch.sandbox.FlinkApplication;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Http;
import io.tidewatch.system.rig.JobManagerPlugin;
import io.tidewatch.system.rig.LoadBalancer;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The JobManager plugin in real Flink, and the poller's route for it. */
@Tag("slow")
@Tag("ci")
class PluginIT {
    private static final ApiClient POLLER = new ApiClient(SandboxPorts.free());
    private static final String CAUSE = "Größe \"überschritten\" 💥";

    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = new Rig("plugin");
        Stores.start(rig.notification, rig.archive, rig.service("poller-service", POLLER.port()));
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    /** After its first poll, only a signal makes the poller look. */
    private static void watchWithoutPolling(String source, String url) {
        rig.source(source, url).set("sources." + source + ".poll-interval", "1h");
        setToken(source);
    }

    private static void setToken(String source) {
        rig.set("sources." + source + ".plugin.token", TOKEN);
        Wait.until(() -> assertThat(post(POLLER, source, TOKEN, "[]")).isEqualTo(400));
    }

    private static int post(ApiClient poller, String source, String token, String body) {
        return poller.post("/plugin/" + source, body, "Authorization", "Bearer " + token)
                .statusCode();
    }

    private static String pluginOf(String cluster) {
        return rig.api.get("clusters?q=%s", cluster).at("/items/0/plugin").asText();
    }

    private static void assertPagedWithTheLastCheckpoint(FlinkJob job, Path flink) throws IOException {
        rig.hook.await(job.id(), "job-failed firing");
        JsonNode alert = rig.hook.about(job.id()).get(0).alert();
        assertThat(alert.path("cause").asText()).endsWith(CAUSE);
        assertThat(alert.at("/restorePoint/status").asText()).isEqualTo("verified");
        try (Stream<Path> checkpoints = Files.list(flink.resolve("checkpoints").resolve(job.id()))) {
            Path last = checkpoints
                    .filter(directory -> Files.exists(directory.resolve("_metadata")))
                    .max(Comparator.comparing(directory -> directory.toFile().lastModified()))
                    .orElseThrow();
            assertThat(alert.at("/restorePoint/path").asText()).endsWith(job.id() + "/" + last.getFileName());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSessionsJobsAreFollowedBySignalsAlone(FlinkVersion version) throws IOException {
        String source = "session-" + version.name();
        Path directory = rig.directory.resolve(source);
        Map<String, String> settings = JobManagerPlugin.install(directory, POLLER.url(), source, Map.of());
        try (FlinkCluster flink = new FlinkCluster(version, Stores.HOME, directory, settings, Map.of())) {
            Stores.start(flink);
            watchWithoutPolling(source, flink.url());
            FlinkJob failing = flink.submit(JobPlan.named("failing"));
            FlinkJob cancelled = flink.submit(JobPlan.named("cancelled"));
            failing.awaitCheckpoint();
            cancelled.awaitCheckpoint();

            cancelled.cancel();
            rig.api.awaitState(cancelled.id(), "CANCELED");
            failing.fail(CAUSE);

            assertPagedWithTheLastCheckpoint(failing, directory);
            assertThat(rig.hook.told(cancelled.id())).isEmpty();
            assertThat(pluginOf(source)).isEqualTo("working");
            assertThat(flink.rest().get("/jobmanager/config").toString()).doesNotContain(TOKEN);
            assertThat(Files.readString(directory.resolve("JobManager.log"))).doesNotContain(TOKEN);
            assertThat(Files.readString(directory.resolve("TaskManager.log"))).doesNotContain("Tidewatch");
            assertThat(rig.logs()).doesNotContain(TOKEN);
        }
    }

    @ParameterizedTest
    @EnumSource
    void checkpointsComeWithTheHeartbeats(FlinkVersion version) throws IOException {
        String source = "checkpoints-" + version.name();
        Path directory = rig.directory.resolve(source);
        Map<String, String> settings =
                JobManagerPlugin.install(directory, POLLER.url(), source, Map.of("web.checkpoints.history", "1000"));
        try (FlinkCluster flink = new FlinkCluster(version, Stores.HOME, directory, settings, Map.of())) {
            Stores.start(flink);
            FlinkJob job = flink.submit(JobPlan.named(source));
            try (LoadBalancer route = new LoadBalancer(flink.url())) {
                rig.source(source, route.url());
                setToken(source);
                Wait.until(() -> assertThat(checkpointsOf(job)).hasSizeGreaterThan(3));
                int known = checkpointsOf(job).size();
                long asked = route.requests("/checkpoints");

                Wait.until(() -> assertThat(checkpointsOf(job)).hasSizeGreaterThan(known + 3));
                assertThat(route.requests("/checkpoints") - asked).isLessThan(2);
            }
            String path = rig.api
                    .awaitRun(job.id(), run -> true)
                    .at("/lastCheckpoint/path")
                    .asText();
            List<String> stored = checkpointsOf(job);
            Wait.until(() -> assertThat(flink.rest()
                            .get("/jobs/" + job.id() + "/checkpoints")
                            .path("history")
                            .valueStream()
                            .map(entry -> Stream.of("id", "latest_ack_timestamp", "state_size", "end_to_end_duration")
                                    .map(field -> entry.path(field).asText())
                                    .collect(joining(" "))))
                    .containsAll(stored));
            assertThat(flink.rest()
                            .get("/jobs/" + job.id() + "/checkpoints")
                            .path("history")
                            .findValuesAsText("external_path"))
                    .contains(path);
            rig.unset("sources." + source);
        }
    }

    private static List<String> checkpointsOf(FlinkJob job) {
        return rig.sql("""
                SELECT concat_ws(' ', checkpoint_id, CAST(extract(epoch FROM completed_at) * 1000 AS bigint), bytes, duration_ms)
                FROM notification.snapshot JOIN notification.run ON run.id = snapshot.run WHERE engine_job_id = '%s'
                """.formatted(job.id()));
    }

    /** The poller cannot reach the JobManager from before the failure on, so all that it learns is from the plugin. */
    @ParameterizedTest
    @CsvSource({"V1_20, Default", "V1_20, Adaptive", "V2_3, Default", "V2_3, Adaptive"})
    void anApplicationWithoutArchivesIsPagedWithItsCause(FlinkVersion version, String scheduler) throws IOException {
        String source = "application-" + version.name() + scheduler;
        Path directory = rig.directory.resolve(source);
        Map<String, String> settings = JobManagerPlugin.install(
                directory,
                POLLER.url(),
                source,
                Map.of("jobmanager.scheduler", scheduler, "jobmanager.archive.fs.dir", ""));
        JobPlan plan = JobPlan.named(source).restarting().with("restart-strategy.fixed-delay.attempts", "1");
        try (FlinkApplication flink = new FlinkApplication(version, Stores.HOME, directory, plan, settings)) {
            Stores.start(flink);
            FlinkJob job = flink.awaitJob();
            try (LoadBalancer route = new LoadBalancer(flink.url())) {
                rig.source(source, route.url());
                setToken(source);
                job.awaitCheckpoint();
                job.fail("A failure that the job survives");
                rig.api.awaitRun(
                        job.id(),
                        run -> run.path("restarts").asInt() == 1
                                && run.path("state").asText().equals("RUNNING"));
                Wait.until(() -> assertThat(pluginOf(source)).isEqualTo("working"));
            }
            job.awaitCheckpoint();
            job.fail(CAUSE);

            assertPagedWithTheLastCheckpoint(job, directory);
            JsonNode run = rig.api.awaitState(job.id(), "FAILED");
            assertThat(Path.of(run.at("/lastSnapshot/path").asText().substring("file:".length()), "_metadata"))
                    .exists();
            Wait.until(() -> assertThat(flink.isAlive()).isFalse());
        }
    }

    @Test
    void aPollerThatHangsKeepsNoJobManagerFromWorkingOrExiting() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        int port = SandboxPorts.free();
        HttpServer hanging = Http.serve(port, null, exchange -> calls.incrementAndGet());
        Path directory = rig.directory.resolve("unheard");
        Map<String, String> settings =
                JobManagerPlugin.install(directory, "http://127.0.0.1:" + port, "unheard", Map.of());
        JobPlan plan = JobPlan.named("unheard").restarting();
        try (FlinkApplication flink = new FlinkApplication(FlinkVersion.V2_3, Stores.HOME, directory, plan, settings)) {
            Stores.start(flink);
            rig.source("unheard", flink.url());
            FlinkJob job = flink.awaitJob();
            job.awaitCheckpoint();
            job.fail(CAUSE);
            rig.api.awaitRun(job.id(), run -> run.path("restarts").asInt() == 1);
            job.awaitCheckpoint();

            assertThat(calls).hasPositiveValue();
            assertThat(pluginOf("unheard")).isEqualTo("quiet");
            assertThat(rig.api.request("/clusters?q=unheard").body()).contains("plugin quiet");
            Command doctor = Command.run("doctor", "--url", rig.api.url(), "--data", directory.toString());
            assertThat(doctor.out()).contains("FAULT", "no signal arrives from the JobManager plugin of", "unheard");
            Wait.until(() -> assertThat(Files.readAllLines(directory.resolve("JobManager.log")))
                    .filteredOn(line -> line.contains("Cannot signal Tidewatch"))
                    .as("one line from the enricher, and one from the reporter")
                    .hasSize(2));

            job.cancel();
            Wait.until(() -> assertThat(flink.isAlive()).isFalse());
        } finally {
            hanging.stop(0);
        }
    }

    @Test
    void theRouteRefusesWhatItCannotTrust() {
        try (ScriptedCluster cluster = new ScriptedCluster()) {
            ScriptedJob job = cluster.submit("trusted");
            rig.source("tokenless", cluster.url()).source("guarded", cluster.url());
            setToken("guarded");

            assertThat(post(POLLER, "guarded", TOKEN, "{}")).isEqualTo(204);
            assertThat(post(POLLER, "tokenless", TOKEN, "{}")).isEqualTo(404);
            assertThat(post(POLLER, "unknown", TOKEN, "{}")).isEqualTo(404);
            assertThat(post(POLLER, "guarded", TOKEN + "x", "{}")).isEqualTo(401);
            assertThat(POLLER.post("/plugin/guarded", "{}").statusCode()).isEqualTo(401);
            assertThat(post(POLLER, "guarded", TOKEN, "")).isEqualTo(400);
            assertThat(post(POLLER, "guarded", TOKEN, "{\"jobId\": 1}")).isEqualTo(400);
            assertThat(post(POLLER, "guarded", TOKEN, " ".repeat(140_000) + "{}"))
                    .isEqualTo(413);

            rig.api.awaitState(job.id, "RUNNING");
            String lie = Json.write(Map.of(
                    "jobId", job.id, "state", "FAILED", "endedAt", job.now().toEpochMilli()));
            assertThat(post(POLLER, "guarded", TOKEN, lie)).isEqualTo(204);
            rig.settle();
            assertThat(rig.hook.told(job.id)).as("Flink lists it as running").isEmpty();
            rig.unset("sources.tokenless").unset("sources.guarded");
        }
    }

    @Test
    void aSignalReachesThePollerThatHasTheCluster() {
        ApiClient second = new ApiClient(SandboxPorts.free());
        try (ScriptedCluster cluster = new ScriptedCluster();
                JavaProcess replica = rig.service("poller-service", second.port())) {
            Stores.start(replica);
            List<ScriptedJob> jobs = List.of(cluster.submit("first"), cluster.submit("second"));
            String owners = "SELECT count(DISTINCT taken_at) > 1 FROM notification.shard WHERE number >= 0";
            Wait.until(() -> assertThat(rig.sql(owners)).containsExactly("t"));
            watchWithoutPolling("shared", cluster.url());
            rig.api.awaitState("second", "RUNNING");
            Wait.until(() -> assertThat(post(second, "shared", TOKEN, "[]")).isEqualTo(400));

            for (int i = 0; i < jobs.size(); i++) {
                ScriptedJob job = jobs.get(i);
                job.fail("Boom");
                assertThat(post(List.of(POLLER, second).get(i), "shared", TOKEN, Json.write(Map.of("jobId", job.id))))
                        .isEqualTo(204);
                rig.hook.await(job.id, "job-failed firing");
            }
            assertThat(rig.topics.read(EventType.PLUGIN_SIGNALLED))
                    .filteredOn(record -> record.key().equals("shared"))
                    .hasSize(1);
        }
    }
}
