package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Flow;
import io.tidewatch.events.JobState;
import io.tidewatch.events.KafkaData;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Retention or a transaction's timeout will soon lose records of a job that is down or falling behind. */
final class DataAtRisk extends DataRule {
    private static final String DOWN = "down";
    /** A deploy or a failover takes no longer. */
    private static final Duration SHORT_STOP = Duration.ofMinutes(5);

    @Override
    Optional<AlertRecord> check(DataContext run) {
        KafkaData data = run.facts().data();
        if (data == null || data.status() == KafkaData.Status.UNCHECKED) {
            return estimate(run);
        }
        Instant deadline = data.losesRecords() ? run.now() : data.safeUntil();
        if (deadline == null || deadline.isAfter(run.now().plus(setting(run, RuleKey.WITHIN)))) {
            return Optional.empty();
        }
        if (isDown(run, deadline)) {
            return Optional.of(alert(run, episodeOfADownRun(run.run()), "is down. " + data.summary(), data.reason()));
        }
        // On a short-lived topic every job is near the deadline. One that is nearer to the log's end than to its start
        // is not at risk.
        return Optional.ofNullable(run.facts().reading())
                .filter(reading -> run.run().downSince().isEmpty()
                        && !data.losesRecords()
                        && !isOvertaken(run)
                        && reading.lagMs() != null
                        && reading.spareMs() != null
                        && reading.lagMs() > reading.spareMs())
                .flatMap(reading -> Optional.ofNullable(reading.losingSince())
                        .map(since -> alert(
                                run,
                                since,
                                "is about to be overtaken by retention",
                                "It is up to " + KafkaData.records(reading.backlog())
                                        + " behind, and is not catching up. Retention can delete them from "
                                        + Wording.time(deadline)
                                        + " on. Raise the topic's retention.ms now, and then make the job faster.")));
    }

    private static boolean isOvertaken(DataContext run) {
        RunData.Overtaken overtaken = run.facts().overtaken();
        return overtaken != null && run.isRecent(overtaken.firstAt());
    }

    private static Object episodeOfADownRun(Run run) {
        return run.downSince()
                .filter(unused -> run.state().isLive())
                .map(since -> DOWN + " " + since)
                .orElse(DOWN);
    }

    /** A job that is being deployed or restarted gets half of the time that is left. One that was stopped a day ago is not coming back. */
    private static boolean isDown(DataContext context, Instant deadline) {
        Run run = context.run();
        Instant since = run.downSince().orElse(null);
        if (since == null
                || context.succeeded()
                || (run.state() == JobState.FINISHED && run.snapshots().savepoint() == null && !run.isSparkStream())) {
            return false;
        }
        Duration down = Duration.between(since, context.now());
        boolean waited = down.compareTo(SHORT_STOP) >= 0
                || (down.toSeconds() >= 10 && context.now().plus(down).isAfter(deadline));
        return run.state() == JobState.FAILED
                || (waited && (run.state().isLive() || run.state() == JobState.LOST || context.isRecent(since)));
    }

    private Optional<AlertRecord> estimate(DataContext run) {
        Flow flow = run.run().report().vitals().flow();
        Instant fellAt = run.facts().leadFellAt();
        if (fellAt == null
                || flow == null
                || flow.lead() == null
                || flow.backlog() == null
                || !run.run().report().works()) {
            return Optional.empty();
        }
        return Optional.of(
                alert(
                        run,
                        fellAt,
                        "may be overtaken by retention",
                        "It reads " + KafkaData.records(flow.lead())
                                + " from the start of a partition, which is coming closer, and "
                                + KafkaData.records(flow.backlog())
                                + " wait. This is an estimate from Flink's records-lead-min. To have it checked, add the job's broker under tidewatch.brokers."));
    }

    /** A broker that stops answering resolves nothing. */
    @Override
    boolean staysOpen(DataContext run, AlertRecord alert) {
        KafkaData data = run.facts().data();
        RunData.Reading reading = run.facts().reading();
        if (run.succeeded() || !run.isRecent(alert.startedAt())) {
            return false;
        }
        boolean far = data != null
                && data.status() == KafkaData.Status.COMPLETE
                && (data.safeUntil() == null
                        || data.safeUntil()
                                .isAfter(run.now()
                                        .plus(setting(run, RuleKey.WITHIN).multipliedBy(2))));
        boolean down = run.run().downSince().isPresent();
        if (alert.episode().startsWith(DOWN) || down) {
            return !far && down;
        }
        return reading == null ? run.facts().leadFellAt() != null : (!far && reading.backlog() > 0);
    }
}
