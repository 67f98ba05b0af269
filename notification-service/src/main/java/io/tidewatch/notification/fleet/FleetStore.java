package io.tidewatch.notification.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Sql;
import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.ClusterEvent;
import io.tidewatch.events.Event;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.clusters.ShardStore;
import io.tidewatch.notification.fleet.history.BatchStore;
import io.tidewatch.notification.fleet.history.FailureStore;
import io.tidewatch.notification.fleet.history.FlowStore;
import io.tidewatch.notification.fleet.history.InterruptionStore;
import io.tidewatch.notification.fleet.history.JobGraphStore;
import io.tidewatch.notification.fleet.history.RunEventStore;
import io.tidewatch.notification.fleet.history.SnapshotStore;
import io.tidewatch.notification.fleet.jobs.DefaultNames;
import io.tidewatch.notification.fleet.jobs.JobLabelStore;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.jobs.JobStore;
import io.tidewatch.notification.fleet.runs.LineageStore;
import io.tidewatch.notification.fleet.runs.ListedRun;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Loads the part of the fleet that a batch of events can change, and saves the changes.
 *
 * <p>Batches run side by side, and wait for each other only where they concern the same cluster, or could both create the
 * same run. Each first locks the ids of the runs that it may create, and then its clusters.
 */
public record FleetStore(Handle handle, JobNames names) {
    /** There is one lock for many ids, since PostgreSQL has room for only a few thousand. */
    private static final String LOCK_IDS =
            "SELECT pg_advisory_xact_lock%s(hashtext('new runs'), lock) FROM (SELECT DISTINCT hashtext(id) & 2047 AS lock FROM unnest(?) AS id ORDER BY 1) locks";

    public FleetState applyPolls(List<StampedEvent> batch) {
        List<ClusterEvent> events =
                only(ClusterEvent.class, batch.stream().map(StampedEvent::event).toList());
        List<JobChanged> reports = only(JobChanged.class, events);
        List<String> ended =
                only(ClusterEnded.class, events).stream().map(ClusterEnded::key).toList();
        RunStore store = new RunStore(handle);
        lockIds(
                "_shared",
                Stream.concat(store.unknownJobIds(reports).stream(), ended.stream())
                        .toList());
        Map<String, ClusterState> clusters = new ClusterStore(handle)
                .lock(events.stream().map(ClusterEvent::key).collect(toSet()));

        List<Run> runs = new ArrayList<>(store.sharingAJobId(reports, JobChanged::key, JobChanged::job));
        runs.addAll(otherLiveRuns(events, clusters, runs));
        runs.addAll(store.anyOn(ended));
        runs.addAll(store.endedByThePlugin(ended));
        runs.addAll(store.byId(ended.stream().map(Run::firstOf).toList()));
        return update(
                clusters,
                runs,
                events.stream().map(event -> event.cluster().source()).collect(toSet()),
                updater -> batch.forEach(updater::apply));
    }

    /** Each end of a job brings its cluster's list of live jobs, which says nothing new of the many that are still on it. */
    private List<Run> otherLiveRuns(List<ClusterEvent> events, Map<String, ClusterState> clusters, List<Run> loaded) {
        Map<String, List<ClusterEvent>> byCluster =
                events.stream().filter(event -> !(event instanceof JobChanged)).collect(groupingBy(ClusterEvent::key));
        Set<UUID> known = loaded.stream().map(Run::id).collect(toSet());
        RunStore store = new RunStore(handle);
        return store.byId(store.listLive(byCluster.keySet()).stream()
                .filter(run -> !known.contains(run.id())
                        && requireNonNull(byCluster.get(run.cluster())).stream()
                                .anyMatch(event -> FleetUpdater.mayChange(
                                        event, requireNonNull(clusters.get(run.cluster())), run)))
                .map(ListedRun::id)
                .toList());
    }

