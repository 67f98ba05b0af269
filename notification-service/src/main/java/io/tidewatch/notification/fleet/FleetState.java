package io.tidewatch.notification.fleet;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Flow;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.history.Interruption;
import io.tidewatch.notification.fleet.history.RunEvent;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.JobAttributes;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some clusters and runs in memory, and the changes that were made to them. */
public final class FleetState {
    private final Map<String, ClusterState> clusters = new HashMap<>();
    private final Map<UUID, Run> runs = new HashMap<>();
    private final Map<String, Set<UUID>> byJobId = new HashMap<>();
    private final Map<String, Set<UUID>> byCluster = new HashMap<>();
    private final FleetChanges changes = FleetChanges.none();

    public FleetState(Collection<ClusterState> clusters, Collection<Run> runs) {
        clusters.forEach(cluster -> this.clusters.put(cluster.id(), cluster));
        runs.forEach(this::remember);
    }

    public FleetChanges changes() {
        return changes;
    }

    public Optional<ClusterState> cluster(String id) {
        return Optional.ofNullable(clusters.get(id));
    }

    public ClusterState clusterOf(Run run) {
        return cluster(run.cluster()).orElseThrow();
    }

    Optional<Run> run(UUID id) {
        return Optional.ofNullable(runs.get(id));
    }

    List<Run> withJobId(String jobId) {
        return byJobId.getOrDefault(jobId, Set.of()).stream().map(runs::get).toList();
    }

    boolean hasRuns(String cluster) {
        return byCluster.containsKey(cluster);
    }

    Stream<Run> runsOn(String cluster) {
        return byCluster.getOrDefault(cluster, Set.of()).stream().map(runs::get);
    }

    List<Run> liveRuns(String cluster) {
        return runsOn(cluster).filter(run -> run.state().isLive()).toList();
    }

    void put(ClusterState cluster) {
        ClusterState before = clusters.put(cluster.id(), cluster);
        if (!cluster.equals(before)) {
            changes.clusters().put(cluster.id(), cluster);
            // No rule asks when a cluster last answered, only whether it ever did.
            if (before == null
                    || before.answeredAt() == null
                    || !cluster.withAnsweredAt(before.answeredAt()).equals(before)) {
                changes.changedClusters().add(cluster.id());
            }
            if (before != null
                    && !JobAttributes.of(before.cluster(), null, null)
                            .equals(JobAttributes.of(cluster.cluster(), null, null))) {
                liveRuns(cluster.id()).forEach(this::noteLabels);
            }
        }
    }

    private void noteLabels(Run run) {
        changes.runsToLabel().add(run.id());
        changes.changedJobs().add(run.job());
    }

    public List<Run> runsToLabel() {
        return changes.runsToLabel().stream().map(runs::get).toList();
    }

    /** A run that ended before we watched is checked only on request: there may be years of them. */
    void add(Run run, Instant watchedSince) {
        put(run);
        if (run.lifetime().endedBefore(watchedSince)) {
            changes.runsToCheck().remove(run.id());
        }
    }

    void put(Run run) {
        Run before = runs.get(run.id());
        if (run.equals(before)) {
            return;
        }
        remember(run);
        changes.runs().put(run.id(), run);
        Optional<Cause> failure = before == null ? Optional.empty() : before.failure();
        if (!run.failure().equals(failure)) {
            changes.causesBefore().putIfAbsent(run.id(), failure);
        }
        Snapshots had = before == null ? Snapshots.NONE : before.snapshots();
        noteSnapshot(run, had.checkpoint(), run.snapshots().checkpoint());
        noteSnapshot(run, had.savepoint(), run.snapshots().savepoint());
        noteFlow(run, before == null ? null : before.report().vitals().flow());
        if (before != null) {
            RunEvent.between(before, run).forEach(changes.runEvents()::add);
            Interruption.between(before, run).ifPresent(changes.interruptions()::add);
        }
        if (before == null || !run.isLabelledLike(before)) {
            noteLabels(run);
        }
        if ((had.checkpoint() == null && run.snapshots().checkpoint() != null)
                || (had.restored() == null && run.snapshots().restored() != null)) {
            // It now shows what the run was started from.
            changes.changedJobs().add(run.job());
        }
        if (before == null || !run.hasSameStatus(before)) {
            changes.changedJobs().addAll(List.of(requireNonNullElse(before, run).job(), run.job()));
            changes.changedClusters().add(run.cluster());
        }
        if (!run.state().isLive()
                && (before == null || before.state() != run.state() || !had.equals(run.snapshots()))) {
            changes.runsToCheck().add(run.id());
            // Its last savepoint can be reported after its successor has started.
            changes.changedJobs().add(run.job());
        }
    }

    private void noteSnapshot(Run run, @Nullable Snapshot had, @Nullable Snapshot has) {
        if (has != null && !has.equals(had)) {
            Vitals.Checkpoints figures = has.kind() == Snapshot.Kind.CHECKPOINT
                    ? run.report().vitals().checkpoints()
                    : null;
            changes.snapshots()
                    .add(new FleetChanges.RunSnapshot(
                            run.id(),
                            has,
                            figures == null ? null : figures.bytes(),
                            figures == null ? null : figures.durationMs()));
        }
    }

    private void noteFlow(Run run, @Nullable Flow had) {
        Flow has = run.report().vitals().flow();
        if (has != null && !has.equals(had)) {
            changes.flow().add(new FleetChanges.FlowReading(run.id(), had, has));
            if (has.graph() != null) {
                changes.graphs().put(run.id(), has.graph());
            }
        }
    }

    private void remember(Run run) {
        runs.put(run.id(), run);
        byJobId.computeIfAbsent(run.report().jobId(), unused -> new TreeSet<>()).add(run.id());
        byCluster.computeIfAbsent(run.cluster(), unused -> new TreeSet<>()).add(run.id());
    }
}
