package io.tidewatch.system.containers;

import static io.tidewatch.system.containers.FlinkInPods.HIGH_AVAILABILITY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.JobManagerPlugin;
import io.tidewatch.system.rig.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The chart with two replicas on a real kubelet, watching real Flink with and without the real operator. */
@Tag("containers")
@Execution(ExecutionMode.CONCURRENT)
class PodsIT {
    /** Longer than job-lost and cluster-unreachable wait. */
    private static final Duration QUIET = Duration.ofSeconds(75);

    private static final Release TIDEWATCH = new Release("tidewatch");

    private static Hook hook;
    private static Path state;
    private static Map<String, String> withPlugin;

    private final List<FlinkInPods> jobs = new ArrayList<>();

    @BeforeAll
    static void install() throws IOException {
        Lab.directory();
        hook = new Hook();
        state = Lab.sharedDirectory(Stores.directory("pods"), "state");
        Files.copy(Lab.checkout("sandbox/job/target/job.jar"), state.resolve("job.jar"));
        withPlugin =
                JobManagerPlugin.install(state, "http://tidewatch-poller.tidewatch:8080", "k8s", HIGH_AVAILABILITY);
        Lab.apply("""
                apiVersion: v1
                kind: List
                items: [
                  { apiVersion: v1, kind: Namespace, metadata: { name: native } },
                  { apiVersion: v1, kind: ServiceAccount, metadata: { namespace: native, name: flink } },
                  { apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: { namespace: native, name: flink },
                    subjects: [{ kind: ServiceAccount, namespace: native, name: flink }],
                    roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit } } ]
                """);
        TIDEWATCH.install(Release.CHART, """
                trial: { enabled: true, storage: "" }
                extraVolumes: [{ name: state, hostPath: { path: %s } }]
                extraVolumeMounts: [{ name: state, mountPath: /state, readOnly: true }]
                settings:
                  access: { anonymous: operator }
                  metrics-interval: 10s
                  restore-points: { filesystems: ["file:/state"] }
                  sources:
                    k8s: { type: kubernetes, namespaces: [flink], logs: true, plugin: { token: %s } }
                    # So seldom that a job ends between two polls.
                    native: { type: kubernetes, namespaces: [native], poll-interval: 20s }
                  alerts:
                    receivers: { ops: { type: webhook, url: "%s" } }
                """.formatted(state, JobManagerPlugin.TOKEN, Lab.fromAPod(hook.url())));
    }

    @AfterEach
    void deleteTheJobs() {
        jobs.forEach(FlinkInPods::delete);
    }

    @AfterAll
    static void uninstall() throws IOException {
        Files.write(
                state.resolveSibling("messages.jsonl"),
                hook.requests().stream()
                        .map(message -> message.body().toString())
                        .toList());
        TIDEWATCH.uninstall();
        hook.close();
    }

    private FlinkInPods deploy(String name, Map<String, String> settings) throws IOException {
        FlinkInPods job = new FlinkInPods("flink", name, state);
        jobs.add(job);
        job.deploy(settings);
        awaitCheckpoint(job, Instant.now());
        return job;
    }

    private FlinkInPods submit(String name) throws IOException {
        FlinkInPods job = new FlinkInPods("native", name, state);
        jobs.add(job);
        job.submit();
        awaitCheckpoint(job, Instant.now());
        return job;
    }

    private static JsonNode newestRun(FlinkInPods job) throws IOException {
        List<JsonNode> runs = TIDEWATCH.list("runs?job=" + job.name());
        assertThat(runs).isNotEmpty();
        return runs.get(0);
    }

    private static void awaitCheckpoint(FlinkInPods job, Instant after) {
        Lab.await(() -> assertThat(Instant.parse(
                        newestRun(job).at("/lastCheckpoint/completedAt").asText(Instant.EPOCH.toString())))
                .isAfter(after));
    }

    private static JsonNode awaitPage(FlinkInPods job, String rule) {
        Lab.await(() -> assertThat(hook.about(job.name())).isNotEmpty());
        assertThat(hook.told(job.name())).containsExactly(rule + " firing");
        return hook.about(job.name()).get(0).alert();
    }

    /** Nothing else comes about the job or its cluster, however long a rule waits. */
    private static void assertToldOnly(FlinkInPods job, String... told) throws InterruptedException {
        Thread.sleep(QUIET.toMillis());
        assertThat(hook.withoutUpdates())
                .filteredOn(message -> message.alert().path("summary").asText().contains("/" + job.name()))
                .extracting(Hook.Request::what)
                .containsExactly(told);
    }

    @Test
    void aFailureHasItsCauseAndAVerifiedPathAndADeletionEndsIt() throws Exception {
        FlinkInPods job = deploy("failing", Map.of());
        Lab.await(() -> assertThat(
                        TIDEWATCH.list("alerts?rule=no-high-availability").toString())
                .contains("k8s/flink/failing"));
        job.fail("Connection refused");

        JsonNode page = awaitPage(job, "job-failed");
        assertThat(page.path("cause").asText()).endsWith("Connection refused");
        // On a busy machine the check can be late, and then comes as an update.
        Lab.await(() -> assertThat(hook.withUpdatesAbout(job.name()))
                .last()
                .matches(message ->
                        message.alert().at("/restorePoint/status").asText().equals("verified")));
        job.delete();
        assertToldOnly(job, "job-failed firing", "job-failed resolved");
    }

    @Test
    void aTaskManagerThatIsOomKilledIsOnePageAboutMemory() throws Exception {
        FlinkInPods job = deploy("greedy", Map.of());
        // Each is smaller than the JVM, which the kernel therefore kills.
        Lab.kubectl(
                "exec --namespace=flink " + job.podOf("taskmanager") + " -- bash -c",
                "for i in $(seq 14); do (head -c 80M /dev/zero; sleep 60) | tail & done &>/dev/null </dev/null");

        assertThat(awaitPage(job, "job-failed").at("/diagnosis/category").asText())
                .isEqualTo("memory");
        assertToldOnly(job, "job-failed firing");
    }

