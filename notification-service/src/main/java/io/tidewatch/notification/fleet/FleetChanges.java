package io.tidewatch.notification.fleet;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Flow;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobGraph;
import io.tidewatch.events.Snapshot;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ShardState;
import io.tidewatch.notification.fleet.history.Interruption;
import io.tidewatch.notification.fleet.history.RunEvent;
import io.tidewatch.notification.fleet.jobs.JobKey;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a batch of events changed, and what has to follow from that.
 *
 * @param adopted runs that were known only from an archive, and the cluster that has now reported each
 * @param changedClusters those whose own state changed, or where a run started, stopped working or ended
 * @param changedJobs the jobs of those runs
 * @param runsToLabel those that are new, or whose labels may have changed
 * @param causesBefore for each run whose cause changed, what it was
 */
public record FleetChanges(
        Map<String, Instant> sources,
        Map<Integer, ShardState> shards,
        Map<Integer, Heartbeat> heartbeats,
        Map<String, ClusterState> clusters,
        Map<UUID, JobKey> jobs,
        Map<UUID, Run> runs,
        Map<UUID, String> adopted,
        List<RunSnapshot> snapshots,
        List<FlowReading> flow,
        Map<UUID, JobGraph> graphs,
        List<RunEvent> runEvents,
        List<Interruption> interruptions,
        Set<String> changedClusters,
        Set<UUID> changedJobs,
        Set<UUID> runsToCheck,
        Set<UUID> runsToLabel,
        Map<UUID, Optional<Cause>> causesBefore) {
    public record RunSnapshot(
            UUID run,
            Snapshot snapshot,
            @Nullable Long bytes,
            @Nullable Long durationMs) {}

    /** {@code before} is the run's reading before this one. */
    public record FlowReading(UUID run, @Nullable Flow before, Flow flow) {}

    /** Sorted, so that two transactions write rows in the same order and cannot deadlock. */
    static FleetChanges none() {
        return new FleetChanges(
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new TreeMap<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new TreeSet<>(),
                new TreeSet<>(),
                new TreeSet<>(),
                new TreeSet<>(),
                new TreeMap<>());
    }

    public List<Run> runsWithANewCause() {
        return runs.values().stream()
                .filter(run -> causesBefore.containsKey(run.id()))
                .toList();
    }
}
