package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Severity;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.health.Restarts;
import io.tidewatch.settings.RuleSetting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A run restarts again and again. */
final class RestartLoop extends RunRule {
    private static final RuleSetting<Long> COUNT = RuleSetting.number("count", 3, Restarts.MAX_TIMES);
    private static final RuleSetting<Duration> WITHIN = RuleSetting.duration("within", "10m");

    RestartLoop() {
        super("restart-loop", Severity.CRITICAL, COUNT, WITHIN);
    }

    @Override
    Optional<AlertRecord> check(RunContext run) {
        List<Instant> recent = recentRestarts(run);
        if (recent.size() < setting(run, COUNT)) {
            return Optional.empty();
        }
        String problem =
                "keeps restarting: " + setting(run, COUNT) + " times or more in " + Wording.span(setting(run, WITHIN));
        return Optional.of(alert(run, recent.get(recent.size() - 1), problem, null));
    }

    @Override
    boolean staysOpen(RunContext run, String episode) {
        return !recentRestarts(run).isEmpty();
    }

    List<Instant> recentRestarts(RunContext run) {
        return run.restartsWithin(setting(run, WITHIN));
    }
}