    @Test
    void aDrainAnUpgradeAndADeletionPageNobody() throws Exception {
        FlinkInPods job = deploy("routine", HIGH_AVAILABILITY);
        Lab.kubectl("drain node --pod-selector=app=routine --force");
        Lab.kubectl("uncordon node");
        awaitCheckpoint(job, Instant.now());

        String before = job.podOf("jobmanager");
        Map<String, String> changed = new HashMap<>(HIGH_AVAILABILITY);
        changed.put("execution.checkpointing.interval", "4 s");
        job.deploy(changed);
        Lab.await(() -> assertThat(job.podOf("jobmanager")).isNotEqualTo(before));
        awaitCheckpoint(job, Instant.now());
        job.delete();
        assertToldOnly(job);
    }

    @Test
    void withHighAvailabilityADeletedJobManagerPagesNobodyAndThePluginGoesOn() throws Exception {
        FlinkInPods job = deploy("available", withPlugin);
        Lab.kubectl("delete pod --namespace=flink", job.podOf("jobmanager"));
        awaitCheckpoint(job, Instant.now());
        assertToldOnly(job);

        assertThat(TIDEWATCH.list("runs?job=available")).hasSize(1);
        assertThat(TIDEWATCH.list("clusters?plugin=working").toString()).contains("k8s/flink/available");
        assertThat(TIDEWATCH.list("alerts?rule=no-high-availability").toString())
                .doesNotContain("k8s/flink/available");
    }

    @Test
    void withoutItADeletedJobManagerIsAPageBeforeTheCheckpointIsOverwritten() throws Exception {
        FlinkInPods job = deploy("rewound", Map.of());
        Lab.await(() -> assertThat(
                        newestRun(job).at("/lastCheckpoint/checkpointId").asInt())
                .isGreaterThan(7));
        Lab.kubectl("delete pod --namespace=flink", job.podOf("jobmanager"));

        JsonNode page = awaitPage(job, "started-without-state");
        // The old run may have completed one more checkpoint, which only a check of storage finds.
        Lab.await(() -> assertThat(Path.of(
                        TIDEWATCH
                                .get("alerts/" + page.path("id").asText())
                                .at("/restorePoint/path")
                                .asText()
                                .replace("file:/state", state.toString()),
                        "_metadata"))
                .exists());
        assertThat(page.path("severity").asText()).isEqualTo("critical");
        assertThat(page.path("cause").asText()).contains("about to overwrite");
        assertThat(page.at("/restorePoint/status").asText()).isEqualTo("unverified");
        awaitCheckpoint(job, Instant.now());
        assertThat(TIDEWATCH.get("restore-point?job=rewound").path("reason").asText())
                .contains("was rewound");
    }

    @Test
    void threeEvictionsAreOnePageThatNamesThem() throws Exception {
        FlinkInPods job = deploy("evicted", HIGH_AVAILABILITY);
        for (int eviction = 0; eviction < 3; eviction++) {
            job.evict(job.podOf("jobmanager"));
            awaitCheckpoint(job, Instant.now().plusSeconds(5));
        }

        Lab.await(() -> assertThat(hook.about(job.name())).isNotEmpty());
        Hook.Request page = hook.about(job.name()).get(0);
        assertThat(page.what()).isEqualTo("restart-loop firing");
        assertThat(page.alert().path("cause").asText()).contains("Evicted");
        assertToldOnly(job, page.what());
    }

    @Test
    void aNativeApplicationThatFailsBetweenTwoPollsIsAPage() throws Exception {
        FlinkInPods job = submit("crashed");
        job.fail("Connection refused");

        Lab.await(() -> assertThat(hook.about(job.name())).isNotEmpty());
        assertThat(hook.about(job.name()).get(0).alert().path("severity").asText())
                .isEqualTo("critical");
    }

    @Test
    void aSparkDriverIsFoundAndItsFailureIsAPageWithItsCauseAndItsDeletionIsNone() throws Exception {
        SparkInPods failing = new SparkInPods("flink", "clicks", state);
        SparkInPods deleted = new SparkInPods("flink", "views", state);
        for (SparkInPods job : List.of(failing, deleted)) {
            job.submit();
        }
        for (String name : List.of("clicks", "views")) {
            Lab.await(() ->
                    assertThat(TIDEWATCH.list("runs?job=" + name)).anyMatch(run -> run.hasNonNull("lastCheckpoint")));
        }

        deleted.delete();
        failing.fail("Connection refused");

        Lab.await(() -> assertThat(hook.withUpdatesAbout("clicks")).last().satisfies(message -> {
            assertThat(message.alert().path("diagnosis").toString()).contains("Connection refused");
            assertThat(message.alert().at("/restorePoint/status").asText()).isEqualTo("verified");
            assertThat(message.alert().at("/labels/team").asText()).isEqualTo("web");
        }));
        Thread.sleep(QUIET.toMillis());
        assertThat(hook.told("clicks")).containsExactly("job-failed firing");
        assertThat(hook.told("views")).isEmpty();
        assertThat(TIDEWATCH.list("runs?job=views").get(0).path("state").asText())
                .isEqualTo("CANCELED");
    }

    @Test
    void helmTestRunsTheDoctor() {
        assertThat(Lab.run("helm", "test", "tidewatch", "--namespace=tidewatch", "--logs"))
                .contains("ok    Kafka", "ok    PostgreSQL", "ok    source k8s");
    }
}
