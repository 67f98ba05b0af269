package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Ids;
import io.tidewatch.events.SettingsStatus;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** A service does not use the settings file as it is: the file is wrong, or a change in it needs a restart. */
public final class SettingsRejected extends Rule {
    private static final int MAX_SUMMARY = 300;

    /** Services that have the same problem share one alert. */
    public AlertChanges evaluate(List<SettingsStatus.Problem> problems, GeneralContext context) {
        Map<String, SettingsStatus.Problem> bySubject = problems.stream()
                .collect(toMap(
                        problem -> "settings " + Ids.of(problem.cause()),
                        problem -> problem,
                        BinaryOperator.minBy(comparing(SettingsStatus.Problem::since))));
        return changes(
                bySubject.entrySet().stream().map(found -> alert(found.getKey(), found.getValue(), context)),
                context.open(),
                alert -> bySubject.containsKey(alert.subject()));
    }

    private AlertRecord alert(String subject, SettingsStatus.Problem problem, GeneralContext context) {
        String summary = problem.needsRestart()
                ? "A change of the settings is not applied: "
                : "The changed settings file is not applied: ";
        String advice = problem.needsRestart()
                ? "The other changes are applied. Restart the services."
                : "The earlier settings still hold. Correct the file before a service restarts.";
        return context.alert(
                this,
                Ids.of(name(), subject, problem.since()),
                subject,
                Text.shortened(Text.oneLine(summary + problem.cause()), MAX_SUMMARY),
                Text.message(problem.cause() + ". " + advice));
    }
}
