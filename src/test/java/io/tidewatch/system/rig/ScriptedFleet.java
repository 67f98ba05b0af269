package io.tidewatch.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Many JobManagers of {@link ScriptedJob}s behind one port and one thread, each under a path of its own. */
public final class ScriptedFleet implements AutoCloseable {
    private static final Map<String, String> FIXED = Map.of(
            "/config", ScriptedJob.capture("a-healthy/config").toString(),
            "/jobmanager/config",
                    ScriptedJob.capture("a-healthy/jobmanager-config").toString(),
            "/jars", ScriptedJob.capture("jars/jars").toString());

    public enum Mood {
        WELL,
        HANGING,
        TRICKLING,
        /** It answers, and lists no job. */
        EMPTY
    }

    public final class Member {
        public final String id;
        public final List<ScriptedJob> jobs;
        public volatile Mood mood = Mood.WELL;
        public volatile Instant polledAt = Instant.EPOCH;

        Member(int number, int size, String checkpointRoot) {
            id = "c" + number;
            jobs = IntStream.range(0, size)
                    .mapToObj(job -> new ScriptedJob("job-" + number + "-" + job)
                            .checkpointingTo(checkpointRoot)
                            .checkpointingOn()
                            .reading())
                    .toList();
        }

        public String url() {
            return "http://127.0.0.1:" + port + "/" + id;
        }
    }

    public final List<Member> clusters;
    private final int port = SandboxPorts.free();
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Map<String, ScriptedJob> byId;
    private final AtomicLong requests = new AtomicLong();

    public ScriptedFleet(int clusterCount, int jobsEach, String checkpointRoot) {
        clusters = IntStream.range(0, clusterCount)
                .mapToObj(number -> new Member(number, jobsEach, checkpointRoot))
                .toList();
        byId = jobs().stream().collect(toMap(job -> job.id, job -> job));
        vertx.createHttpServer()
                .requestHandler(this::answer)
                .listen(port, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    public List<ScriptedJob> jobs() {
        return clusters.stream().flatMap(cluster -> cluster.jobs.stream()).toList();
    }

    public long requests() {
        return requests.get();
    }

    /** Each cluster is a source of its own. */
    public Rig watchedBy(Rig rig) {
        return rig.sources(clusters.stream().collect(toMap(cluster -> cluster.id, Member::url)));
    }

    /** Each cluster gets a {@link ScriptedPlugin}, which signals the poller at this port. */
    public ScriptedPlugin installPlugin(Rig rig, int pollerPort) {
        rig.set(clusters.stream()
                .collect(toMap(
                        cluster -> "sources." + cluster.id + ".plugin.token", cluster -> JobManagerPlugin.TOKEN)));
        return new ScriptedPlugin(vertx, clusters, pollerPort);
    }

    /** Where an exporter with no lag would be: one gauge for each job, which is 1 once it has failed. */
    public String exporter() {
        return "127.0.0.1:" + port;
    }

    private void answer(HttpServerRequest request) {
        String path = request.path();
        HttpServerResponse response = request.response();
        if (path.equals("/metrics")) {
            response.end(Buffer.buffer(exposition().getBytes(UTF_8)));
            return;
        }
        requests.incrementAndGet();
        int slash = path.indexOf('/', 1);
        Member cluster = clusters.get(Integer.parseInt(path.substring(2, slash)));
        String route = path.substring(slash);
        if (cluster.mood == Mood.TRICKLING) {
            response.setChunked(true);
            long timer = vertx.setPeriodic(300, unused -> response.write(" "));
            response.closeHandler(unused -> vertx.cancelTimer(timer));
        } else if (cluster.mood != Mood.HANGING && !route.startsWith("/jobs/") && !FIXED.containsKey(route)) {
            response.setStatusCode(404).end("{\"errors\":[\"Not found.\"]}");
        } else if (cluster.mood != Mood.HANGING) {
            response.end(Buffer.buffer(reply(cluster, route, request.query()).getBytes(UTF_8)));
        }
    }

    private String exposition() {
        StringBuilder text = new StringBuilder(byId.size() * 60);
        byId.values()
                .forEach(job ->
                        text.append("job_failed{id=\"").append(job.id).append(job.hasFailed() ? "\"} 1\n" : "\"} 0\n"));
        return text.toString();
    }

    private String reply(Member cluster, String route, String query) {
        if (route.equals("/jobs/overview")) {
            cluster.polledAt = Instant.now();
            return cluster.jobs.stream()
                    .filter(job -> cluster.mood != Mood.EMPTY)
                    .map(ScriptedJob::row)
                    .collect(joining(",", "{\"jobs\":[", "]}"));
        }
        return route.startsWith("/jobs/")
                ? byId.get(route.substring(6, 38)).detail(route.substring(38), query)
                : FIXED.get(route);
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
