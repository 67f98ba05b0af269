package io.tidewatch.notification.alerting.routing;

import io.tidewatch.events.Diagnosis.Category;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The receivers of some alerts, by what is known of their failures now. */
public record AlertRoutes(AlertPolicy policy, Map<UUID, Run> runs, Instant now) {
    /** Without a route by category, no run is read and nothing is diagnosed. */
    public static AlertRoutes of(Handle handle, AlertPolicy policy, List<AlertRecord> alerts, Instant now) {
        List<UUID> runs = policy.routesByCategory() ? AlertRecord.failedRunsOf(alerts) : List.of();
        return new AlertRoutes(policy, new RunStore(handle).mapById(runs), now);
    }

    /** Empty for an alert that is not about a failure. */
    public static Optional<Category> categoryOf(Handle handle, AlertPolicy policy, AlertRecord alert) {
        return policy.category(alert, new RunStore(handle).mapById(AlertRecord.failedRunsOf(List.of(alert))));
    }

    /** Whether its receivers depend on a cause that may still come within the hold. */
    boolean awaitsCause(AlertRecord alert) {
        return policy.routesByCategory()
                && alert.failedRun().isPresent()
                && alert.failureAmong(runs).isEmpty()
                && now.isBefore(alert.startedAt().plus(AlertRecord.MAX_HOLD));
    }

    /** Each receiver, with the routes that lead there. */
    public Map<String, List<String>> receivers(AlertRecord alert) {
        if (awaitsCause(alert)) {
            return policy.routesInAnyCategory(alert);
        }
        Category category =
                policy.routesByCategory() ? policy.category(alert, runs).orElse(null) : null;
        return policy.routes(alert, category);
    }
}
