package io.tidewatch.notification.alerting.rules;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleDefinition;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An alert rule. It is a pure function of state, so evaluating it twice opens nothing twice. Its class has the name of its
 * {@link RuleDefinition}: JobStuck is job-stuck.
 */
public abstract class Rule {
    private final RuleDefinition definition = RuleDefinition.of(getClass());

    public final RuleDefinition definition() {
        return definition;
    }

    public final String name() {
        return definition.toString();
    }

    /** Whether an alert with the subject of a resolved one is news. */
    public boolean canRecur() {
        return true;
    }

    boolean owns(AlertRecord alert) {
        return alert.isOf(definition);
    }

    /** {@code found} may repeat open alerts. A new one resolves at once if it does not stay open. */
    AlertChanges changes(Stream<AlertRecord> found, List<AlertRecord> open, Predicate<AlertRecord> staysOpen) {
        List<AlertRecord> own =
                open.isEmpty() ? open : open.stream().filter(this::owns).toList();
        List<AlertRecord> current = found.toList();
        if (own.isEmpty() && current.isEmpty()) {
            return AlertChanges.NONE;
        }
        Set<String> subjects = own.stream().map(AlertRecord::subject).collect(toSet());
        List<AlertRecord> fired = current.stream()
                .filter(alert -> !subjects.contains(alert.subject()))
                .toList();
        return new AlertChanges(
                fired,
                Stream.concat(own.stream(), fired.stream())
                        .filter(staysOpen.negate())
                        .toList());
    }
}
