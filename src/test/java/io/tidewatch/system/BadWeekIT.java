package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.sandbox.FlinkApplication;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.ZooKeeper;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.LoadBalancer;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The faults of an on-call week, on each real Flink, with the default thresholds. What Flink mends pages nobody, and
 * what it cannot mend pages once. Each test has its own clusters, and {@code -Dflink=V1_20} picks one version.
 */
@Tag("slow")
@ParameterizedClass
@MethodSource("versions")
class BadWeekIT {
    /** The distance between two jobs' first counts, and more than any of them counts here. */
    private static final long COUNT_RANGE = 1_000_000;

    /** One more than a restart loop takes, so that a second page would show. */
    private static final int REPEATS = 4;

    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    private Rig rig;
    /** Two JobManagers behind a load balancer, with the default scheduler, which restarts region by region. */
    private FlinkCluster highlyAvailable;

    /** With the adaptive scheduler. Its jobs write their checkpoints side by side in one directory. */
    private FlinkCluster adaptive;

    private long lastFirstCount;

    @Parameter
    FlinkVersion version;

    private final List<Job> jobs = new ArrayList<>();

    private record Job(JobPlan plan, long firstCount, FlinkJob run) {}

    static Stream<FlinkVersion> versions() {
        String only = System.getProperty("flink");
        return only == null ? Stream.of(FlinkVersion.values()) : Stream.of(FlinkVersion.valueOf(only));
    }

    @BeforeEach
    void start() {
        rig = closedAtTheEnd(new Rig("week"));
        ZooKeeper zooKeeper = closedAtTheEnd(new ZooKeeper(version, Stores.HOME, rig.directory.resolve("zookeeper")));
        Stores.start(zooKeeper);

        Map<String, String> settings = new HashMap<>(zooKeeper.flinkSettings());
        settings.put("web.upload.dir", rig.directory.resolve("jars").toString());
        // Two refused heartbeats show a killed TaskManager, after several checkpoints have failed. The timeout
        // keeps its default, so that a slow machine loses none.
        settings.put("heartbeat.interval", "3 s");
        // A path in a message about a live job must still be there when the test restores it.
        settings.put("execution.checkpointing.num-retained", "1000");
        highlyAvailable =
                closedAtTheEnd(new FlinkCluster(version, Stores.HOME, rig.directory.resolve("ha"), settings, Map.of()));
        adaptive = closedAtTheEnd(new FlinkCluster(
                version,
                Stores.HOME,
                rig.directory.resolve("adaptive"),
                Map.of(
                        "jobmanager.scheduler", "adaptive",
                        "jobmanager.adaptive-scheduler.scaling-interval.min", "0 s",
                        // Flink 1.20 ignores this in a job's own settings.
                        "execution.checkpointing.create-subdir", "false"),
                Map.of()));
        Stores.start(highlyAvailable, adaptive);
        LoadBalancer balancer =
                closedAtTheEnd(new LoadBalancer(highlyAvailable.url(), highlyAvailable.startStandbyJobManager()));

        watch("ha", balancer.url(), highlyAvailable);
        watch("adaptive", adaptive.url(), adaptive);
        rig.start();
    }

    private void watch(String source, String url, FlinkCluster cluster) {
        rig.source(source, url)
                .set("archives.dirs." + source + ".uri", cluster.archives())
                .set("archives.dirs." + source + ".source", source);
    }

    private <T extends AutoCloseable> T closedAtTheEnd(T server) {
        started.push(server);
        return server;
    }

    @AfterEach
    void stop() throws Exception {
        Files.write(
                rig.directory.resolve("messages.jsonl"),
                rig.hook.requests().stream()
                        .map(message -> message.body().toString())
                        .toList());
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }

