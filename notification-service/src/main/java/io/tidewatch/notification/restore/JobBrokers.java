package io.tidewatch.notification.restore;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Cluster;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.JobAttributes;
import io.tidewatch.settings.Location;
import io.tidewatch.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Which brokers a job's data is checked against, and how often at the most. {@code jobs} may say where a Spark job keeps its offsets. */
public record JobBrokers(
        Map<String, Settings.Broker> all,
        Duration interval,
        JobNames names,
        LabelResolver labels,
        Map<String, Settings.Jobs> jobs) {
    public static JobBrokers of(Settings settings) {
        return new JobBrokers(
                settings.brokers(),
                settings.metricsInterval(),
                new JobNames(settings.sources()),
                LabelResolver.of(settings),
                settings.jobs());
    }

    /** Their names. */
    public List<String> of(Run run, Cluster cluster) {
        if (all.isEmpty()) {
            return List.of();
        }
        JobAttributes job = attributes(run, cluster);
        return all.entrySet().stream()
                .filter(broker -> job.matches(broker.getValue().match()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    Optional<String> checkpointLocation(Run run, Cluster cluster) {
        JobAttributes job = attributes(run, cluster);
        return new TreeMap<>(jobs)
                .values().stream()
                        .filter(entry -> job.matches(entry.match()))
                        .flatMap(entry -> entry.checkpointLocation().stream())
                        .map(Location::toString)
                        .findFirst();
    }

    private JobAttributes attributes(Run run, Cluster cluster) {
        JobAttributes plain = JobAttributes.of(
                cluster,
                names.of(cluster, run.name()).name(),
                run.report().vitals().type());
        return plain.withLabels(labels.labels(plain, requireNonNullElse(run.ownLabels(), Map.of())));
    }
}
