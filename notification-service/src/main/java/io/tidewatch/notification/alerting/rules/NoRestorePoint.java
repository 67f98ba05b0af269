package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.restore.RestorePoints;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A streaming job's checkpoints are off, in memory, or not retained. */
final class NoRestorePoint extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        Vitals.Checkpointing config = run.checkpointing().orElse(null);
        Snapshot last = run.run().snapshots().checkpoint();
        if (config == null) {
            return Optional.empty();
        }
        List<String> fixes = new ArrayList<>();

        if (config.intervalMs() == null) {
            fixes.add("execution.checkpointing.interval: 1 min");
        }
        if (RestorePoints.isInMemory(config, last)) {
            fixes.add("execution.checkpointing.dir (before Flink 1.20, state.checkpoints.dir) to a durable directory");
        }
        if (!config.retained()) {
            fixes.add("execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION");
        }
        return RestorePoints.whyNoCheckpointStays(config, last)
                .map(state -> alert(
                        run,
                        "settings",
                        "will leave nothing to restore from: its checkpoints are " + state,
                        "Set " + String.join(", and ", fixes) + "."));
    }

    @Override
    public boolean isMutedWhileUnreachable() {
        return false;
    }
}
