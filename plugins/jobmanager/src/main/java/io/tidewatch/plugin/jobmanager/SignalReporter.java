package io.tidewatch.plugin.jobmanager;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends heartbeats with the new checkpoints, and signals when a job starts or ends. It reports no metrics: in Flink 1.20, the coming and going of a
 * job's metrics is the only sign of its start and end that a plugin gets. It does nothing in a TaskManager or a standby.
 */
final class SignalReporter implements MetricReporter {
    private static final Logger LOG = LoggerFactory.getLogger(SignalReporter.class);

    private static final int HEARTBEAT_SECONDS = 5;

    /** Keeps a heartbeat within the size that the poller takes. */
    private static final int MAX_SNAPSHOTS = 200;

    /** Only the leading JobManager has it. */
    private static final String LEADER_METRIC = "numRunningJobs";

    private final String url;
    private final String token;
    private final Map<String, JobGauges> jobs = new HashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(SignalSender::daemon);
    private @Nullable SignalSender sender;
    private @Nullable Future<?> heartbeats;

    SignalReporter(String url, String token) {
        this.url = url;
        this.token = token;
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public synchronized void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        String jobId = jobId(group);
        if (jobId == null) {
            if (name.equals(LEADER_METRIC)) {
                startHeartbeats();
            }
        } else if (sender != null) {
            if (!jobs.containsKey(jobId)) {
                sender.send(Signal.about(jobId));
            }
            jobs.computeIfAbsent(jobId, JobGauges::new).add(name, metric);
        }
    }

    @Override
    public synchronized void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        String jobId = jobId(group);
        if (jobId == null) {
            if (name.equals(LEADER_METRIC)) {
                stopHeartbeats();
            }
        } else if (sender != null && jobs.containsKey(jobId)) {
            sender.send(jobs.remove(jobId).end());
        }
    }

    /** Null unless the metric is the job's own. Those of its operators come and go while it runs. */
    private static @Nullable String jobId(MetricGroup group) {
        Map<String, String> variables = group.getAllVariables();
        return variables.containsKey("<task_id>") ? null : variables.get("<job_id>");
    }

    private void startHeartbeats() {
        String cluster = System.getProperty(SignalEnricherFactory.CLUSTER_PROPERTY);
        if (cluster == null) {
            // With heartbeats but no failures, Tidewatch would poll seldom and learn of failures late.
            LOG.warn(
                    "The Tidewatch plugin is off: jobmanager.failure-enrichers must name {}, and the url and token must be set",
                    SignalEnricher.class.getName());
            return;
        }
        if (sender == null) {
            sender = new SignalSender(url, token, cluster);
        }
        stopHeartbeats();
        heartbeats = timer.scheduleWithFixedDelay(this::sendHeartbeat, 0, HEARTBEAT_SECONDS, SECONDS);
    }

    /** A snapshot that is left out or lost here is found by polling. */
    private synchronized void sendHeartbeat() {
        List<Signal> snapshots = new ArrayList<>();
        for (JobGauges job : jobs.values()) {
            if (snapshots.size() < MAX_SNAPSHOTS) {
                job.newSnapshot().ifPresent(snapshots::add);
            }
        }
        requireNonNull(sender).sendHeartbeat(Signal.heartbeat(snapshots));
    }

    private void stopHeartbeats() {
        if (heartbeats != null) {
            heartbeats.cancel(false);
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        if (sender != null) {
            sender.close();
        }
    }
}
