package io.tidewatch.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.settings.HttpUrl;
import io.tidewatch.settings.SourceSettings;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The pod of a Spark driver. Both operators, and spark-submit alone, make it alike. */
record DriverPod(Pod pod) {
    static final String SELECTOR = "spark-role=driver";

    private static final List<String> OPERATORS_NAMES = List.of(
            "sparkoperator.k8s.io/scheduled-app-name",
            "sparkoperator.k8s.io/app-name",
            "spark.operator/spark-app-name");
    private static final Pattern NOT_OF_THE_JOB =
            Pattern.compile("spark-(role|version|app-.*)|version|(sparkoperator\\.k8s\\.io|spark\\.operator)/.*");
    private static final int UI_PORT = 4040;
    private static final int SIGKILL = 137;
    private static final int SIGTERM = 143;

    /** An operator gives each start the same pod name, so the id also has the beginning of the pod's uid. */
    Cluster cluster(String source, SourceSettings settings) {
        String uid = requireNonNullElse(pod.getMetadata().getUid(), "");
        Map<String, String> labels = new HashMap<>(pod.getMetadata().getLabels());
        labels.keySet().removeIf(NOT_OF_THE_JOB.asMatchPredicate());
        return new Cluster(
                source + "/" + namespace() + "/" + name() + "/" + uid.substring(0, Math.min(8, uid.length())),
                source,
                Cluster.SPARK,
                address(settings),
                null,
                new Deployment(
                        namespace(),
                        application(),
                        createdAt(),
                        phase().equals("Pending") ? Deployment.Phase.STARTING : Deployment.Phase.STEADY,
                        PodStartFailure.ofAll(List.of(pod)).orElse(null),
                        null,
                        null,
                        false,
                        List.of(),
                        operatorsName().isPresent(),
                        labels,
                        name()));
    }

    boolean is(Deployment deployment) {
        return namespace().equals(deployment.namespace())
                && name().equals(deployment.driverPod())
                && createdAt().equals(deployment.createdAt());
    }

    /** With its namespace. */
    List<String> job() {
        return List.of(namespace(), application());
    }

    Instant createdAt() {
        return ClusterResources.createdAt(pod);
    }

    /** Empty while its driver runs, or has not started. A sidecar can keep the pod running after that. */
    Optional<Ending> ending(Instant now) {
        Optional<ContainerStateTerminated> exit =
                PodCrashes.mainContainer(pod).map(ContainerStatus::getState).map(ContainerState::getTerminated);
        if (exit.isEmpty() && !phase().equals("Failed")) {
            return Optional.empty();
        }
        Instant at = exit.map(ContainerStateTerminated::getFinishedAt)
                .map(Instant::parse)
                .filter(createdAt().minusSeconds(1)::isBefore)
                .orElse(now);
        if (eviction().isPresent()
                || (pod.isMarkedForDeletion()
                        && exit.filter(last -> !endedBySignal(last)).isEmpty())) {
            return Optional.of(deleted(at));
        }
        return Optional.of(exit.map(last -> Ending.of(
                        last.getExitCode() == 0 ? Ending.Outcome.FINISHED : Ending.Outcome.FAILED,
                        "Container %s ended with %s, exit code %d"
                                        .formatted(
                                                PodCrashes.mainContainer(pod)
                                                        .orElseThrow()
                                                        .getName(),
                                                last.getReason(),
                                                last.getExitCode())
                                + Optional.ofNullable(last.getMessage())
                                        .map("\n"::concat)
                                        .orElse(""),
                        at))
                .orElseGet(() -> Ending.of(
                        Ending.Outcome.FAILED,
                        "Its pod failed: " + requireNonNullElse(status().getMessage(), "see kubectl describe pod"),
                        at)));
    }

    /** Nothing starts an evicted driver again, unless its operator is told to. */
    Ending deleted(Instant at) {
        return eviction()
                .map(why -> Ending.of(Ending.Outcome.FAILED, why, at))
                .orElse(Ending.of(Ending.Outcome.CANCELED, "Its pod was deleted.", at));
    }

    private Optional<String> eviction() {
        return PodEvictions.lastReason(List.of(pod))
                .or(() ->
                        PodEvictions.disruptions(pod).map(PodEvictions::reason).findFirst());
    }

    /** An operator also deletes a pod that has failed. The times do not tell which came first: the kubelet resets that of the deletion. */
    private static boolean endedBySignal(ContainerStateTerminated exit) {
        return exit.getExitCode() == SIGTERM
                || (exit.getExitCode() == SIGKILL && !"OOMKilled".equals(exit.getReason()));
    }

    private String address(SourceSettings settings) {
        String ip = status().getPodIP();
        if (ip == null || phase().equals("Pending")) {
            return "";
        }
        int port = Stream.ofNullable(pod.getSpec())
                .flatMap(spec -> spec.getContainers().stream())
                .flatMap(container -> container.getPorts().stream())
                .filter(each -> "spark-ui".equals(each.getName()))
                .map(ContainerPort::getContainerPort)
                .findFirst()
                .orElse(UI_PORT);
        return settings.urlPattern()
                .map(pattern -> HttpUrl.parse(
                                pattern.replace("{namespace}", namespace()).replace("{name}", name()))
                        .base())
                .orElse("http://" + (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port);
    }

    private String application() {
        return operatorsName().orElse(pod.getMetadata().getLabels().getOrDefault("spark-app-name", name()));
    }

    private Optional<String> operatorsName() {
        return OPERATORS_NAMES.stream()
                .flatMap(key -> Stream.ofNullable(pod.getMetadata().getLabels().get(key)))
                .findFirst();
    }

    private String namespace() {
        return pod.getMetadata().getNamespace();
    }

    private String name() {
        return pod.getMetadata().getName();
    }

    private PodStatus status() {
        return requireNonNullElse(pod.getStatus(), new PodStatus());
    }

    private String phase() {
        return requireNonNullElse(status().getPhase(), "Pending");
    }
}
