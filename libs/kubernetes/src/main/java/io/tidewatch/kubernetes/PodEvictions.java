package io.tidewatch.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.tidewatch.events.Crashes;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A pod that its node has evicted stays listed, beside the pod that replaces it. One that is drained or preempted is deleted. */
final class PodEvictions {
    private PodEvictions() {}

    static List<Pod> notEvicted(List<Pod> pods) {
        return pods.stream().filter(pod -> !isEvicted(pod)).toList();
    }

    /** Why the newest of the evicted pods had to go. */
    static Optional<String> lastReason(List<Pod> pods) {
        return pods.stream()
                .filter(PodEvictions::isEvicted)
                .max(Comparator.comparing((Pod pod) ->
                        Objects.requireNonNullElse(pod.getMetadata().getCreationTimestamp(), "")))
                .map(pod -> "Evicted: "
                        + Objects.requireNonNullElse(pod.getStatus().getMessage(), "see kubectl describe pod")
                                .strip());
    }

    /** Adds the pods that were evicted by deleting them. Beside another JobManager it may have been a standby, which stops no job. */
    static Crashes addDeleted(Crashes crashes, List<Pod> listed, List<Pod> deleted, Instant now) {
        List<PodCondition> evictions = Stream.concat(listed.stream(), deleted.stream())
                .filter(pod -> pod.isMarkedForDeletion() && pod.getStatus() != null && !isEvicted(pod))
                .flatMap(PodEvictions::disruptions)
                .sorted(Comparator.comparing(PodCondition::getLastTransitionTime))
                .toList();
        Crashes counted = crashes;
        for (PodCondition eviction : evictions) {
            Instant at = Instant.parse(eviction.getLastTransitionTime());
            if (notEvicted(listed).stream()
                    .noneMatch(pod -> !pod.isMarkedForDeletion()
                            && ClusterResources.createdAt(pod).isBefore(at))) {
                counted = counted.afterEviction(at, reason(eviction), now);
            }
        }
        return counted;
    }

    static Stream<PodCondition> disruptions(Pod pod) {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "DisruptionTarget".equals(condition.getType())
                        && "True".equals(condition.getStatus())
                        && condition.getLastTransitionTime() != null);
    }

    static String reason(PodCondition disruption) {
        return "Evicted: " + disruption.getReason() + ". " + Objects.requireNonNullElse(disruption.getMessage(), "");
    }

    private static boolean isEvicted(Pod pod) {
        return pod.getStatus() != null && "Evicted".equals(pod.getStatus().getReason());
    }
}
