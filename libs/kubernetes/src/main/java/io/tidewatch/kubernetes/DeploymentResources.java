package io.tidewatch.kubernetes;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Deployment.Phase;
import io.tidewatch.events.Deployment.SessionJob;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The resources of one cluster. It has at least a Service, a FlinkDeployment, or a FlinkSessionJob that waits for it. */
record DeploymentResources(
        String namespace,
        String name,
        Optional<Service> service,
        List<Pod> namespacePods,
        List<Pod> deletedPods,
        Optional<OperatorStatus> operated,
        List<OperatorStatus> waitingJobs,
        @Nullable String blueGreen) {

    /** What Flink and Kubernetes add to tell pods apart. */
    private static final Pattern NOT_OF_THE_JOB = Pattern.compile(
            "component|type|.*-hash|controller-uid|job-name|(apps|batch|statefulset)\\.kubernetes\\.io/.*");

    Deployment deployment(Optional<Deployment> before, Instant now) {
        List<Pod> pods = ofTheJobManager(namespacePods);
        Crashes crashes = PodCrashes.after(before.map(Deployment::crashes).orElse(null), pods, now);
        Phase phase = operated.map(OperatorStatus::phase).orElse(service.isPresent() ? Phase.STEADY : Phase.STOPPED);
        List<SessionJob> waited = before.map(Deployment::unsubmitted).orElse(List.of());
        return new Deployment(
                namespace,
                name,
                createdAt(),
                phase,
                PodStartFailure.ofAll(pods)
                        .or(() -> operated.flatMap(OperatorStatus::trouble))
                        .orElse(null),
                blueGreen,
                crashes == null ? null : PodEvictions.addDeleted(crashes, pods, ofTheJobManager(deletedPods), now),
                operated.filter(OperatorStatus::isRolledBack).isPresent(),
                waitingJobs.stream().map(job -> sessionJob(job, waited, now)).toList(),
                operated.isPresent(),
                labels(pods, before),
                null);
    }

    /** A JobManager's pod is gone just when its team must be told, so the labels are kept until there is another. */
    private Map<String, String> labels(List<Pod> pods, Optional<Deployment> before) {
        Map<String, String> labels = new HashMap<>(pods.stream()
                .max(comparing(ClusterResources::createdAt))
                .map(pod -> pod.getMetadata().getLabels())
                .or(() -> before.filter(known -> known.crashes() != null || service.isEmpty())
                        .map(Deployment::labels))
                .orElse(Map.of()));
        service.ifPresent(found -> labels.putAll(found.getMetadata().getLabels()));
        operated.ifPresent(found -> labels.putAll(found.resource().getMetadata().getLabels()));
        labels.keySet().removeIf(NOT_OF_THE_JOB.asMatchPredicate());
        return labels;
    }

    private Instant createdAt() {
        return operated.map(found -> ClusterResources.createdAt(found.resource()))
                .or(() -> service.map(ClusterResources::createdAt))
                .or(() -> waitingJobs.stream()
                        .map(job -> ClusterResources.createdAt(job.resource()))
                        .max(naturalOrder()))
                .orElseThrow();
    }

    private List<Pod> ofTheJobManager(List<Pod> pods) {
        Map<String, String> selector =
                service.map(found -> found.getSpec().getSelector()).orElse(Map.of());
        return pods.stream()
                .filter(pod -> !selector.isEmpty()
                        && pod.getMetadata().getLabels().entrySet().containsAll(selector.entrySet()))
                .toList();
    }

    /** The operator clears the error before each new try, so the last one is kept. */
    private static SessionJob sessionJob(OperatorStatus job, List<SessionJob> waited, Instant now) {
        String jobName = job.resource().getMetadata().getName();
        Optional<SessionJob> before =
                waited.stream().filter(known -> known.name().equals(jobName)).findFirst();
        return new SessionJob(
                jobName,
                before.map(SessionJob::since).orElse(now),
                job.error().or(() -> before.map(SessionJob::error)).orElse(null));
    }
}
