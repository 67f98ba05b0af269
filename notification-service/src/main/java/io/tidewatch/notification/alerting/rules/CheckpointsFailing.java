package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.util.Optional;

/** Several of a run's checkpoints have failed in a row. */
final class CheckpointsFailing extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        return run.checkpoints()
                .filter(last -> last.failedInARow() >= setting(run, RuleKey.COUNT))
                .map(last -> alert(
                                run,
                                run.sinceLastCheckpoint(),
                                "has failed " + last.failedInARow() + " checkpoints in a row",
                                last.failure())
                        .withFailureText(last.failure()));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return run.sinceLastCheckpoint().equals(alert.episode());
    }
}
