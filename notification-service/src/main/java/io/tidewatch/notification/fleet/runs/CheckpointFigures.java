package io.tidewatch.notification.fleet.runs;

import io.tidewatch.events.Vitals;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint changes in a run's vitals and health. PostgreSQL logs a row from its first changed byte to its last. So
 * an event that brings only a checkpoint leaves those two large columns alone, and adds this to the snapshots column.
 */
public record CheckpointFigures(long bytes, long durationMs) {

    /** The snapshots column, as far as it is about this. */
    public record Column(@Nullable CheckpointFigures checkpointFigures) {}

    /** Empty if the run has changed in more than its snapshots, the time at which they were seen, and their figures. */
    static Optional<CheckpointFigures> between(Run stored, Run next) {
        return Optional.ofNullable(next.report().vitals().checkpoints())
                .map(checkpoints -> new CheckpointFigures(checkpoints.bytes(), checkpoints.durationMs()))
                .filter(figures -> next.state().isLive()
                        && next.report().snapshots() != null
                        && next.equals(figures.addTo(stored.withReport(stored.report()
                                        .withSnapshots(next.report().snapshots()))
                                .withLastSeenAt(next.lastSeenAt()))));
    }

    Run addTo(Run run) {
        Vitals vitals = run.report().vitals().withCheckpoints(new Vitals.Checkpoints(bytes, durationMs, 0, null, null));
        return run.withReport(run.report().withVitals(vitals))
                .withHealth(run.health().checkpointedAt(run.lastSeenAt()));
    }
}
