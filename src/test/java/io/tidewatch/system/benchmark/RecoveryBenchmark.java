package io.tidewatch.system.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The time from a job's failure to a running successor, beside a bare REST submission of the same job. All times are Flink's. */
class RecoveryBenchmark {
    private static final int FAILURES = 20;

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void realFlink(FlinkVersion version) throws IOException, InterruptedException {
        try (Rig rig = Rig.forABenchmark("recovery");
                FlinkCluster flink = new FlinkCluster(version, Stores.HOME, rig.directory.resolve("flink"))) {
            Stores.start(flink);
            Path controls = Files.createDirectory(rig.directory.resolve("controls"));
            JobPlan plan = JobPlan.named("orders");
            rig.source("flink", flink.url())
                    .set("recovery.orders.match.job", "orders")
                    .set("recovery.orders.mode", "auto")
                    .set("recovery.orders.attempts", "100")
                    .set("recovery.orders.back-off", "1ms")
                    // Each failure then counts as a first one.
                    .set("recovery.orders.within", "3s")
                    .set("recovery.orders.restore-from", rig.directory.toString())
                    .set("recovery.orders.flink-jar.name", "job.jar")
                    .set("recovery.orders.flink-jar.args", plan.arguments(controls));
            Stores.start(rig.service("recovery-service", SandboxPorts.free()));
            rig.start();
            FlinkJob job = flink.submit(plan);
            List<Duration> recovered = new ArrayList<>();
            List<Duration> bare = new ArrayList<>();
            for (int failure = 1; failure <= FAILURES; failure++) {
                rig.api.awaitRun(job.id(), run -> run.hasNonNull("lastCheckpoint"));
                // After the readings that follow a start, and at any moment between two readings of its checkpoints.
                Thread.sleep(5_000 + random.nextInt(5_000));
                job.fail("Connection refused");
                long failedAt = job.awaitState("FAILED").path("end-time").asLong();
                String failed = job.id();
                JsonNode recovery = Wait.forOne(() -> rig.api.list("recoveries?job=%s", failed).stream()
                        .filter(each -> each.hasNonNull("newRunId"))
                        .toList());
                job = new FlinkJob(
                        RecoveryOrdered.newJobId(
                                UUID.fromString(recovery.path("id").asText())),
                        controls,
                        flink.rest());
                recovered.add(Duration.ofMillis(runningSince(job) - failedAt));

                long submittedAt = System.currentTimeMillis();
                FlinkJob peer = flink.submit(JobPlan.named("bare-" + failure)
                        .restoredFrom(recovery.path("path").asText()));
                bare.add(Duration.ofMillis(runningSince(peer) - submittedAt));
                peer.cancel();
            }
            Figures ours = Figures.of(recovered.stream());
            Figures flinks = Figures.of(bare.stream());
            System.out.printf(
                    "%s: failure to running successor, %s%n%s: bare submission, %s%nOur share at the median: %d ms%n",
                    version, ours, version, flinks, ours.percentile(50) - flinks.percentile(50));
        }
    }

    private static long runningSince(FlinkJob job) {
        return job.awaitState("RUNNING").path("last-modification").asLong();
    }
}
