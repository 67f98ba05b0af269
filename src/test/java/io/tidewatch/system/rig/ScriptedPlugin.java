package io.tidewatch.system.rig;

import io.tidewatch.events.Json;
import io.tidewatch.stack.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Sends the JobManager plugin's signals for each cluster of a {@link ScriptedFleet}, as docs/plugin.md describes them. */
public final class ScriptedPlugin {
    private static final int HEARTBEAT_MS = 5_000;

    private final HttpClient client;
    private final int pollerPort;
    private volatile boolean stopped;
    private final Map<String, String> clusterByJob = new HashMap<>();

    ScriptedPlugin(Vertx vertx, List<ScriptedFleet.Member> clusters, int pollerPort) {
        this.client =
                vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(100).setMaxWaitQueueSize(clusters.size()));
        this.pollerPort = pollerPort;
        Random random = new Random(1);
        for (ScriptedFleet.Member cluster : clusters) {
            cluster.jobs.forEach(job -> clusterByJob.put(job.id, cluster.id));
            vertx.setPeriodic(
                    1 + random.nextInt(HEARTBEAT_MS),
                    HEARTBEAT_MS,
                    timer -> send(
                            cluster.id,
                            Map.of(
                                    "snapshots",
                                    cluster.jobs.stream()
                                            .flatMap(job -> job.newSnapshot().stream())
                                            .toList())));
        }
    }

    public void signalEnd(ScriptedJob failed) {
        send(
                clusterByJob.get(failed.id),
                Map.of(
                        "jobId",
                        failed.id,
                        "state",
                        "FAILED",
                        "endedAt",
                        failed.now().toEpochMilli()));
    }

    public void stop() {
        stopped = true;
    }

    private void send(String source, Map<String, Object> signal) {
        if (stopped) {
            return;
        }
        client.request(HttpMethod.POST, pollerPort, Ports.LOOPBACK, "/plugin/" + source)
                .compose(request -> request.putHeader("Authorization", "Bearer " + JobManagerPlugin.TOKEN)
                        .send(Json.write(signal)));
    }
}
