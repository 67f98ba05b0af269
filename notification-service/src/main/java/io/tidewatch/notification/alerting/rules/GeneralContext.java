package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Ids;
import io.tidewatch.events.Severity;
import io.tidewatch.events.TokenReport;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.Labels;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For a rule that is about no cluster. {@code open} are the open alerts about the same thing. */
public record GeneralContext(List<AlertRecord> open, AlertPolicy policy, Instant now) {
    /** {@code id} must differ from that of every earlier alert. */
    AlertRecord alert(Rule rule, UUID id, String subject, String summary, @Nullable String cause) {
        Severity severity = policy.severity(rule.name(), Labels.NONE);
        return AlertRecord.of(id, rule.name(), severity, null, subject, Labels.NONE, now)
                .saying(summary, cause, List.of());
    }

    /** Opens the rule's alert about a grant, or resolves it. */
    AlertChanges setGrantAlert(Rule rule, boolean firing, String problem, TokenReport report) {
        String expiry = report.diesAt()
                .map(time -> "Its jobs lose their token at " + Wording.time(time))
                .orElse("It has no token that we know of");
        UUID id = Ids.of(rule.name(), report.grant(), report.observedAt());
        AlertRecord alert = alert(rule, id, "grant " + report.grant(), problem + ". " + expiry, report.cause())
                .withGrantName(report.grant());
        boolean isNew = firing && open.stream().noneMatch(rule::owns);
        return rule.changes(isNew ? Stream.of(alert) : Stream.empty(), open, any -> firing);
    }
}
