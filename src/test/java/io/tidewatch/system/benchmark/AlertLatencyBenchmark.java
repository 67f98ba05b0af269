package io.tidewatch.system.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The time from a job's failure to its webhook, with the default settings. */
class AlertLatencyBenchmark {
    private static final int FAILURES = 100;

    @ParameterizedTest
    @EnumSource
    void realFlink(FlinkVersion version) throws InterruptedException {
        try (Rig rig = Rig.forABenchmark("latency").set("alerts.storm.after", "1000");
                FlinkCluster flink = new FlinkCluster(version, Stores.HOME, rig.directory.resolve("flink"))) {
            Stores.start(flink);
            rig.source("flink", flink.url()).start();
            report(version.toString(), rig, failJobs(rig, flink));
        }
    }

    /** Returns the end time that Flink records, by job id. Jobs run ten at a time, and checkpoint every 5 s. */
    static Map<String, Instant> failJobs(Rig rig, FlinkCluster flink) throws InterruptedException {
        Random random = new Random(1);
        Map<String, Instant> failedAt = new HashMap<>();
        while (failedAt.size() < FAILURES) {
            List<FlinkJob> jobs = IntStream.range(failedAt.size(), failedAt.size() + 10)
                    .mapToObj(n -> flink.submit(JobPlan.named("job-" + n).checkpointEvery(Duration.ofSeconds(5))))
                    .toList();
            jobs.forEach(job -> rig.api.awaitRun(job.id(), run -> run.hasNonNull("lastSnapshot")));
            for (FlinkJob job : jobs) {
                Thread.sleep(random.nextInt(1_000));
                job.fail("Boom");
            }
            jobs.forEach(job -> failedAt.put(
                    job.id(),
                    Instant.ofEpochMilli(
                            job.awaitState("FAILED").path("end-time").asLong())));
        }
        return failedAt;
    }

    static void report(String what, Rig rig, Map<String, Instant> failedAt) {
        Figures figures = Figures.of(failedAt.entrySet().stream().map(failure -> {
            Hook.Request request = Wait.forOne(() -> rig.hook.about(failure.getKey()));
            assertThat(request.alert().path("cause").asText()).endsWith("Boom");
            assertThat(request.alert().at("/restorePoint/status").asText()).isEqualTo("verified");
            return Duration.between(failure.getValue(), request.arrivedAt());
        }));
        System.out.printf("Failure to webhook, %s, %s%n", what, figures);
    }
}
