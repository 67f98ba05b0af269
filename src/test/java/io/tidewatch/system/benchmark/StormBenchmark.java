package io.tidewatch.system.benchmark;

import static java.util.stream.Collectors.toMap;

import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.ScriptedFleet;
import io.tidewatch.system.rig.ScriptedJob;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Most of a fleet fails at once, as when a NameNode goes. Each job gets a message of its own. */
class StormBenchmark {
    private static final int FAILURES = 2_000;

    /** Sources that the storm spares. In each of its first seconds, one job of one of them fails. */
    private static final int BYSTANDERS = 5;

    @ParameterizedTest
    @MethodSource("io.tidewatch.system.benchmark.Company#homes")
    void twoThousandOfThreeThousand(Path home) throws InterruptedException {
        try (Company company = new Company(home, 300, 10)) {
            company.start();
            company.report("lone failures, %s", company.latency(company.fail(30)));
            List<ScriptedJob> running = new ArrayList<>(company.fleet.jobs());
            running.removeIf(ScriptedJob::hasFailed);
            List<ScriptedJob> bystanders = company.fleet.clusters.stream()
                    .limit(BYSTANDERS)
                    .map(cluster -> cluster.jobs.stream()
                            .filter(running::contains)
                            .findFirst()
                            .orElseThrow())
                    .toList();
            company.fleet.clusters.stream().limit(BYSTANDERS).forEach(cluster -> running.removeAll(cluster.jobs));
            Collections.shuffle(running, new Random(1));
            List<ScriptedJob> victims = running.subList(0, FAILURES);
            victims.forEach(job -> job.stopCheckpointing().writeCheckpoint());

            Hook hook = company.rig.hook;
            int callsBefore = hook.calls();
            Map<String, Double> cpuBefore = company.cpuSeconds();
            Map<String, Instant> failedAt = new HashMap<>();
            victims.forEach(job -> failedAt.put(job.id, job.fail("Boom")));
            Instant start = Collections.min(failedAt.values());
            company.report(
                    "%d jobs failed within %d ms",
                    FAILURES,
                    Duration.between(start, Collections.max(failedAt.values())).toMillis());

            Map<String, Instant> lone = new HashMap<>();
            for (ScriptedJob job : bystanders) {
                Thread.sleep(1_000);
                lone.put(job.id, job.failWithItsCheckpointOnDisk("Boom"));
            }

            Awaitility.await().atMost(Duration.ofMinutes(5)).until(() -> hook.calls() >= callsBefore + FAILURES);
            company.cpuSeconds()
                    .forEach((name, seconds) ->
                            company.report("CPU seconds, %s: %.1f", name, seconds - cpuBefore.get(name)));
            Awaitility.await()
                    .atMost(Duration.ofMinutes(5))
                    .pollDelay(Duration.ofSeconds(1))
                    .until(() -> arrivals(hook, failedAt, start, StormBenchmark::isComplete)
                                    .sorted()
                                    .size()
                            == FAILURES);
            company.report("lone failures of other sources meanwhile, %s", company.latency(lone));
            Figures first = arrivals(hook, failedAt, start, request -> true);
            company.report("the first message after %d ms", first.sorted().get(0));
            company.report("each job's first message, %s", first);
            company.report(
                    "with its cause and a verified path, %s",
                    arrivals(hook, failedAt, start, StormBenchmark::isComplete));
            company.report(
                    "first messages that lacked one of them: %d",
                    arrivals(hook, failedAt, start, request -> !request.isUpdate() && !isComplete(request))
                            .sorted()
                            .size());
        }
    }

    /** As when the JobManagers of 200 session clusters start again without high availability. */
    @ParameterizedTest
    @MethodSource("io.tidewatch.system.benchmark.Company#homes")
    void twentyThousandLostJobs(Path home) throws InterruptedException {
        try (Company company = new Company(home, 220, 100)) {
            company.start();
            Instant start = Instant.now();
            company.fleet.clusters.stream().limit(200).forEach(cluster -> cluster.mood = ScriptedFleet.Mood.EMPTY);
            Map<String, Instant> lone = new HashMap<>();
            failOneAtATimeUntil(company, lone, "SELECT count(*) = 20000 FROM notification.run WHERE state = 'LOST'");
            company.report(
                    "all are known to be lost after %d s",
                    Duration.between(start, Instant.now()).toSeconds());
            failOneAtATimeUntil(
                    company,
                    lone,
                    "SELECT count(*) = 200 FROM notification.alert JOIN notification.audience ON audience.alert = id WHERE rule = 'job-lost' AND reached");
            company.report(
                    "each cluster's job-lost has arrived after %d s",
                    Duration.between(start, Instant.now()).toSeconds());
            company.report("lone failures of other sources meanwhile, %s", company.latency(lone));
        }
    }

    /** As at the first start in a company whose jobs retain no checkpoints. */
    @ParameterizedTest
    @MethodSource("io.tidewatch.system.benchmark.Company#homes")
    void tenThousandAdviceAlerts(Path home) throws InterruptedException {
        try (Company company = new Company(home, 1_030, 10)) {
            company.fleet.clusters.stream()
                    .limit(1_000)
                    .flatMap(cluster -> cluster.jobs.stream())
                    .forEach(ScriptedJob::notRetainingCheckpoints);
            company.startUntilAllJobsAreKnown();
            Map<String, Instant> lone = new HashMap<>();

            failOneAtATimeUntil(
                    company, lone, "SELECT count(*) = 10000 FROM notification.alert WHERE rule = 'no-restore-point'");

            company.report(
                    "from the first advice to the last: %s",
                    company.rig.sql(
                            "SELECT max(started_at) - min(started_at) FROM notification.alert WHERE rule = 'no-restore-point'"));
            company.report("lone failures of other sources meanwhile, %s", company.latency(lone));
        }
    }

    private static void failOneAtATimeUntil(Company company, Map<String, Instant> failedAt, String condition)
            throws InterruptedException {
        while (!company.rig.sql(condition).equals(List.of("t"))) {
            failedAt.putAll(company.fail(1, Duration.ofSeconds(1)));
        }
    }

    private static boolean isComplete(Hook.Request request) {
        return request.alert().path("cause").asText().endsWith("Boom")
                && request.alert().at("/restorePoint/status").asText().equals("verified");
    }

    /** For each job, the time from the start of the storm to the first such message. */
    private static Figures arrivals(
            Hook hook, Map<String, Instant> failedAt, Instant start, Predicate<Hook.Request> wanted) {
        Map<String, Instant> byJob = hook.requests().stream()
                .filter(request -> request.what().equals("job-failed firing") && wanted.test(request))
                .collect(toMap(
                        request -> request.alert().at("/job/jobId").asText(),
                        Hook.Request::arrivedAt,
                        (first, later) -> first));
        byJob.keySet().retainAll(failedAt.keySet());
        return Figures.of(byJob.values().stream().map(arrival -> Duration.between(start, arrival)));
    }
}
