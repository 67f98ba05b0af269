package io.tidewatch.kubernetes;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Pod;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.settings.SourceSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Decides which of a source's driver pods are clusters. The pod of a driver that has ended can stay listed for weeks. */
final class Drivers {
    private static final Duration FAILURE_MATTERS_FOR = Duration.ofDays(1);

    private final String source;
    private final SourceSettings settings;

    /** Those that have been on the work list. */
    private Set<String> seen = Set.of();

    Drivers(String source, SourceSettings settings) {
        this.source = source;
        this.settings = settings;
    }

    /** The live ones. One that has failed unseen counts too until it is on the work list, unless its job has a newer pod. */
    List<Cluster> clusters(List<Pod> pods, Set<String> known, Instant now) {
        List<DriverPod> drivers = pods.stream().map(DriverPod::new).toList();
        Map<List<String>, Instant> newest = drivers.stream()
                .collect(toMap(DriverPod::job, DriverPod::createdAt, BinaryOperator.maxBy(Comparator.naturalOrder())));
        Set<String> stillListed = new HashSet<>();
        List<Cluster> clusters = new ArrayList<>();
        for (DriverPod driver : drivers) {
            Cluster cluster = driver.cluster(source, settings);
            if (known.contains(cluster.id()) || seen.contains(cluster.id())) {
                stillListed.add(cluster.id());
            }
            if (driver.ending(now)
                    .map(end -> !stillListed.contains(cluster.id())
                            && end.outcome() == Ending.Outcome.FAILED
                            && end.at().plus(FAILURE_MATTERS_FOR).isAfter(now)
                            && driver.createdAt().equals(newest.get(driver.job())))
                    .orElse(true)) {
                clusters.add(cluster);
            }
        }
        seen = stillListed;
        return clusters;
    }

    static Ending endingOf(Deployment gone, List<Pod> listed, List<Pod> deleted, Instant now) {
        return Stream.concat(listed.stream(), deleted.stream())
                .map(DriverPod::new)
                .filter(driver -> driver.is(gone))
                .findFirst()
                .map(driver -> driver.ending(now).orElseGet(() -> driver.deleted(now)))
                .orElse(Ending.unlisted("Its driver's pod is gone.", now));
    }
}
