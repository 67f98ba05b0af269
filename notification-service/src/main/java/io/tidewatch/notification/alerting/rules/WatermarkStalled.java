package io.tidewatch.notification.alerting.rules;

import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Flow;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.health.FlowHistory;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.RuleKey;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Records flow in a job with event time, and its watermark does not move. Its windows and timers then never fire. */
final class WatermarkStalled extends RunRule {
    /** A late record before a long pause and another after it are no flow. */
    private static final int MIN_READINGS = 3;

    /** The episode of a job that has had no watermark yet. */
    private static final String NONE_YET = "none";

    private final Backpressure backpressure = new Backpressure();

    @Override
    Optional<AlertRecord> check(RunContext run) {
        FlowHistory history = run.health().flowHistory();
        Instant since = history.heldSince();
        Flow flow = run.flow().orElse(null);
        if (flow == null
                || flow.heldWatermark() == null
                || since == null
                || history.heldReadings() < MIN_READINGS
                || !run.hasLasted(since, flow.at(), setting(run, RuleKey.AFTER), setting(run, RuleKey.WARM_UP))
                || backpressure.fires(run)) {
            return Optional.empty();
        }
        Flow.HeldWatermark held = flow.heldWatermark();
        String problem = "has had a stalled watermark since " + Wording.time(since) + ", held back by "
                + FlowWording.operator(held.source());
        String state = flow.watermark() == null
                ? "has no watermark yet"
                : "has the watermark " + Wording.time(flow.watermark());
        String cause = "The operator %s gets records, and %s. %s"
                .formatted(FlowWording.operator(held.operator()), state, reason(held));
        return Optional.of(alert(run, episode(history), problem, cause));
    }

    private static String reason(Flow.HeldWatermark held) {
        String source = FlowWording.operator(held.source());
        String cure = " Set an idle timeout: withIdleness, or table.exec.source.idle-timeout.";
        if (held.sourceIsIdle()) {
            return source + " sends no records." + cure;
        }
        if (held.idleSubtasks().isEmpty()) {
            return "Check " + source
                    + " for a partition without records, and for timestamps that stand still or lie in the future.";
        }
        String indexes = held.idleSubtasks().stream().map(String::valueOf).collect(joining(", "));
        return (held.idleSubtasks().size() == 1
                                ? "Subtask %s of %s sends no records."
                                : "Subtasks %s of %s send no records.")
                        .formatted(indexes, source)
                + cure;
    }

    private static String episode(FlowHistory history) {
        return Objects.toString(history.watermark(), NONE_YET);
    }

    @Override
    Set<RuleDefinition> yieldsTo(RunContext run) {
        return Set.of(RuleDefinition.BACKPRESSURE);
    }

    /** Until the watermark moves. */
    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return episode(run.health().flowHistory()).equals(alert.episode());
    }
}
