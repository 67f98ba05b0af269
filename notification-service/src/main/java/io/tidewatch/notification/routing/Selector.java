package io.tidewatch.notification.routing;

import io.tidewatch.events.Severity;
import io.tidewatch.settings.AlertSettings;
import io.tidewatch.settings.NamePattern;
import io.tidewatch.settings.Owners;
import io.tidewatch.settings.RuleType;
import java.util.List;
import java.util.Optional;

/** Picks alerts. All that is given has to fit. */
public record Selector(
        Optional<List<String>> sources,
        Optional<NamePattern> job,
        Optional<List<String>> users,
        Optional<List<String>> queues,
        Optional<List<String>> tags,
        Optional<List<RuleType>> rules,
        Optional<List<Severity>> severities)
        implements AlertSettings.AlertMatch {

    /** One job's silence must not hide another's trouble. */
    boolean picksAll(RuleType rule, Labels labels) {
        return picks(this, rule) && labels.each().allMatch(one -> picks(this, one));
    }

    static boolean picks(AlertSettings.AlertMatch match, RuleType rule) {
        return match.rules().map(wanted -> wanted.contains(rule)).orElse(true)
                && match.severities()
                        .map(wanted -> wanted.contains(rule.severity()))
                        .orElse(true);
    }

    static boolean picks(AlertSettings.JobMatch match, Labels one) {
        return match.sources()
                        .map(wanted -> wanted.stream().anyMatch(one.source()::equals))
                        .orElse(true)
                && match.job()
                        .map(pattern -> one.jobs().stream().anyMatch(pattern::matches))
                        .orElse(true)
                && Owners.pick(match, one.user(), one.queue(), one.tags());
    }
}
