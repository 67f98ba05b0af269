package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.QueryRun;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleKey;
import java.util.Optional;
import java.util.stream.Stream;

/** A batch of a Structured Streaming query does not end. An idle query, and one that waits for its trigger, run no batch. */
final class QueryStalled extends RunRule {
    /** Of {@code after}. A query's first batch reads all that has come in while it was down. */
    private static final int FIRST_BATCH = 4;

    @Override
    Optional<AlertRecord> check(RunContext run) {
        long afterMs = setting(run, RuleKey.AFTER).toMillis();
        return slowQueries(run.run())
                .filter(query -> batchesOf(query).runningMs()
                        >= afterMs * (batchesOf(query).longestMs() == null ? FIRST_BATCH : 1))
                .findFirst()
                .map(query -> alert(
                        run,
                        episode(query),
                        "has a batch of query " + query.name() + " that has run for "
                                + Wording.span(batchesOf(query).runningMs()),
                        cause(query)));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return slowQueries(run.run()).map(QueryStalled::episode).anyMatch(alert.episode()::equals);
    }

    static Stream<QueryRun> slowQueries(Run run) {
        return run.queries().stream()
                .filter(query -> query.runs()
                        && query.batches() != null
                        && query.batches().runsFarLongerThanUsual());
    }

    private static QueryRun.Batches batchesOf(QueryRun query) {
        return requireNonNull(query.batches());
    }

    private static String episode(QueryRun query) {
        return query.runId() + " after " + query.batchId();
    }

    private static String cause(QueryRun query) {
        Long longestMs = batchesOf(query).longestMs();
        return (longestMs == null
                        ? "It is the first batch since the query started."
                        : "Its longest recent batch took " + Wording.span(longestMs) + ".")
                + " In the Spark UI, look for a task that does not end. If no job runs, take a thread dump of the driver.";
    }
}