    @Test
    void faultsThatFlinkMendsPageNobody() {
        Job forward =
                run(highlyAvailable, JobPlan.named("forward").forwardOnly(4).restarting());
        Job keyed = run(highlyAvailable, JobPlan.named("keyed").restarting());
        Job rescaled = run(
                adaptive,
                JobPlan.named("rescaled")
                        .restarting()
                        .with("execution.checkpointing.dir", "file:" + rig.directory.resolve("rescaled")));
        awaitHealthy(forward, keyed, rescaled);

        highlyAvailable.replaceTaskManager();
        awaitHealthy(forward, keyed);

        for (int parallelism : List.of(2, 3, 2, 1)) {
            rescaled.run().rescale(parallelism);
        }
        awaitHealthy(rescaled);

        highlyAvailable.restartJobManager();
        awaitHealthy(forward, keyed);

        String savepoint = keyed.run().savepoint(true);
        keyed.run().awaitState("FINISHED");
        Job redeployed = run(highlyAvailable, keyed.plan().restoredFrom(savepoint));
        assertThat(redeployed.run().awaitFirstCount())
                .isStrictlyBetween(keyed.firstCount(), keyed.firstCount() + COUNT_RANGE);
        awaitHealthy(forward, redeployed, rescaled);

        assertThat(rig.hook.requests()).extracting(BadWeekIT::describe).isEmpty();
        // A run that is wrongly lost, or a second one that is wrongly live, would page only later.
        Wait.until(() -> assertThat(rig.api.list("runs"))
                .extracting(run ->
                        run.path("name").asText() + " " + run.path("state").asText())
                .containsExactlyInAnyOrder("forward RUNNING", "keyed FINISHED", "keyed RUNNING", "rescaled RUNNING"));
    }

    @Test
    void taskManagersThatAreLostAgainAndAgainPageOnceForEachJob() {
        Job forward = run(
                highlyAvailable, JobPlan.named("forward-loop").forwardOnly(4).restarting());
        Job keyed = run(highlyAvailable, JobPlan.named("keyed-loop").restarting());
        awaitHealthy(forward, keyed);

        for (int loss = 1; loss <= REPEATS; loss++) {
            highlyAvailable.replaceTaskManager();
            awaitCheckpoints(forward, keyed);
        }

        awaitPages("restart-loop forward-loop", "restart-loop keyed-loop");
        cancelAndAwaitResolved(forward, keyed);
        assertThat(restoreVerifiedPaths()).containsOnly(forward, keyed);
    }

    @Test
    void aJobManagerCrashLoopPagesOnce() {
        Job job = run(highlyAvailable, JobPlan.named("crash-loop").restarting());
        awaitHealthy(job);

        for (int crash = 1; crash <= REPEATS; crash++) {
            highlyAvailable.restartJobManager();
            awaitHealthy(job);
        }

        awaitPages("restart-loop crash-loop");
        cancelAndAwaitResolved(job);
        assertThat(restoreVerifiedPaths()).containsOnly(job);
    }

    @Test
    void aFailureBesideANeighbourPagesOnceAndNeverWithTheNeighboursCheckpoint() {
        // They have the same operators, so Flink would restore one from the other's checkpoint without a word.
        Job neighbour = run(adaptive, JobPlan.named("neighbour").checkpointEvery(Duration.ofMillis(250)));
        Job alone = run(highlyAvailable, JobPlan.named("alone"));
        // Far enough ahead that the two never write the same chk-N.
        neighbour.run().awaitCheckpoint(20);
        Job beside = run(adaptive, JobPlan.named("beside").checkpointEvery(Duration.ofSeconds(2)));
        awaitHealthy(neighbour, alone, beside);
        assertThat(rig.directory.resolve("adaptive/checkpoints")).isDirectoryContaining("glob:**/chk-*");

        Stream.of(beside, alone).forEach(job -> job.run().fail("Connection refused"));

        awaitPages("job-failed beside", "job-failed alone");
        // In a shared directory a doubt is a right answer too, if it is explained.
        Wait.until(() -> assertThat(restorePoints("beside"))
                .last()
                .matches(point -> isVerified(point) || point.hasNonNull("reason"), "is verified or has a reason"));
        Wait.until(() -> assertThat(restorePoints("alone")).last().matches(BadWeekIT::isVerified, "is verified"));
        assertThat(restoreVerifiedPaths()).contains(alone);
    }

