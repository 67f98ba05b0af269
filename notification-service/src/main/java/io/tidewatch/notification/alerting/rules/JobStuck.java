package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.util.Optional;

/** A live run has not been running for some time. */
final class JobStuck extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        String state = run.run().state() == JobState.RUNNING
                ? "starting its tasks or waiting for slots"
                : run.run().state().name();
        return Optional.ofNullable(run.health().idleSince())
                .filter(since -> run.clock().hasReached(since.plus(setting(run, RuleKey.AFTER))))
                .map(since ->
                        alert(run, since, "has not run since " + Wording.time(since) + ", and is " + state, null));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return run.health().idleSince() != null;
    }
}
