package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Vitals;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.util.Optional;

/** A run's last checkpoint took most of its timeout. */
final class CheckpointsSlow extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        return slowerThan(run, setting(run, RuleKey.PERCENT));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return slowerThan(run, setting(run, RuleKey.PERCENT) * 0.75).isPresent();
    }

    private Optional<AlertRecord> slowerThan(RunContext run, double percent) {
        long timeout = run.checkpointing().map(Vitals.Checkpointing::timeoutMs).orElse(0L);
        String fix =
                "A checkpoint that takes longer fails. Under back pressure, set execution.checkpointing.unaligned.enabled: true. Otherwise raise execution.checkpointing.timeout.";
        long took = run.checkpoints().map(Vitals.Checkpoints::durationMs).orElse(0L);
        if (timeout == 0 || took * 100.0 <= timeout * percent) {
            return Optional.empty();
        }
        String problem =
                "took " + Wording.span(took) + " for a checkpoint, and its timeout is " + Wording.span(timeout);
        return Optional.of(alert(run, run.sinceLastCheckpoint(), problem, fix));
    }
}
