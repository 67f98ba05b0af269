package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Flow;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.health.FlowHistory;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.RuleKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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
        if (run.run().isSparkStream()) {
            return Optional.of(alert(
                    run,
                    episode(history),
                    "has had a stalled watermark since " + Wording.time(since) + ", in query " + held.source(),
                    "The query gets records, and its watermark stays at %s. Look for timestamps that stand still, or for one that was far in the future."
                            .formatted(Wording.time(requireNonNull(flow.watermark())))));
        }
        long aheadMs = -requireNonNullElse(flow.watermarkLagMs(), 0L);
        if (aheadMs > 0) {
            return Optional.of(inTheFuture(run, history, held, Duration.ofMillis(aheadMs)));
        }
        String problem = "has had a stalled watermark since " + Wording.time(since) + ", held back by "
                + FlowWording.operator(held.source());
        String state = flow.watermark() == null
                ? "has no watermark yet"
                : "has the watermark " + Wording.time(flow.watermark());
        String cause = "The operator %s gets records, and %s. %s"
                .formatted(
                        FlowWording.operator(held.operator()),
                        state,
                        idleInput(held)
                                .orElse("Check " + FlowWording.operator(held.source())
                                        + " for a partition without records, and for timestamps that stand still."));
        return Optional.of(alert(run, episode(history), problem, cause));
    }

    private AlertRecord inTheFuture(RunContext run, FlowHistory history, Flow.HeldWatermark held, Duration ahead) {
        String problem = "has a watermark " + FlowWording.time((double) ahead.toSeconds()) + " in the future";
        String cause = ("The operator %s has the watermark %s, so its windows drop records with a correct time as late."
                        + " Look for a wrong timestamp in %s, filter it out, and restart the job.")
                .formatted(
                        FlowWording.operator(held.operator()),
                        Wording.time(requireNonNull(history.watermark())),
                        FlowWording.operator(held.source()));
        // Local time that is read as UTC is hours ahead and does no harm, so then an idle input may be the trouble.
        Optional<String> idle = idleInput(held).filter(unused -> ahead.toDays() == 0);
        return alert(run, episode(history), problem, FlowWording.sentences(Stream.of(Optional.of(cause), idle)));
    }

    private static Optional<String> idleInput(Flow.HeldWatermark held) {
        String source = FlowWording.operator(held.source());
        return Optional.of(source + " sends no records.")
                .filter(unused -> held.sourceIsIdle())
                .or(() -> naming(
                        held.idlePartitions(),
                        "Partition %s of %s gets no records.",
                        "Partitions %s of %s get no records.",
                        source))
                .or(() -> naming(
                        held.idleSubtasks(),
                        "Subtask %s of %s sends no records.",
                        "Subtasks %s of %s send no records.",
                        source))
                .map(idle -> idle + " Set an idle timeout: withIdleness, or table.exec.source.idle-timeout.");
    }

    private static Optional<String> naming(List<?> idle, String one, String several, String source) {
        String names = idle.stream().map(String::valueOf).collect(joining(", "));
        return idle.isEmpty()
                ? Optional.empty()
                : Optional.of((idle.size() == 1 ? one : several).formatted(names, source));
    }

    private static String episode(FlowHistory history) {
        return Objects.toString(history.watermark(), NONE_YET);
    }

    @Override
    boolean leavesItToAnother(RunContext run) {
        return run.standsStill();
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
