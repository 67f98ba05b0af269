package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Flow;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.time.Instant;
import java.util.Optional;

/** One subtask is busy all the time, and has most of its operator's records. */
final class DataSkew extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        Instant since = run.health().flowHistory().skewedSince();
        if (since == null) {
            return Optional.empty();
        }
        return run.flow()
                .filter(flow ->
                        run.hasLasted(since, flow.at(), setting(run, RuleKey.AFTER), setting(run, RuleKey.WARM_UP)))
                .map(Flow::bottleneck)
                .map(bottleneck -> alert(
                        run,
                        since,
                        "has had data skew in " + FlowWording.operator(bottleneck.operator()) + " since "
                                + Wording.time(since),
                        FlowWording.explain(bottleneck)));
    }

    /** Until a reading shows no skew. One that could not compare the subtasks, as after a restart, shows nothing. */
    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return run.flow()
                .filter(flow -> flow.bottleneck() == null
                        ? flow.recordsPerSecond() != null
                        : flow.bottleneck().reason() != null
                                && flow.bottleneck().reason() != Flow.Reason.SKEW)
                .isEmpty();
    }
}
