package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.naturalOrder;

import io.tidewatch.notification.alerting.AlertRecord;
import java.util.Optional;

/** A run has restarted recently. */
final class JobRestarted extends RunRule {
    private static final RestartLoop LOOP = new RestartLoop();

    @Override
    Optional<AlertRecord> check(RunContext run) {
        return LOOP.recentRestarts(run).stream()
                .max(naturalOrder())
                .map(last -> alert(run, last, "restarted at " + Wording.time(last), null));
    }
}
