package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Streaming;
import io.tidewatch.events.Streaming.FailedQuery;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.util.List;
import java.util.Optional;

/** A Structured Streaming query ended with an error, and its driver goes on without it. */
final class QueryFailed extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        List<String> names =
                failed(run).stream().map(FailedQuery::name).sorted().toList();
        String problem =
                "goes on without its failed " + (names.size() == 1 ? "query " : "queries ") + Wording.some(names);
        return failed(run).stream()
                .min(comparing(FailedQuery::since))
                .filter(first -> run.hasReached(first.since().plus(setting(run, RuleKey.AFTER))))
                .map(first -> alert(run, first.runId(), problem, first.error())
                        .withFailureText(requireNonNullElse(first.trace(), first.error())));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return !failed(run).isEmpty();
    }

    private static List<FailedQuery> failed(RunContext run) {
        return run.streaming().map(Streaming::failedQueries).orElse(List.of());
    }
}