    @Test
    void anApplicationWhoseMainThrowsPagesOnce() throws IOException {
        Path directory = rig.directory.resolve("application");
        JobPlan plan = JobPlan.named("never submitted").with("sandbox.main-throws", "true");
        try (FlinkApplication application = new FlinkApplication(version, Stores.HOME, directory, plan, Map.of())) {
            application.start();
            rig.stop();
            rig.source("application", application.url()).set("alerts.rules.source-unreachable.after", "15s");
            application.awaitReady();
            rig.start();
            rig.settle();

            Files.createFile(directory.resolve("throw"));

            Wait.until(() -> assertThat(application.isAlive()).isFalse());
            assertThat(directory.resolve("JobManager.log")).content().contains("The table orders does not exist");
            awaitPages("source-unreachable application");
            assertThat(pages().get(0).alert().path("severity").asText()).isEqualTo("warning");
        }
    }

    private Job run(FlinkCluster cluster, JobPlan plan) {
        lastFirstCount += COUNT_RANGE;
        Job job = new Job(plan, lastFirstCount, cluster.submit(plan.countingFrom(lastFirstCount)));
        jobs.add(job);
        return job;
    }

    private static void awaitCheckpoints(Job... jobs) {
        Stream.of(jobs).parallel().forEach(job -> job.run().awaitCheckpoint());
    }

    /** Each has taken a new checkpoint, and Tidewatch has judged all that it saw until then. */
    private void awaitHealthy(Job... jobs) {
        awaitCheckpoints(jobs);
        rig.settle();
    }

    /** The message that resolves an alert has a restore point too. */
    private void cancelAndAwaitResolved(Job... jobs) {
        Stream.of(jobs).forEach(job -> job.run().cancel());
        for (Job job : jobs) {
            Wait.until(() -> assertThat(rig.hook.told(job.plan().name())).endsWith("restart-loop resolved"));
        }
    }

    private List<Hook.Request> pages() {
        return rig.hook.requests().stream()
                .filter(message -> message.what().endsWith(" firing")
                        && !message.alert().path("update").asBoolean())
                .toList();
    }

    /** Each is a rule and a job's name, or a cluster's where there is no job. No other page may come. */
    private void awaitPages(String... expected) {
        Wait.until(
                () -> assertThat(pages()).extracting(BadWeekIT::ruleAndSubject).contains(expected));
        rig.settle();
        assertThat(pages())
                .as(() -> rig.hook.requests().stream()
                        .map(BadWeekIT::describe)
                        .toList()
                        .toString())
                .extracting(BadWeekIT::ruleAndSubject)
                .containsExactlyInAnyOrder(expected);
    }

    private static String ruleAndSubject(Hook.Request message) {
        JsonNode job = message.alert().path("job");
        return message.alert().path("rule").asText() + " "
                + job.path("name").asText(job.path("cluster").asText());
    }

    private static String describe(Hook.Request message) {
        return message.what() + ": " + message.alert().path("summary").asText();
    }

    private List<JsonNode> restorePoints(String job) {
        return rig.hook.withUpdatesAbout(job).stream()
                .map(message -> message.alert().path("restorePoint"))
                .toList();
    }

    private static boolean isVerified(JsonNode restorePoint) {
        return restorePoint.path("status").asText().equals("verified");
    }

    /** Restores each verified path of each message about this test's jobs, and returns the jobs that had one. */
    private List<Job> restoreVerifiedPaths() {
        List<Job> restored = new ArrayList<>();
        for (Job job : List.copyOf(jobs)) {
            List<String> paths = restorePoints(job.plan().name()).stream()
                    .filter(BadWeekIT::isVerified)
                    .map(point -> point.path("path").asText())
                    .distinct()
                    .toList();
            for (String path : paths) {
                assertThat(countIn(path, job))
                        .as("the count of %s in %s", job.plan().name(), path)
                        .isStrictlyBetween(job.firstCount(), job.firstCount() + COUNT_RANGE);
                restored.add(job);
            }
        }
        return restored;
    }

    /** The copy has its own first count, so only the restored state can give it the job's count. */
    private long countIn(String path, Job job) {
        JobPlan copy = JobPlan.named("copy of " + job.plan().name())
                .withoutCheckpoints()
                .restoredFrom(path);
        FlinkJob run = run(adaptive, job.plan().isForwardOnly() ? copy.forwardOnly(4) : copy)
                .run();
        Wait.until(() -> assertThat(!run.isLive() || run.hasCounted()).isTrue());
        assertThat(run.isLive()).as("Flink restores %s", path).isTrue();
        return run.awaitFirstCount();
    }
}
