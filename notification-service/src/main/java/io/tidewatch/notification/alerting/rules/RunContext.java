package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Flow;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Streaming;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.health.Health;
import io.tidewatch.notification.fleet.health.LoadHistory;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.RuleValues;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RunRule} can ask.
 *
 * @param settings those for the run's job, by rule
 * @param fencedBy the second copy of its job that made it restart
 */
public record RunContext(
        Run run,
        RunData data,
        @Nullable Run fencedBy,
        RuleClock clock,
        Map<String, RuleValues> settings,
        AlertFactory alerts) {
    /** After an outage, the news that a cluster answers comes a moment before the news of its jobs. */
    private static final Duration JOBS_FOLLOW_WITHIN = Duration.ofSeconds(2);

    public static RunContext of(
            Run run,
            RunData data,
            @Nullable Run fencedBy,
            ClusterState cluster,
            Optional<Instant> knownUntil,
            AlertFactory alerts) {
        ClusterState.Confirmation polled = cluster.confirmation();
        RuleClock clock = new RuleClock(knownUntil.filter(now -> cluster.unreachable() == null
                && polled != null
                && now.isAfter(polled.at().plus(JOBS_FOLLOW_WITHIN))));
        AlertPolicy policy = alerts.policy();
        // Only an override needs the job's labels, which are slow to work out for every checkpoint of a fleet.
        Map<String, RuleValues> settings = policy.settings().overrides().isEmpty()
                ? policy.rules().forAllJobs()
                : policy.valuesForJob(
                        alerts.labels(List.of(run)).each().findFirst().orElseThrow());
        return new RunContext(run, data, fencedBy, clock, settings, alerts);
    }

    Health health() {
        return run.health();
    }

    Optional<Vitals.Checkpointing> checkpointing() {
        return Optional.ofNullable(run.report().vitals().checkpointing());
    }

    Optional<Vitals.Checkpoints> checkpoints() {
        return Optional.ofNullable(run.report().vitals().checkpoints());
    }

    Optional<Streaming> streaming() {
        return run.streaming();
    }

    Optional<Streaming.Batches> batches() {
        return streaming().map(Streaming::batches);
    }

    Optional<LoadHistory> load() {
        return Optional.ofNullable(health().loadHistory());
    }

    /** The broker's readings, where there are any: under back pressure, Flink's own gauge can be 0 while thousands of records wait. */
    Optional<LoadHistory> backlog() {
        return Optional.ofNullable(data.backlog()).filter(this::isCurrent).or(this::load);
    }

    /** The latest reading. Empty while the run does not work, since that is then out of date. */
    Optional<Flow> flow() {
        return Optional.ofNullable(run.report().vitals().flow())
                .filter(unused -> run.report().works());
    }

    boolean isEnabled(RuleDefinition rule) {
        return requireNonNull(settings.get(rule.toString())).enabled();
    }

    /** By its sources, or else by its configured broker. That we cannot reach the broker counts only while a checkpoint hangs. */
    Optional<Cause> kafkaOutage() {
        Instant failedAt = data.brokerFailedAt();
        return run.stall()
                .flatMap(stall -> stall.finding() == Cause.Finding.KAFKA_UNREACHABLE
                        ? Optional.of(stall)
                        : Optional.ofNullable(failedAt)
                                .map(since -> Cause.of(
                                                "The job cannot reach Kafka: its checkpoint hangs, and its broker does not answer Tidewatch either.",
                                                since)
                                        .withFinding(Cause.Finding.KAFKA_UNREACHABLE)));
    }

    /** Whether kafka-unreachable or job-duplicated tells why it is not well, or is about to. */
    boolean hasAnOutsideCause() {
        return (kafkaOutage().isPresent() && isEnabled(RuleDefinition.KAFKA_UNREACHABLE))
                || (fencedBy != null && fencedBy.state().isLive() && isEnabled(RuleDefinition.JOB_DUPLICATED));
    }

    /** Whether job-failed is about to tell of it. */
    boolean isFailing() {
        return run.state() == JobState.FAILING && isEnabled(RuleDefinition.JOB_FAILED);
    }

    /** Whether its records stand still for a reason that a critical rule tells, or because its queries were stopped. */
    boolean standsStill() {
        return hasAnOutsideCause()
                || streaming().flatMap(Streaming::downSince).isPresent()
                || (QueryStalled.slowQueries(run).findAny().isPresent() && isEnabled(RuleDefinition.QUERY_STALLED))
                || (run.report().vitals().isStalledBy(Cause.Finding.SUBTASK_BLOCKED)
                        && isEnabled(RuleDefinition.CHECKPOINTS_STALLED));
    }

    /** An episode that ends when the next checkpoint completes. */
    String sinceLastCheckpoint() {
        return requireNonNullElse(health().quietSince(), Instant.EPOCH).toString();
    }

    /** Whether the run is known to have been live at this time, or later. */
    boolean hasReached(Instant time) {
        return !run.lastSeenAt().isBefore(time) || clock.hasReached(time);
    }

    /** Oldest first. */
    List<Instant> restartsWithin(Duration window) {
        return health().restarts().times().stream()
                .filter(time -> !hasReached(time.plus(window)))
                .toList();
    }

    /** False once the readings have stopped, as they do for a job with no back pressure and no backlog. */
    boolean isCurrent(LoadHistory load) {
        return !hasReached(load.last().at().plus(LoadHistory.LONGEST_GAP).plusMillis(1));
    }

    /** Whether {@code since} is at least {@code duration} before {@code until}. The run's warm-up is not counted. */
    boolean hasLasted(Instant since, Instant until, Duration duration, Duration warmUp) {
        return !until.isBefore(afterWarmUp(since, warmUp).plus(duration));
    }

    Instant afterWarmUp(Instant since, Duration warmUp) {
        return Collections.max(List.of(since, run.lifetime().start().plus(warmUp)));
    }
}
