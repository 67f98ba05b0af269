package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.TokenReport;
import io.tidewatch.notification.alerting.AlertChanges;

/** A rule about a grant. Each report of the token service has all that it needs. */
public interface GrantRule {

    AlertChanges evaluate(TokenReport report, GeneralContext context);
}
