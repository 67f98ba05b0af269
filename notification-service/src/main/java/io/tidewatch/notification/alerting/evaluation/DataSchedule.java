package io.tidewatch.notification.alerting.evaluation;

import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.Flow;
import io.tidewatch.events.KafkaData;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says when a run's data is checked next.
 *
 * @param hasBroker a broker in the settings matches its job
 * @param interval the shortest time between two checks against a broker
 */
record DataSchedule(Run run, RunData facts, boolean hasBroker, boolean succeeded, Duration interval, Instant now) {
    /** Of the interval, for a run that has time to spare. */
    private static final int AT_REST = 10;

    private static final Duration RESTORE_RETRY = Duration.ofSeconds(3);
    private static final Duration RESTORE_PATIENCE = Duration.ofHours(1);
    private static final Duration LONGEST_DOWN = Duration.ofDays(31);

    /** Empty if it needs no more checks. */
    Optional<Instant> nextCheck() {
        return Stream.concat(waitForItsRestore().stream(), waitForItsBroker().stream())
                .min(Duration::compareTo)
                .map(wait -> facts.askedAt() == null ? now : facts.askedAt().plus(wait));
    }

    CheckRequested.Watch watch() {
        if (run.isSparkStream()) {
            boolean resumed = run.streaming()
                    .flatMap(Streaming::resumedAt)
                    .filter(now.minus(RunData.SOON_AFTER_A_RESTORE)::isBefore)
                    .isPresent();
            return new CheckRequested.Watch(resumed ? "" : null, false);
        }
        RunData.Restore restore = facts.restore();
        return new CheckRequested.Watch(
                awaitsItsRestore() && restore == null ? run.origin() : null, awaitsItsRestore());
    }

    private boolean awaitsItsRestore() {
        RunData.Restore restore = facts.restore();
        Instant checkpointedAt = run.hasOwnSnapshot() ? run.health().quietSince() : null;
        if (!run.state().isLive()
                || run.origin() == null
                || now.isAfter(run.lifetime().start().plus(Duration.ofDays(1)))) {
            return false;
        }
        return restore == null
                ? now.isBefore(run.firstSeenAt().plus(RESTORE_PATIENCE))
                : (!restore.compared() && checkpointedAt != null);
    }

    /** A snapshot that cannot be read is asked for less and less often. */
    private Optional<Duration> waitForItsRestore() {
        Duration age = Duration.between(run.firstSeenAt(), now);
        boolean firstCheckpoint = facts.restore() != null
                && isBefore(facts.askedAt(), run.health().quietSince())
                && age.compareTo(RESTORE_PATIENCE) < 0;
        return Optional.of(firstCheckpoint ? RESTORE_RETRY : Collections.max(List.of(RESTORE_RETRY, age.dividedBy(2))))
                .filter(unused -> awaitsItsRestore());
    }

    private static boolean isBefore(@Nullable Instant time, @Nullable Instant other) {
        return time != null && other != null && time.isBefore(other);
    }

    private Optional<Duration> waitForItsBroker() {
        KafkaData data = facts.data();
        Instant end = run.lifetime().end();
        if (!hasBroker
                || succeeded
                || (end == null
                        ? (run.snapshots().checkpoint() == null && run.queries().isEmpty())
                        : (data == null || data.losesRecords() || now.isAfter(end.plus(LONGEST_DOWN))))) {
            return Optional.empty();
        }
        RunData.Reading reading = facts.reading();
        Instant safeUntil = data == null ? null : data.safeUntil();
        if (end != null && data != null && data.status() == KafkaData.Status.UNCHECKED) {
            // The broker may only have been slow, and the page lacks its deadline.
            return Optional.of(Collections.min(List.of(
                    interval.multipliedBy(AT_REST), Duration.between(end, now).plus(RESTORE_RETRY))));
        }
        boolean soon = safeUntil != null && safeUntil.isBefore(now.plus(Duration.ofHours(3)));
        // Spark has no gauge that would show a backlog.
        boolean troubled = end == null
                && (facts.answeredAt() == null
                        || (data != null && run.isSparkStream())
                        || !run.report().works()
                        || run.report().vitals().stall() != null
                        || facts.brokerFailedAt() != null
                        || Optional.ofNullable(run.report().vitals().flow())
                                .filter(Flow::mayBeBehind)
                                .isPresent()
                        || (reading != null && reading.backlog() > 0));
        Duration wait = soon || troubled ? interval : interval.multipliedBy(AT_REST);
        // Just after a down job's deadline, so that its page does not go on saying that there is time.
        Instant asked = facts.askedAt();
        return Optional.of(
                end != null && safeUntil != null && asked != null && asked.isBefore(safeUntil)
                        ? Collections.min(
                                List.of(wait, Duration.between(asked, safeUntil).plusSeconds(15)))
                        : wait);
    }
}
