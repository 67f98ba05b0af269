package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Flow;
import io.tidewatch.events.JobType;
import io.tidewatch.events.Severity;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.health.FlowHistory;
import io.tidewatch.notification.fleet.health.LoadHistory;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.RuleKey;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A run's sources read nothing, though they did before, or though records wait. */
final class NoRecords extends RunRule {

    /** In percent. Sources that wait this much have records, and cannot hand them on. */
    private static final int BLOCKED = 50;

    @Override
    Optional<AlertRecord> check(RunContext run) {
        return ofQueries(run).or(() -> ofSources(run));
    }

    /** Spark's gauges repeat the last batch, so only its checkpoint and its broker show that it reads nothing. */
    private Optional<AlertRecord> ofQueries(RunContext run) {
        return recordsWaitSince(run)
                .filter(since -> run.hasLasted(
                        since,
                        run.backlog().orElseThrow().last().at(),
                        setting(run, RuleKey.AFTER)
                                .plus(run.streaming().orElseThrow().longestTrigger()),
                        setting(run, RuleKey.WARM_UP)))
                .map(since -> alert(
                                run,
                                since + " backlog",
                                "has read no records since " + Wording.time(since),
                                Wording.count(run.backlog().orElseThrow().last().pendingRecords())
                                        + " records wait in Kafka, and its query starts no batch. Check the driver's log for a connection or an authorization error.")
                        .withVariant(AlertRecord.Variant.BACKLOG));
    }

    private static Optional<Instant> recordsWaitSince(RunContext run) {
        RunData.Reading reading = run.data().reading();
        return run.backlog()
                .map(LoadHistory::backlog)
                .filter(series -> !run.run().queries().isEmpty()
                        && reading != null
                        && reading.rate() == 0
                        && !series.points().isEmpty())
                .map(series -> Collections.max(
                        List.of(series.first().at(), requireNonNull(reading).snapshotAt())));
    }

    private Optional<AlertRecord> ofSources(RunContext run) {
        FlowHistory history = run.health().flowHistory();
        Instant since = history.noRecordsSince();
        Flow flow = run.flow().orElse(null);
        if (flow == null || since == null || !isUnexpected(run)) {
            return Optional.empty();
        }
        Instant backlogSince = history.backlogSince();
        Instant start = backlogSince == null ? since : Collections.max(List.of(since, backlogSince));
        if (!run.hasReached(
                run.afterWarmUp(start, setting(run, RuleKey.WARM_UP)).plus(setting(run, RuleKey.AFTER)))) {
            return Optional.empty();
        }
        String problem = "has read no records"
                + (flow.sources().isEmpty() ? "" : " from " + Wording.some(flow.sources()))
                + " since " + Wording.time(since);
        return Optional.of(
                backlogSince == null
                        ? alert(run, since, problem, cause(flow))
                                .withSeverity(values(run).severityOr(Severity.INFO))
                        : alert(run, since + " backlog", problem, cause(flow))
                                .withVariant(AlertRecord.Variant.BACKLOG));
    }

    private static String cause(Flow flow) {
        Long backlog = flow.backlog();
        boolean waiting = backlog != null && backlog > 0;
        String facts = backlog == null
                ? "Its sources do not say whether records wait."
                : (waiting ? Wording.count(backlog) : "No") + " records wait at its sources.";
        if (flow.bottleneck() != null) {
            return facts + " The operator "
                    + FlowWording.operator(flow.bottleneck().operator())
                    + " is busy all the time, and may hang. Take a thread dump of its TaskManager.";
        }
        return facts
                + (waiting
                        ? " Check the TaskManagers' logs for a connection or an authorization error."
                        : " Check the systems that write to their input.");
    }

    /** Whether it fires if nothing changes. */
    boolean willFire(RunContext run) {
        return values(run).enabled()
                && (recordsWaitSince(run).isPresent()
                        || (run.flow().filter(Flow::readsNothing).isPresent() && isUnexpected(run)));
    }

    /** A batch job's sources finish long before it does. */
    private static boolean isUnexpected(RunContext run) {
        FlowHistory history = run.health().flowHistory();
        return (history.hasRead() || history.backlogSince() != null)
                && run.run().report().vitals().type() != JobType.BATCH
                && run.load()
                        .filter(load -> load.last().backpressure() > BLOCKED)
                        .isEmpty();
    }

    @Override
    Set<RuleDefinition> yieldsTo(RunContext run) {
        return Set.of(RuleDefinition.SOURCE_LAG);
    }

    @Override
    boolean leavesItToAnother(RunContext run) {
        return run.standsStill();
    }

    /** Until it reads again. The advice also gives way to the alert about a backlog. */
    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        if (!run.run().queries().isEmpty()) {
            return recordsWaitSince(run).isPresent();
        }
        boolean replaced =
                alert.variant() == null && check(run).map(AlertRecord::variant).isPresent();
        return !replaced && run.flow().filter(Flow::readsRecords).isEmpty();
    }
}
