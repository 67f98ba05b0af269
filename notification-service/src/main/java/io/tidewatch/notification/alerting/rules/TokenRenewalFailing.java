package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.TokenReport;
import io.tidewatch.notification.alerting.AlertChanges;

/** The token service has failed twice in a row to renew or replace a grant's tokens. */
final class TokenRenewalFailing extends Rule implements GrantRule {
    @Override
    public AlertChanges evaluate(TokenReport report, GeneralContext context) {
        // After a restart the token service counts from 1 again, which is not a recovery.
        boolean failing = report.failures() >= (context.open().stream().anyMatch(this::owns) ? 1 : 2);
        String problem = "The tokens of grant " + report.grant() + " cannot be renewed";
        return context.setGrantAlert(this, failing, problem, report);
    }
}
