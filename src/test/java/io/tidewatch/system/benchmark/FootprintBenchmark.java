package io.tidewatch.system.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.stack.Ports;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code up} with one cluster and one job. {@code -Dearlier=FILE.tar.gz} is a release to measure in the same run. */
class FootprintBenchmark {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void oneCluster() throws Exception {
        String earlier = System.getProperty("earlier");
        if (earlier != null) {
            measure("The earlier release", new Up(Path.of(earlier)));
        }
        measure("This build", Up.ofThisBuild());
    }

    private static void measure(String who, Up up) throws Exception {
        try (up;
                ScriptedCluster cluster = new ScriptedCluster();
                Hook hook = new Hook()) {
            System.out.printf("%s: %s unpacked%n", who, up.megabytesUnpacked());
            String[] flags = {"--flink", cluster.url(), "--webhook", hook.url()};
            cluster.submit("first");
            System.out.printf("  first start, until the run is listed: %d ms%n", millisUntilListed(up, "first", flags));
            up.awaitReady();
            Instant stopping = Instant.now();
            up.close();
            System.out.printf(
                    "  first stop: %d ms%n",
                    Duration.between(stopping, Instant.now()).toMillis());

            cluster.forgetJobs();
            ScriptedJob job = cluster.add(job(up, "second"));
            Instant restAt = Instant.now().plus(MINUTE);
            System.out.printf(
                    "  second start, until the new run is listed: %d ms%n", millisUntilListed(up, "second", flags));
            Thread.sleep(Duration.between(Instant.now(), restAt).toMillis());
            measureAtRest(up.processes());

            for (ScriptedJob failing : List.of(job, cluster.add(job(up, "third")), cluster.add(job(up, "fourth")))) {
                Thread.sleep(5_000);
                Instant failedAt = failing.failWithItsCheckpointOnDisk("Boom");
                hook.await(failing.id, "job-failed firing");
                System.out.printf(
                        "  failure to webhook: %d ms%n",
                        Duration.between(failedAt, hook.about(failing.id).get(0).arrivedAt())
                                .toMillis());
            }
        }
    }

    private static ScriptedJob job(Up up, String name) {
        return new ScriptedJob(name)
                .checkpointingTo("file:" + up.directory.resolve("checkpoints"))
                .checkpointingOn()
                .reading();
    }

    private static long millisUntilListed(Up up, String job, String[] flags) throws IOException {
        Instant start = Instant.now();
        up.start(flags);
        Wait.until(() -> assertThat(Ports.accepts(up.api.port())
                        && up.api.request("/api/v1/runs?job=" + job).body().contains("RUNNING"))
                .isTrue());
        return Duration.between(start, Instant.now()).toMillis();
    }

    private static void measureAtRest(List<ProcessHandle> processes) throws InterruptedException {
        double before = Processes.cpuSeconds(processes.stream());
        Thread.sleep(MINUTE.toMillis());
        List<ProcessHandle> alive =
                processes.stream().filter(ProcessHandle::isAlive).toList();
        System.out.printf(
                "  in the second minute: %.3f cores, RSS %d MB, PSS %d MB%n",
                (Processes.cpuSeconds(alive.stream()) - before) / MINUTE.toSeconds(),
                alive.stream()
                        .mapToLong(process -> Processes.megabytes(process.pid(), "Rss"))
                        .sum(),
                alive.stream()
                        .mapToLong(process -> Processes.megabytes(process.pid(), "Pss"))
                        .sum());
    }
}
