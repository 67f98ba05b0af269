package io.tidewatch.plugin.jobmanager;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.executiongraph.JobStatusProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The gauges of one job, which still tell how it ended when Flink removes them. No plugin interface of Flink 1.20 gives a job's
 * state or the time of its checkpoint, so those are read from the gauges' private fields.
 */
final class JobGauges {
    private static final Logger LOG = LoggerFactory.getLogger(JobGauges.class);

    private final String jobId;
    private final Map<String, Gauge<?>> gauges = new HashMap<>();
    private long signalledSnapshot = -1;
    private boolean warned;

    JobGauges(String jobId) {
        this.jobId = jobId;
    }

    void add(String name, Metric metric) {
        if (metric instanceof Gauge) {
            gauges.put(name, (Gauge<?>) metric);
        }
    }

    /** Without a state, the signal only makes the poller look. */
    Signal end() {
        Signal signal = Signal.about(jobId);
        try {
            addState(signal);
            lastSnapshot().ifPresent(snapshot -> addSnapshot(signal, snapshot));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            LOG.warn("Cannot tell Tidewatch how job {} ended in this version of Flink: {}", jobId, e.toString());
        }
        return signal;
    }

    /** Its last checkpoint or savepoint, unless the call before returned the same. */
    Optional<Signal> newSnapshot() {
        try {
            Optional<CompletedCheckpointStats> last =
                    lastSnapshot().filter(found -> found.getCheckpointId() != signalledSnapshot);
            last.ifPresent(found -> signalledSnapshot = found.getCheckpointId());
            return last.map(found -> addSnapshot(Signal.about(jobId), found));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            if (!warned) {
                LOG.warn(
                        "Cannot tell Tidewatch the checkpoints of job {} in this version of Flink: {}",
                        jobId,
                        e.toString());
            }
            warned = true;
            return Optional.empty();
        }
    }

    private void addState(Signal signal) throws ReflectiveOperationException {
        Gauge<?> uptime = gauges.get("uptime");
        if (uptime == null) {
            return;
        }
        JobStatusProvider job = (JobStatusProvider) requireNonNull(field(uptime, "jobStatusProvider"));
        JobStatus state = job.getState();
        if (state.isGloballyTerminalState()) {
            signal.with("endedAt", job.getStatusTimestamp(state))
                    .with("failingAt", job.getStatusTimestamp(JobStatus.FAILING))
                    .with("state", state.name());
        }
    }

    private Optional<CompletedCheckpointStats> lastSnapshot() throws ReflectiveOperationException {
        Gauge<?> id = gauges.get("lastCompletedCheckpointId");
        Object tracker = id == null ? null : field(id, "this$0");
        return Optional.ofNullable(
                tracker == null ? null : (CompletedCheckpointStats) field(tracker, "latestCompletedCheckpoint"));
    }

    private static Signal addSnapshot(Signal signal, CompletedCheckpointStats snapshot) {
        return signal.with("snapshotId", snapshot.getCheckpointId())
                .with("snapshotPath", String.valueOf(snapshot.getExternalPath()))
                .with("snapshotAt", snapshot.getLatestAckTimestamp())
                .with("snapshotBytes", snapshot.getStateSize())
                .with("snapshotDurationMs", snapshot.getEndToEndDuration());
    }

    private static @Nullable Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
