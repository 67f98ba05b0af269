package io.tidewatch.plugin.jobmanager;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.executiongraph.JobStatusProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gauges of one job, which still tell how it ended when Flink removes them. */
final class JobGauges {
    private static final Logger LOG = LoggerFactory.getLogger(JobGauges.class);

    private final String jobId;
    private final Map<String, Gauge<?>> gauges = new HashMap<>();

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
            addValue(signal, "snapshotId", "lastCompletedCheckpointId");
            addValue(signal, "snapshotPath", "lastCheckpointExternalPath");
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            LOG.warn("Cannot tell Tidewatch how job {} ended in this version of Flink: {}", jobId, e.toString());
        }
        return signal;
    }

    /** No plugin interface of Flink 1.20 gives a job's final state. The gauge of its uptime has it in a private field. */
    private void addState(Signal signal) throws ReflectiveOperationException {
        Gauge<?> uptime = gauges.get("uptime");
        if (uptime == null) {
            return;
        }
        Field field = uptime.getClass().getDeclaredField("jobStatusProvider");
        field.setAccessible(true);
        JobStatusProvider job = (JobStatusProvider) field.get(uptime);
        JobStatus state = job.getState();
        if (state.isGloballyTerminalState()) {
            signal.with("endedAt", job.getStatusTimestamp(state))
                    .with("failingAt", job.getStatusTimestamp(JobStatus.FAILING))
                    .with("state", state.name());
        }
    }

    private void addValue(Signal signal, String field, String name) {
        Gauge<?> gauge = gauges.get(name);
        Object value = gauge == null ? null : gauge.getValue();
        if (value != null) {
            signal.with(field, value);
        }
    }
}
