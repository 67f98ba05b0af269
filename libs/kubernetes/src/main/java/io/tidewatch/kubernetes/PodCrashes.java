package io.tidewatch.kubernetes;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.tidewatch.events.Crashes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the restarts of a JobManager's container, and the evictions of its pod. */
final class PodCrashes {
    private static final List<String> MAIN_CONTAINERS = List.of("flink-main-container", "spark-kubernetes-driver");

    private PodCrashes() {}

    /** The pod with the fewest restarts counts, since a standby that crashes stops no job. */
    static @Nullable Crashes after(@Nullable Crashes before, List<Pod> pods, Instant now) {
        List<Pod> current = PodEvictions.notEvicted(pods);
        int evictions = pods.size() - current.size();
        Optional<String> evicted = PodEvictions.lastReason(pods);
        return current.stream()
                .flatMap(pod -> mainContainer(pod).stream())
                .min(comparingInt(PodCrashes::restarts)
                        .thenComparing(container -> reason(container).orElse("")))
                .map(container -> Crashes.after(
                        before,
                        evictions + restarts(container),
                        reason(container).or(() -> evicted).orElse(null),
                        now))
                .or(() -> evicted.map(why -> Crashes.after(before, evictions, why, now)))
                .orElse(before);
    }

    /** Flink and Spark name their container. In a hand-written manifest it is usually the first, and sidecars follow. */
    static Optional<ContainerStatus> mainContainer(Pod pod) {
        List<ContainerStatus> all =
                pod.getStatus() == null ? List.of() : pod.getStatus().getContainerStatuses();
        Stream<String> first = Stream.ofNullable(pod.getSpec())
                .flatMap(spec -> spec.getContainers().stream().limit(1))
                .map(container -> container.getName());
        return Stream.concat(MAIN_CONTAINERS.stream(), first)
                .flatMap(name -> all.stream().filter(container -> name.equals(container.getName())))
                .findFirst();
    }

    static int restarts(ContainerStatus container) {
        return requireNonNullElse(container.getRestartCount(), 0);
    }

    private static Optional<String> reason(ContainerStatus container) {
        return Optional.ofNullable(container.getLastState())
                .map(ContainerState::getTerminated)
                .map(last -> "Container %s ended with %s, exit code %d"
                        .formatted(container.getName(), last.getReason(), last.getExitCode()));
    }
}
