package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A run restarts again and again. */
final class RestartLoop extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        List<Instant> recent = recentRestarts(run);
        if (recent.size() < setting(run, RuleKey.COUNT)) {
            return Optional.empty();
        }
        String problem = "keeps restarting: " + setting(run, RuleKey.COUNT) + " times or more in "
                + Wording.span(setting(run, RuleKey.WITHIN));
        return Optional.of(alert(run, recent.get(recent.size() - 1), problem, null));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return !recentRestarts(run).isEmpty();
    }

    List<Instant> recentRestarts(RunContext run) {
        return run.restartsWithin(setting(run, RuleKey.WITHIN));
    }
}
