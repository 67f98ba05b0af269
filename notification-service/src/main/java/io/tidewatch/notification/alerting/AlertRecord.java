package io.tidewatch.notification.alerting;

import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Ids;
import io.tidewatch.events.Masking;
import io.tidewatch.events.RecoveryStatus;
import io.tidewatch.events.Severity;
import io.tidewatch.notification.alerting.messages.AlertPresenter;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An alert as it is stored. {@link AlertPresenter} adds what is known of its runs.
 *
 * @param rule may be one that only a later release knows
 * @param subject what it is about. A rule has at most one open alert for a subject. It is only compared, and never parsed.
 * @param episode tells it from the earlier and later alerts of its rule about the same run or job. Otherwise empty.
 * @param job set by the rules that compare the runs of a job
 * @param blindSpots for monitor-blind, the services that are silent or what cannot be read
 * @param isStorm it only groups other alerts
 * @param cause null where the cause is its run's, which may still arrive
 * @param heldUntil nothing is sent before then, unless its runs' causes and restore points arrive sooner
 * @param storm the storm that groups it
 * @param muted why nothing is being sent
 * @param silence the one that mutes it
 * @param failure what is diagnosed, where {@code cause} is the engine's text and not our own
 */
@RecordBuilder
public record AlertRecord(
        UUID id,
        String rule,
        Severity severity,
        @Nullable String cluster,
        String subject,
        String episode,
        @Nullable Variant variant,
        @Nullable UUID job,
        @Nullable String grantName,
        List<String> blindSpots,
        boolean isStorm,
        String summary,
        @Nullable String cause,
        List<UUID> runs,
        Labels labels,
        Instant startedAt,
        @Nullable Instant heldUntil,
        @Nullable Instant resolvedAt,
        @Nullable UUID storm,
        @Nullable String muted,
        @Nullable UUID silence,
        @Nullable Instant acknowledgedAt,
        @Nullable Cause failure,
        @Nullable RecoveryStatus recovery)
        implements AlertRecordBuilder.With {
    public static final Duration MAX_HOLD = Duration.ofSeconds(4);

    /** A rule's special case, which resolves on other terms than its usual alert. */
    public enum Variant {
        /** Of cluster-unreachable. */
        FLAPPING,
        /** Of jobmanager-failing. */
        CRASH_LOOP,
        /** Of no-records. */
        BACKLOG
    }

    /** An earlier release stored them unmasked. */
    public AlertRecord {
        summary = Masking.ofName(summary);
        cause = cause == null ? null : Masking.of(cause);
    }

    /** A new alert, still without words and runs. */
    public static AlertRecord of(
            UUID id,
            String rule,
            Severity severity,
            @Nullable String cluster,
            String subject,
            Labels labels,
            Instant now) {
        return AlertRecordBuilder.builder()
                .id(id)
                .rule(rule)
                .severity(severity)
                .cluster(cluster)
                .subject(subject)
                .episode("")
                .blindSpots(List.of())
                .summary("")
                .runs(List.of())
                .labels(labels)
                .startedAt(now)
                .build();
    }

    /** An alert about runs is held for their details. */
    public AlertRecord saying(String summary, @Nullable String cause, List<UUID> runs) {
        Instant hold = runs.isEmpty() ? null : startedAt.plus(MAX_HOLD);
        return withSummary(summary).withCause(cause).withRuns(runs).withHeldUntil(hold);
    }

    /** Changes nothing for one that is not held. */
    public AlertRecord heldLonger(Duration more) {
        return heldUntil == null ? this : withHeldUntil(heldUntil.plus(more));
    }

    /** For a text that YARN, Kubernetes or an engine gave, if it gave one. */
    public AlertRecord withFailureText(@Nullable String text) {
        return withFailure(text == null ? null : Cause.of(text, null));
    }

    /** The run whose failure it shows, where it has no cause of its own. */
    public Optional<UUID> failedRun() {
        return cause == null && runs.size() == 1 && !isStorm() ? Optional.of(runs.get(0)) : Optional.empty();
    }

    /** {@code known} must have its {@link #failedRun}, unless that was deleted. */
    public Optional<Cause> failureAmong(Map<UUID, Run> known) {
        return Optional.ofNullable(failure).or(() -> failedRun().map(known::get).flatMap(Run::firstFailure));
    }

    public static List<UUID> failedRunsOf(List<AlertRecord> alerts) {
        return alerts.stream().flatMap(alert -> alert.failedRun().stream()).toList();
    }

    /** The same problem once more, after this alert has resolved. */
    public AlertRecord recurring() {
        return withId(Ids.of("again", id));
    }

    /** The {@link #shownRuns} of all these. */
    public static List<UUID> shownRunsOf(List<AlertRecord> alerts) {
        return alerts.stream().flatMap(alert -> alert.shownRuns().stream()).toList();
    }

    public boolean isOf(RuleDefinition definition) {
        return rule.equals(definition.toString());
    }

    /** Those that a message lists, each with its restore point. */
    public List<UUID> shownRuns() {
        return runs.subList(0, Math.min(runs.size(), Alert.MAX_RUNS));
    }

    /** Empty for an alert about Tidewatch itself. */
    public String source() {
        return labels.source();
    }
}
