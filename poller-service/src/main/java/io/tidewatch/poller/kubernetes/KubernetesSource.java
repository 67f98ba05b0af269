package io.tidewatch.poller.kubernetes;

import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.events.LogsRequested;
import io.tidewatch.http.Endpoint;
import io.tidewatch.http.WebClients;
import io.tidewatch.kubernetes.Kubernetes;
import io.tidewatch.kubernetes.PodLogs;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.source.ClusterConnection;
import io.tidewatch.poller.source.FailedWorker;
import io.tidewatch.poller.source.FixedConnection;
import io.tidewatch.poller.source.FlinkLogs;
import io.tidewatch.poller.source.FoundLogs;
import io.tidewatch.poller.source.Source;
import io.tidewatch.settings.SourceSettings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.client.WebClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/** The Flink clusters and Spark drivers of one Kubernetes cluster. A listing reads the cache that the watches keep up to date. */
public final class KubernetesSource implements Source {
    private static final Logger LOG = Logger.getLogger(KubernetesSource.class);

    private final String name;
    private final ClusterLister lister;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final SourceSettings settings;
    private final Duration pollInterval;
    private final Kubernetes kubernetes;
    private final WebClient client;
    private final EventLoop loop;

    public KubernetesSource(
            String name, SourceSettings settings, Duration defaultInterval, Vertx vertx, EventLoop loop) {
        this.name = name;
        this.kubernetes = new Kubernetes(name, settings);
        this.lister = new ClusterLister(
                namespace -> settings.namespaces()
                        .map(names -> names.stream().anyMatch(namespace::equals))
                        .orElse(true),
                kubernetes::endingOf);
        this.settings = settings;
        this.pollInterval = settings.pollInterval().orElse(defaultInterval);

        this.client = WebClients.create(vertx, settings.tls(), settings.timeout());
        this.loop = loop;
    }

    @Override
    public Future<List<ClusterDiscovered>> list(Map<String, ClusterDiscovered> known) {
        Instant now = loop.now();
        return loop.runBlocking(() -> {
            List<Cluster> present = kubernetes.clusters(
                    known.values().stream().collect(toMap(ClusterDiscovered::key, ClusterDiscovered::cluster)), now);
            kubernetes.warning().filter(warned::add).ifPresent(warning -> LOG.warnf("Source %s: %s", name, warning));
            return lister.list(present, known, now);
        });
    }

    @Override
    public Duration listInterval() {
        return settings.listInterval();
    }

    @Override
    public ClusterConnection connection(Cluster cluster) {
        return cluster.address().isEmpty()
                ? FixedConnection.none(
                        cluster.engine().equals(Cluster.SPARK) ? "its pod has not started" : "it has no Service")
                : new FixedConnection(new Endpoint(client, cluster.address(), Optional.empty())::get, pollInterval);
    }

    /** Flink's own routes stand in for a pod that hand-written manifests do not label as Flink does. */
    @Override
    public void fetchLogs(LogsRequested request, FoundLogs found) {
        Cluster cluster = request.cluster();
        PodLogs pods = kubernetes.logsOf(cluster);
        if (cluster.engine().equals(Cluster.SPARK)) {
            found.attempt(FoundLogs.DRIVER, () -> {
                if (!pods.ofDriver(log -> found.add(FoundLogs.DRIVER, log.name(), log.exited(), log.text()))) {
                    throw noPod();
                }
            });
            return;
        }
        Optional<FlinkLogs> flink = Optional.of(cluster.address())
                .filter(address -> !address.isEmpty())
                .map(address -> new FlinkLogs(new Endpoint(client, address, Optional.empty()), found));
        found.attempt(FoundLogs.JOB_MANAGER, () -> {
            if (!pods.ofJobManager(
                    request.crashed(), log -> found.add(FoundLogs.JOB_MANAGER, log.name(), log.exited(), log.text()))) {
                flink.orElseThrow(KubernetesSource::noPod).ofJobManager();
            }
        });
        FailedWorker.of(request)
                .ifPresent(worker -> found.attempt(worker.title(), () -> {
                    if (!pods.ofTaskManager(
                            worker.id(), log -> found.add(worker.title(), log.name(), false, log.text()))) {
                        flink.orElseThrow(KubernetesSource::noPod).of(worker);
                    }
                }));
    }

    private static IOException noPod() {
        return new IOException("it has no pod");
    }

    @Override
    public void close() {
        client.close();
        kubernetes.close();
    }
}
