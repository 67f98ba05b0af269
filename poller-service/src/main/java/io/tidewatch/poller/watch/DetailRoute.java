package io.tidewatch.poller.watch;

import io.tidewatch.flink.RestartMetric;

/** The routes under {@code /jobs/<id>} that are read when a job changes. */
public enum DetailRoute {
    FAILURES("/exceptions"),
    CHECKPOINTS("/checkpoints"),
    CHECKPOINT_SETTINGS("/checkpoints/config"),
    CONFIG("/config"),
    PLAN("/plan"),
    RESTARTS("/metrics?get=" + String.join(",", RestartMetric.NAMES));

    private final String route;

    DetailRoute(String route) {
        this.route = route;
    }

    public String path(String jobId) {
        return "/jobs/" + jobId + route;
    }
}
