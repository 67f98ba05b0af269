package io.tidewatch.system.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.ScriptedFleet;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One Tidewatch for a whole company. {@code -Dminutes} is how long its memory is watched. */
class FleetBenchmark {
    private static final int FAILURES = 200;
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void tenThousandJobs() throws Exception {
        try (Company company = new Company(1_000, 10)) {
            company.start().awaitSteadyFlow().measure(MINUTE);

            besideUsualPrometheus(company);
            List<ScriptedFleet.Member> tenth = company.fleet.clusters.subList(0, 100);
            tenth.forEach(cluster -> cluster.mood = ScriptedFleet.Mood.HANGING);
            company.report("failure to webhook while a tenth hang, %s", company.latency(company.fail(FAILURES)));
            tenth.forEach(cluster -> cluster.mood = ScriptedFleet.Mood.WELL);

            takeOver(company);
        }
    }

    /** Both are started anew each time, and these are their first alerts. */
    @RepeatedTest(3)
    void coldStartBesideTunedPrometheus() throws Exception {
        try (Company company = new Company(1_000, 10).start();
                PrometheusPeer tuned = new PrometheusPeer(company.fleet.exporter(), "1s", "0s")) {
            Map<String, Instant> failedAt = company.fail(FAILURES);
            company.report("failure to webhook, %s", company.latency(failedAt));
            company.report("the same, tuned Prometheus, %s", tuned.latency(failedAt));
            var first = Collections.min(failedAt.entrySet(), Map.Entry.comparingByValue());
            company.report("the first failure alone, %s", company.latency(Map.ofEntries(first)));
        }
    }

    private static void besideUsualPrometheus(Company company) throws Exception {
        try (PrometheusPeer usual = new PrometheusPeer(company.fleet.exporter(), "15s", "30s")) {
            company.report("failure to webhook, usual Prometheus, %s", usual.latency(company.fail(FAILURES / 10)));
        }
    }

    private static void takeOver(Company company) throws InterruptedException {
        ApiClient second = new ApiClient(SandboxPorts.free());
        JavaProcess victim = company.rig.service("poller-service", second.port());
        Stores.start(victim);
        Wait.until(() -> assertThat(second.metric("tidewatch_poller_clusters")).isGreaterThan(300));
        Thread.sleep(20_000);
        double taken = second.metric("tidewatch_poller_clusters");
        Instant killedAt = Instant.now();
        victim.kill();
        // What it had sent may still be answered.
        Instant gone = Instant.now().plusSeconds(1);
        while (company.fleet.clusters.stream().anyMatch(cluster -> cluster.polledAt.isBefore(gone))) {
            Thread.sleep(20);
        }
        company.report(
                "all %.0f clusters of a killed poller are polled again after %d ms",
                taken, Duration.between(killedAt, Instant.now()).toMillis());
    }

    /** A real fleet has advice open on most jobs. That should cost nothing. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tenThousandJobsWithAdvice(boolean advice) throws InterruptedException {
        try (Company company = new Company(1_000, 10)) {
            if (advice) {
                company.fleet.jobs().forEach(ScriptedJob::notRetainingCheckpoints);
            }
            company.start().awaitSteadyFlow();
            String open =
                    "SELECT count(*) FROM notification.alert WHERE rule = 'no-restore-point' AND resolved_at IS NULL";
            Wait.until(() -> assertThat(company.rig.sql(open)).containsExactly(advice ? "10000" : "0"));
            Wait.until(() -> assertThat(company.rig.sql("SELECT id FROM notification.delivery WHERE state = 'PENDING'"))
                    .isEmpty());
            company.measure(MINUTE);
            company.report(
                    "flow readings, and bytes for each: %s",
                    company.rig.sql(
                            "SELECT count(*) || ', ' || pg_total_relation_size('notification.flow') / count(*) FROM notification.flow"));
        }
    }

    /** One job fails each second, and somebody opens the fleet page every five. {@code -Djobs} sets another size. */
    @Test
    void aHundredThousandJobsWithThePlugin() throws InterruptedException {
        ScheduledExecutorService visitor = Executors.newSingleThreadScheduledExecutor();
        try (Company company = new Company(1_000, Integer.getInteger("jobs", 100_000) / 1_000)) {
            company.withPlugin().start();
            Thread.sleep(MINUTE.multipliedBy(2).toMillis());
            List<Duration> pages = new CopyOnWriteArrayList<>();
            Future<?> visits =
                    visitor.scheduleAtFixedRate(() -> pages.add(timeOfTheFleetPage(company)), 0, 5, TimeUnit.SECONDS);
            Map<String, Instant> failedAt = new HashMap<>();
            company.measure(
                    () -> failedAt.putAll(company.fail(60 * Integer.getInteger("minutes", 10), Duration.ofSeconds(1))));
            assertThat(visits).isNotDone();
            company.report("the fleet page, %s", Figures.of(pages.stream()));
            company.report("failure to webhook, %s", company.latency(failedAt));
            company.report(
                    "alerts by rule: %s",
                    company.rig.sql("SELECT rule || ' ' || count(*) FROM notification.alert GROUP BY rule"));
        } finally {
            visitor.shutdownNow();
        }
    }

    private static Duration timeOfTheFleetPage(Company company) {
        Instant start = Instant.now();
        assertThat(company.rig.api.request("/").statusCode()).isEqualTo(200);
        return Duration.between(start, Instant.now());
    }

    /** With the plugin, so that no failure waits for a poll. */
    @ParameterizedTest
    @MethodSource("io.tidewatch.system.benchmark.Company#homes")
    void theFirstAlert(Path home) throws InterruptedException {
        try (Company company = new Company(home, 110, 10)) {
            company.withPlugin().start();
            company.report("the first failure, %s", company.latency(company.fail(1)));
            company.report("the second, %s", company.latency(company.fail(1)));
            company.latency(company.fail(1_000, Duration.ofMillis(25)));
            company.report("after a thousand, %s", company.latency(company.fail(20, Duration.ofMillis(500))));
        }
    }

    @Test
    void aThousandJobs() throws InterruptedException {
        try (Company company = new Company(100, 10)) {
            company.start().awaitSteadyFlow().measure(MINUTE);
        }
    }

    @Test
    void oneJobToACluster() throws InterruptedException {
        try (Company company = new Company(600, 1)) {
            company.report("failure to webhook, %s", company.start().latency(company.fail(FAILURES)));
        }
    }

    @Test
    void memoryOverTime() throws InterruptedException {
        try (Company company = new Company(1_000, 10)) {
            company.start().reportMemory();
            for (int minute = 0; minute < Integer.getInteger("minutes", 30); minute += 5) {
                company.fail(10);
                Thread.sleep(MINUTE.multipliedBy(5).toMillis());
                company.reportMemory();
            }
        }
    }
}
