package io.tidewatch.notification.intake;

import static java.util.stream.Collectors.toSet;

import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.recovery.Effects;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What has to happen once a batch is committed.
 *
 * @param alertsChanged a message may be ready to send
 * @param runsToCheckLater no alert waits for their checks
 * @param dueClusters a heartbeat has reached a time that their rules wait for
 */
@RecordBuilder
public record FollowUp(
        boolean alertsChanged,
        Set<UUID> runsToCheck,
        List<RecoveryOrdered> orders,
        Set<UUID> firedAlerts,
        Set<UUID> runsWithANewCause,
        Set<UUID> runsToCheckLater,
        Set<String> dueClusters)
        implements FollowUpBuilder.With {
    public static final FollowUp NONE =
            new FollowUp(false, Set.of(), List.of(), Set.of(), Set.of(), Set.of(), Set.of());
    static final FollowUp ALERTS_CHANGED = NONE.withAlertsChanged(true);

    static FollowUp of(AlertChanges alerts) {
        // One that is held cannot be sent before the check that is asked for now.
        return NONE.withAlertsChanged(!alerts.resolved().isEmpty()
                        || alerts.fired().stream().anyMatch(alert -> alert.heldUntil() == null))
                .withRunsToCheck(Set.copyOf(AlertRecord.shownRunsOf(alerts.fired())))
                .withFiredAlerts(alerts.fired().stream().map(AlertRecord::id).collect(toSet()));
    }

    public FollowUp and(Effects recoveries) {
        return and(NONE.withRunsToCheck(recoveries.runsToCheck()).withOrders(recoveries.orders()));
    }

    public FollowUp and(FollowUp other) {
        return new FollowUp(
                alertsChanged || other.alertsChanged,
                union(runsToCheck, other.runsToCheck),
                Stream.concat(orders.stream(), other.orders.stream()).toList(),
                union(firedAlerts, other.firedAlerts),
                union(runsWithANewCause, other.runsWithANewCause),
                union(runsToCheckLater, other.runsToCheckLater),
                union(dueClusters, other.dueClusters));
    }

    private static <T> Set<T> union(Set<T> one, Set<T> other) {
        return Stream.concat(one.stream(), other.stream()).collect(toSet());
    }
}
