package io.tidewatch.notification.restore;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.CheckpointPaths;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.runs.RelatedRunStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** Gathers what the archive service needs to know to find a run's snapshots. */
final class CheckRequests {
    /** A checkpoint's file can be closed after its job has ended. */
    private static final Duration LATE_WRITE = Duration.ofSeconds(60);

    /** Long enough for the archive service to restart, so that an alert's page is verified even if its webhook was not. */
    private static final Duration USEFUL_FOR = Duration.ofMinutes(10);

    private final Handle handle;
    private final Map<String, ClusterState> clusters;

    /** No other run has their job id. That holds for nearly all, and saves two queries each. */
    private final Set<UUID> alone;

    private CheckRequests(Handle handle, Collection<Run> runs) {
        this.handle = handle;
        this.clusters = new ClusterStore(handle).of(runs);
        this.alone = new RelatedRunStore(handle).aloneWithTheirJobId(runs);
    }

    static List<CheckRequested> about(
            Handle handle, Collection<Run> runs, JobBrokers brokers, boolean survey, Instant now) {
        CheckRequests requests = new CheckRequests(handle, runs);
        return runs.stream()
                .map(run -> requests.about(run, brokers, survey, now))
                .toList();
    }

    private CheckRequested about(Run run, JobBrokers brokers, boolean survey, Instant now) {
        ClusterState cluster = requireNonNull(clusters.get(run.cluster()));
        CheckRequested.Traces earlier = earlierRun(handle, run)
                .map(other -> traces(other, new ClusterStore(handle).of(other), brokers, now))
                .orElse(null);
        return new CheckRequested(
                UUID.randomUUID(),
                cluster.cluster().source(),
                traces(run, cluster, brokers, now),
                earlier,
                survey,
                now,
                now.plus(USEFUL_FOR),
                brokers.of(run, cluster.cluster()),
                null);
    }

    /** The run whose restore point counts for this one, which has had no snapshot. */
    static Optional<Run> earlierRun(Handle handle, Run run) {
        return RestorePoints.mayUseEarlierRun(run)
                ? new RunStore(handle).lastWithASnapshotBefore(run).filter(run::follows)
                : Optional.empty();
    }

    private CheckRequested.Traces traces(Run run, ClusterState cluster, JobBrokers brokers, Instant now) {
        Instant end = run.report().endedAt();
        Instant until = end == null
                ? null
                : nextStartUnderItsId(run)
                        .filter(next -> next.isBefore(end.plus(LATE_WRITE)))
                        .orElse(end.plus(LATE_WRITE));
        return new CheckRequested.Traces(
                run.id(),
                run.report().jobId(),
                run.state(),
                end,
                run.startedAt(),
                until,
                run.snapshots(),
                cluster.checkpointRoot(),
                end == null ? null : DirectoryUses.endByOurClock(run, end),
                run.isSparkStream()
                        ? null
                        : DirectoryUses.of(run, isFlat(cluster), othersInTheDirectory(run, cluster), now),
                run.streaming()
                        .map(streaming -> queries(streaming, brokers.checkpointLocation(run, cluster.cluster())))
                        .orElse(null));
    }

    private static List<CheckRequested.Query> queries(Streaming streaming, Optional<String> configured) {
        return streaming.wantedQueries().stream()
                .map(query -> new CheckRequested.Query(
                        query.name(),
                        query.id(),
                        streaming.locationOf(query, configured).orElse(null),
                        Optional.ofNullable(query.batches())
                                .map(batches -> batches.firstId() - 1)
                                .filter(id -> id >= 0)
                                .orElse(null)))
                .toList();
    }

    private Optional<Instant> nextStartUnderItsId(Run run) {
        return alone.contains(run.id()) ? Optional.empty() : new RunStore(handle).nextStartUnderItsId(run);
    }

    private List<Run> withTheJobIdOf(Run run) {
        return alone.contains(run.id()) ? List.of() : new RelatedRunStore(handle).withTheJobIdOf(run);
    }

    private List<Run> othersInTheDirectory(Run run, ClusterState cluster) {
        String directory = directory(run, cluster).orElse(null);
        if (directory == null) {
            return List.of();
        }

        List<Run> found = CheckpointPaths.hasJobId(directory, run.report().jobId())
                ? withTheJobIdOf(run)
                : new RelatedRunStore(handle).withACheckpointUnder(CheckpointPaths.withoutFileSystem(directory), run);
        if (found.isEmpty()) {
            return found;
        }
        Map<String, ClusterState> theirs = new ClusterStore(handle).of(found);
        return found.stream()
                .filter(other -> directory(other, requireNonNull(theirs.get(other.cluster())))
                        .filter(its -> CheckpointPaths.isSameDirectory(its, directory))
                        .isPresent())
                .toList();
    }

    private static Optional<String> directory(Run run, ClusterState cluster) {
        return CheckpointPaths.directoryOf(
                run.report().jobId(), run.snapshots(), cluster.checkpointRoot(), isFlat(cluster));
    }

    private static boolean isFlat(ClusterState cluster) {
        return cluster.setup() != null && cluster.setup().flatCheckpoints();
    }
}
