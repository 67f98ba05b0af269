package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.RecoveryStatus;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import java.util.List;

/** A recovery gave up, or its outcome is unknown. The recovery package opens and resolves its alerts. */
public final class RecoveryFailed extends Rule {
    public AlertRecord alert(AlertFactory alerts, Run run, RecoveryStatus recovery) {
        String problem = recovery.state() == RecoveryStatus.State.UNKNOWN
                ? " may or may not have been recovered"
                : " was not recovered";
        return alerts.create(
                this,
                recovery.id().toString(),
                Wording.jobs(List.of(run)) + " on " + run.cluster() + problem,
                recovery.reason(),
                List.of(run));
    }
}
