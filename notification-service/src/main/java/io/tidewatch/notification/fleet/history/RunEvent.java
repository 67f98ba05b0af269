package io.tidewatch.notification.fleet.history;

import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** A restart or a failed checkpoint, dated by our clock. */
public record RunEvent(UUID run, Instant at, Kind kind) {
    public enum Kind {
        RESTART,
        CHECKPOINT_FAILED
    }

    /** Checkpoints that fail between two reports count as one. */
    public static Stream<RunEvent> between(Run before, Run after) {
        List<Instant> known = before.health().restarts().times();
        Stream<RunEvent> restarts = after.health().restarts().times().stream()
                .filter(time -> !known.contains(time))
                .map(time -> new RunEvent(after.id(), time, Kind.RESTART));
        boolean checkpointed = !Objects.equals(
                before.snapshots().checkpoint(), after.snapshots().checkpoint());
        boolean failed = after.state().isLive() && failedInARow(after) > (checkpointed ? 0 : failedInARow(before));
        return failed
                ? Stream.concat(
                        restarts, Stream.of(new RunEvent(after.id(), after.lastSeenAt(), Kind.CHECKPOINT_FAILED)))
                : restarts;
    }

    private static int failedInARow(Run run) {
        Vitals.Checkpoints checkpoints = run.report().vitals().checkpoints();
        return checkpoints == null ? 0 : checkpoints.failedInARow();
    }
}
