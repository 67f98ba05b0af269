package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Vitals;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.util.Optional;

/** A run's checkpoints are much larger than a day ago. */
final class StateGrowing extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        return overLimits(run, 1);
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return overLimits(run, 0.5).isPresent();
    }

    /** Both limits are multiplied by {@code factor}. */
    private Optional<AlertRecord> overLimits(RunContext run, double factor) {
        long bytes = run.checkpoints().map(Vitals.Checkpoints::bytes).orElse(0L);
        String fix = run.run().isSparkStream()
                ? "State that is never cleared grows until the executors run out of memory. Give the query a watermark, or its state a timeout."
                : "State that is never cleared grows until checkpoints time out. Give it a time to live: table.exec.state.ttl in SQL, StateTtlConfig in code.";
        return run.health()
                .sizeADayAgo()
                .filter(then -> bytes > factor * setting(run, RuleKey.MEGABYTES) * Wording.MEGABYTE)
                .filter(then -> bytes >= then.bytes() * (1 + factor * setting(run, RuleKey.PERCENT) / 100))
                .map(then -> alert(
                        run,
                        then.at(),
                        "has grown its state from " + Wording.size(then.bytes()) + " to " + Wording.size(bytes)
                                + " in a day",
                        fix));
    }
}