    public FleetState applyArchives(List<ArchiveIngested> archives) {
        List<String> applications = archives.stream()
                .flatMap(archive -> Stream.ofNullable(archive.applicationId()))
                .toList();
        List<JobReport> jobs = archives.stream().map(ArchiveIngested::job).toList();
        lockIds(
                "",
                Stream.concat(jobs.stream().map(JobReport::jobId), applications.stream())
                        .toList());
        RunStore store = new RunStore(handle);
        List<Run> runs = new ArrayList<>(
                store.sharingAJobId(archives, archive -> archive.directory().id(), ArchiveIngested::job));
        runs.addAll(store.byId(applications.stream().map(Run::firstOf).toList()));
        Set<String> clusterIds = new HashSet<>(applications);
        archives.forEach(archive -> clusterIds.add(archive.directory().id()));
        runs.forEach(run -> clusterIds.add(run.cluster()));
        Map<String, ClusterState> clusters = new ClusterStore(handle).lock(clusterIds);

        // A poll may have changed the runs before their clusters were locked.
        FleetState fleet = update(
                clusters,
                store.byId(runs.stream().map(Run::id).toList()),
                Set.of(),
                updater -> archives.forEach(updater::apply));
        store.markArchived(jobs);
        return fleet;
    }

    private void lockIds(String mode, List<String> ids) {
        // Only the deletion of old runs takes this one exclusively.
        handle.execute("SELECT pg_advisory_xact_lock_shared(hashtext('runs'))");
        if (!ids.isEmpty()) {
            handle.execute(LOCK_IDS.formatted(mode), Sql.texts(ids));
        }
    }

    private FleetState update(
            Map<String, ClusterState> locked, List<Run> runs, Set<String> sources, Consumer<FleetUpdater> events) {
        ClusterStore clusters = new ClusterStore(handle);
        ShardStore shards = new ShardStore(handle);
        Set<String> others = new HashSet<>(runs.stream().map(Run::cluster).toList());
        others.removeAll(locked.keySet());
        FleetState fleet = new FleetState(
                Stream.concat(locked.values().stream(), clusters.byId(others).values().stream())
                        .toList(),
                runs);
        events.accept(new FleetUpdater(
                names,
                fleet,
                shards.all(),
                clusters.watchedSince(sources),
                new FleetRetention(handle).deletedUntil(),
                new RunStore(handle)::isOfASparkStream));

        inheritLabels(fleet);
        FleetChanges changes = fleet.changes();
        shards.save(changes.shards().values());
        clusters.addSources(changes.sources());
        clusters.save(changes.clusters().values());
        new JobStore(handle).add(changes.jobs().values());
        new RunStore(handle).save(changes.runs().values(), runs);
        new JobStore(handle).updateNewestRuns(changes.changedJobs());
        noteParents(changes);
        new FailureStore(handle).add(changes.runsWithANewCause());
        new SnapshotStore(handle).add(changes.snapshots());
        new FlowStore(handle).add(changes.flow());
        new JobGraphStore(handle).save(changes.graphs());
        new RunEventStore(handle).add(changes.runEvents());
        new InterruptionStore(handle).add(changes.interruptions());
        new BatchStore(handle).add(changes.runs().values());
        return fleet;
    }

    /** A run under a new name decides what becomes of the alerts and recoveries of the job that it was restored from. */
    private void noteParents(FleetChanges changes) {
        List<Run> changed = changes.runs().values().stream()
                .filter(run -> run.state().isLive() && changes.changedJobs().contains(run.job()))
                .toList();
        new LineageStore(handle)
                .parentsOf(changed)
                .values()
                .forEach(parent -> changes.changedJobs().add(parent.job()));
    }

    /** A run that is stuck at its start, or fails there, shows no parameters. Its team must still hear of it. */
    private void inheritLabels(FleetState fleet) {
        List<Run> unlabelled = fleet.runsToLabel().stream()
                .filter(run -> run.ownLabels() == null && !DefaultNames.isJobName(run.name()))
                .toList();
        Map<UUID, Map<String, String>> known =
                new JobLabelStore(handle).own(unlabelled.stream().map(Run::job).toList());
        unlabelled.forEach(run -> Optional.ofNullable(known.get(run.job()))
                .map(run::withOwnLabels)
                .ifPresent(fleet::put));
    }

    public static <T> List<T> only(Class<T> type, List<? extends Event> events) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
