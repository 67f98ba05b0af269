package io.tidewatch.notification.fleet.runs;

import io.tidewatch.events.Flow;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.health.FlowHistory;
import io.tidewatch.notification.fleet.health.LoadHistory;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a checkpoint or a flow reading changes in a live run. What changes most often comes last.
 *
 * @param checkpoint a path without a slash is in the directory of the run's stored checkpoint
 */
public record LatestReadings(
        @Nullable Flow flow,
        Vitals.@Nullable Load load,
        @Nullable LoadHistory loadHistory,
        FlowHistory flowHistory,
        @Nullable Snapshot checkpoint,
        Vitals.@Nullable Checkpoints checkpoints,
        @Nullable Instant quietSince,
        Instant seenAt) {

    /** Empty if the run has changed in more than these. */
    static Optional<LatestReadings> between(Run stored, Run next) {
        Vitals vitals = next.report().vitals();

        LatestReadings latest = new LatestReadings(
                vitals.flow(),
                vitals.load(),
                next.health().loadHistory(),
                next.health().flowHistory(),
                withoutItsDirectory(next),
                vitals.checkpoints(),
                next.health().quietSince(),
                next.lastSeenAt());
        // Queries find runs by the directory in the snapshots column. A graph is large, and must not stay in the row.
        boolean fits = directoryOf(stored).equals(directoryOf(next)) && !hasAGraph(stored) && !hasAGraph(next);
        return Optional.of(latest).filter(unused -> fits && next.equals(latest.addTo(stored)));
    }

    private static @Nullable Snapshot withoutItsDirectory(Run run) {
        Snapshot checkpoint = run.snapshots().checkpoint();
        String path = checkpoint == null ? null : checkpoint.path();
        return checkpoint == null || path == null
                ? checkpoint
                : checkpoint.withPath(path.substring(path.lastIndexOf('/') + 1));
    }

    private static Snapshot inTheDirectoryOf(Run run, Snapshot checkpoint) {
        String path = checkpoint.path();
        return path == null || path.contains("/")
                ? checkpoint
                : checkpoint.withPath(directoryOf(run).orElse("") + path);
    }

    private static boolean hasAGraph(Run run) {
        Flow flow = run.report().vitals().flow();
        return flow != null && flow.graph() != null;
    }

    private static Optional<String> directoryOf(Run run) {
        return Optional.ofNullable(run.snapshots().checkpoint())
                .map(checkpoint -> Objects.requireNonNullElse(checkpoint.path(), ""))
                .map(path -> path.substring(0, path.lastIndexOf('/') + 1));
    }

    /** Changes nothing if the run has ended or has been seen since. */
    Run addTo(Run run) {
        if (!run.state().isLive() || !seenAt.isAfter(run.lastSeenAt())) {
            return run;
        }
        JobReport report = run.report();
        return run.withReport(report.with()
                        .snapshots(
                                checkpoint == null
                                        ? report.snapshots()
                                        : run.snapshots().withCheckpoint(inTheDirectoryOf(run, checkpoint)))
                        .vitals(report.vitals()
                                .with()
                                .flow(flow)
                                .load(load)
                                .checkpoints(checkpoints)
                                .build())
                        .build())
                .withHealth(run.health().withReadings(quietSince, loadHistory, flowHistory))
                .withLastSeenAt(seenAt);
    }
}
