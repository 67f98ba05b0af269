package io.tidewatch.events;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Kubernetes says of a cluster.
 *
 * @param createdAt tells it from an earlier one of the same name
 * @param trouble why its JobManager cannot start
 * @param blueGreen the name of the FlinkBlueGreenDeployment whose blue or green half it is
 * @param crashes null until a pod of its JobManager has been seen
 * @param rolledBack the operator runs the last stable spec, because the newest did not start
 * @param unsubmitted its FlinkSessionJobs that should run, and that the operator has not submitted
 * @param operated the operator manages it
 * @param labels of its FlinkDeployment, its Service and the pods of its JobManager
 * @param driverPod null unless it is a Spark application. {@code name} is then the application's, which its later pods have too.
 */
public record Deployment(
        String namespace,
        String name,
        Instant createdAt,
        Phase phase,
        @Nullable String trouble,
        @Nullable String blueGreen,
        @Nullable Crashes crashes,
        boolean rolledBack,
        List<SessionJob> unsubmitted,
        boolean operated,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> labels,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String driverPod) {
    private static final int MAX_SESSION_JOBS = 100;

    /**
     * A FlinkSessionJob that waits to be submitted.
     *
     * @param since when a poller first saw it wait
     * @param error the operator's latest
     */
    public record SessionJob(
            String name, Instant since, @Nullable String error) {
        public SessionJob {
            name = Text.name(requireNonNull(name, "name"));
            since = Times.checked(since, "since");
            error = error == null ? null : Text.message(error);
        }
    }

    public enum Phase {
        STARTING,
        STEADY,
        /** The operator has taken it down, and will bring it back. */
        UPGRADING,
        /** The operator has taken it down on request. */
        STOPPED
    }

    public Deployment {
        namespace = Text.name(requireNonNull(namespace, "namespace"));
        name = Text.name(requireNonNull(name, "name"));
        createdAt = Times.checked(createdAt, "createdAt");
        requireNonNull(phase, "phase");
        trouble = trouble == null ? null : Text.message(trouble);
        blueGreen = blueGreen == null ? null : Text.name(blueGreen);
        unsubmitted = unsubmitted == null
                ? List.of()
                : unsubmitted.stream()
                        .sorted(comparing(SessionJob::name))
                        .limit(MAX_SESSION_JOBS)
                        .toList();
        labels = JobLabels.bounded(labels);
        driverPod = driverPod == null ? null : Text.name(driverPod);
    }
}
