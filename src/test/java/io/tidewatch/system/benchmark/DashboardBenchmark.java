package io.tidewatch.system.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.stack.Ports;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Wait;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pages and lists over a long history, and what subscribers cost the alerts. */
class DashboardBenchmark {
    private static final int SUBSCRIBERS = 200;
    private static final int REQUESTS = 60;
    private static final int TEAMS = 50;
    private static final int REPORTS = 5;
    private static final int FAILURES = 100;
    private static final String WEEK = "/api/v1/report?since=7d";

    /** 99 earlier runs of each job, of which a tenth failed and had an alert. */
    private static final String HISTORY = """
            SET search_path = notification;
            INSERT INTO run (id, job, cluster, engine_job_id, name, state, progress, restarts, started_at, reported_start, ended_at,
                cause, snapshots, provisional, first_seen_at, last_seen_at, ran, owes_alert, vitals, our_start, our_end)
            SELECT gen_random_uuid(), job, cluster, md5(name || age), name, CASE (age + hashtext(name) % 10 + 10) % 10 WHEN 0 THEN 'FAILED' ELSE 'CANCELED' END, 0, 0,
                start, start, start + interval '23 hours',
              CASE (age + hashtext(name) % 10 + 10) % 10 WHEN 0 THEN (SELECT cause FROM run WHERE cause IS NOT NULL LIMIT 1) END, snapshots, false, start, start, true, false, vitals,
              start, start + interval '23 hours'
            FROM generate_series(99, 1, -1) age, run, LATERAL (SELECT started_at - age * interval '1 day' AS start) moved;
            INSERT INTO alert (id, rule, severity, cluster, subject, summary, runs, started_at, resolved_at, labels)
            SELECT gen_random_uuid(), 'job-failed', 'CRITICAL', cluster, id, 'Job ' || name || ' failed', ARRAY[id], ended_at, ended_at,
              '{"source": "", "jobs": [], "user": "", "queue": "", "tags": []}'
            FROM run WHERE state = 'FAILED' AND ended_at < now() - interval '30 minutes';
            UPDATE source SET watched_since = now() - interval '100 days'
            """;

    @Test
    void aMillionRuns() throws Exception {
        try (Company company = new Company(1_000, 10)) {
            Rig rig = company.rig;
            for (int team = 0; team < TEAMS; team++) {
                rig.set("jobs.t" + team + ".match.job", "job-\\d?%02d-.*".formatted(team))
                        .set("jobs.t" + team + ".labels.team", "t" + team);
            }
            company.start().awaitSteadyFlow();
            company.latency(company.fail(50));
            rig.sql(HISTORY);
            // As in a table that grew over months. A vacuum leaves out pages while an older transaction is open.
            Wait.until(() -> {
                rig.sql("VACUUM ANALYZE");
                assertThat(rig.sql("SELECT relallvisible > relpages * 0.9 FROM pg_class WHERE relname = 'run'"))
                        .containsExactly("t");
            });
            rig.sql("CHECKPOINT");
            company.report("%s runs", rig.sql("SELECT count(*) FROM notification.run"));
            List<String> paths = paths(rig.api);
            // As on a server that people have been using.
            paths.forEach(path -> times(rig.api, path, REQUESTS));
            company.report("the first report, %s", times(rig.api, WEEK, 1));
            measure(company, paths, "while polling");
            company.report("failure to webhook with no subscriber, %s", company.latency(company.fail(FAILURES)));
            withSubscribers(
                    company,
                    "a tenth to all events, the rest to alerts or a source",
                    number -> number % 10 == 0 ? "" : number % 2 == 0 ? "?type=alert" : "?source=c" + number);
            withSubscribers(company, "each to all events", number -> "");
            company.services.get("poller").close();
            measure(company, paths, "with the poller stopped");
            company.report("a report over all runs, %s", times(rig.api, "/api/v1/report?since=100d", 1));
        }
    }

    private static void measure(Company company, List<String> paths, String when) {
        paths.forEach(path -> company.report("GET %s %s, %s", path, when, times(company.rig.api, path, REQUESTS)));
        for (String path : List.of(WEEK, "/report?since=7d", WEEK + "&label=team=t7", "/unrouted")) {
            company.report("GET %s %s, %s", path, when, times(company.rig.api, path, REPORTS));
        }
    }

    private static void withSubscribers(Company company, String which, IntFunction<String> query)
            throws InterruptedException {
        Rig rig = company.rig;
        AtomicLong bytes = new AtomicLong();
        Instant start = Instant.now();
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        var client = vertx.createNetClient();
        for (int number = 0; number < SUBSCRIBERS; number++) {
            String request = "GET /api/v1/events" + query.apply(number) + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
            client.connect(rig.api.port(), Ports.LOOPBACK)
                    .onSuccess(socket -> socket.handler(part -> bytes.addAndGet(part.length()))
                            .write(request));
        }
        Wait.until(
                () -> assertThat(rig.api.metric("tidewatch_stream_subscribers")).isEqualTo(SUBSCRIBERS));
        company.report(
                "failure to webhook with %d subscribers, %s, %s",
                SUBSCRIBERS, which, company.latency(company.fail(FAILURES)));
        company.report(
                "they got %d MB a second",
                bytes.get() / 1_000 / Duration.between(start, Instant.now()).toMillis());
        assertThat(rig.api.metric("tidewatch_stream_subscribers")).isEqualTo(SUBSCRIBERS);
        vertx.close();
        Wait.until(
                () -> assertThat(rig.api.metric("tidewatch_stream_subscribers")).isZero());
    }

    private static List<String> paths(ApiClient api) {
        String run = api.list("runs?state=failed").get(0).path("id").asText();
        String alert = api.list("alerts?rule=job-failed").get(0).path("id").asText();
        return List.of(
                "/",
                "/runs/" + run,
                "/alerts/" + alert,
                "/?q=job-77",
                "/?state=failed",
                "/?show=running",
                "/?label=team=t7",
                "/alerts?state=all&label=team=t7",
                "/api/v1/runs?label=team=t7",
                "/alerts",
                "/alerts?state=resolved",
                "/clusters",
                "/tokens",
                "/api/v1/jobs",
                "/api/v1/jobs?state=failed",
                "/api/v1/runs",
                "/api/v1/runs?state=failed",
                "/api/v1/runs?state=lost",
                "/api/v1/runs?job=job-7-7",
                "/api/v1/runs?cluster=c7",
                "/api/v1/alerts",
                "/api/v1/alerts?state=firing",
                "/api/v1/alerts?rule=job-lost",
                "/api/v1/clusters",
                "/api/v1/deliveries",
                "/api/v1/silences");
    }

    private static Figures times(ApiClient api, String path, int requests) {
        return Figures.of(Stream.generate(() -> {
                    long start = System.nanoTime();
                    assertThat(api.request(path).statusCode()).as(path).isEqualTo(200);
                    return Duration.ofNanos(System.nanoTime() - start);
                })
                .limit(requests));
    }
}
