package io.tidewatch.notification.intake;

import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.logs.LogRequester;
import io.tidewatch.notification.alerting.routing.AlertHolds;
import io.tidewatch.notification.recovery.RecoveryScheduler;
import io.tidewatch.notification.restore.LaterChecks;
import io.tidewatch.notification.restore.RestoreChecks;
import io.tidewatch.service.Outages;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

/** Does what follows a batch. If that fails, or the service dies before it, only time is lost: a held alert is sent when its hold ends. */
@Singleton
record FollowUps(
        RestoreChecks checks,
        LaterChecks laterChecks,
        AlertHolds holds,
        RecoveryScheduler recoveries,
        LogRequester logRequester,
        StormStatistics statistics,
        Outages outages) {

    void run(FollowUp followUp) {
        statistics.alertsOpened(followUp.firedAlerts().size());
        recoveries.sendOrders(followUp.orders());
        laterChecks.add(followUp.runsToCheckLater());
        logRequester.after(followUp.firedAlerts(), followUp.runsWithANewCause());
        if (followUp.alertsChanged() || !followUp.runsToCheck().isEmpty()) {
            try {
                outages.outlast("store events", () -> {
                    checks.request(followUp.runsToCheck());
                    if (followUp.alertsChanged()) {
                        holds.sendWhatIsReady();
                    }
                    return followUp;
                });
            } catch (RuntimeException e) {
                Logger.getLogger(FollowUps.class).errorf("Cannot check restore points: %s", Text.reason(e));
            }
        }
    }
}
