package io.tidewatch.notification.intake;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.RecoveryOrdered;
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
 */
public record FollowUp(
        boolean alertsChanged,
        Set<UUID> runsToCheck,
        List<RecoveryOrdered> orders,
        Set<UUID> firedAlerts,
        Set<UUID> runsWithANewCause,
        Set<UUID> runsToCheckLater) {
    static final FollowUp NONE = new FollowUp(false, Set.of());

    FollowUp(boolean alertsChanged, Set<UUID> runsToCheck) {
        this(alertsChanged, runsToCheck, List.of());
    }

    public FollowUp(boolean alertsChanged, Set<UUID> runsToCheck, List<RecoveryOrdered> orders) {
        this(alertsChanged, runsToCheck, orders, Set.of(), Set.of(), Set.of());
    }

    FollowUp and(Effects recoveries) {
        return and(new FollowUp(false, recoveries.runsToCheck(), recoveries.orders()));
    }

    FollowUp and(FollowUp other) {
        return new FollowUp(
                alertsChanged || other.alertsChanged,
                union(runsToCheck, other.runsToCheck),
                Stream.concat(orders.stream(), other.orders.stream()).toList(),
                union(firedAlerts, other.firedAlerts),
                union(runsWithANewCause, other.runsWithANewCause),
                union(runsToCheckLater, other.runsToCheckLater));
    }

    private static Set<UUID> union(Set<UUID> one, Set<UUID> other) {
        return Stream.concat(one.stream(), other.stream()).collect(toSet());
    }
}
