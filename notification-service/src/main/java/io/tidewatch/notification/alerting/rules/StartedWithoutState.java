package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.JobState;
import io.tidewatch.events.Loss;
import io.tidewatch.events.QueryRun;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A run starts empty, though the run before it left a restore point. */
final class StartedWithoutState extends RestoreRule {
    /** By then Flink's cached replies show a restore. */
    private static final Duration SETTLED = Duration.ofSeconds(15);

    @Override
    Optional<AlertRecord> check(JobContext job) {
        Run run = job.newest();
        if (run.isSparkStream()) {
            return run.queries().stream()
                    .filter(query -> run.state().isLive())
                    .flatMap(query -> withANewId(job, query).stream())
                    .findFirst()
                    .filter(unused -> !job.accepts(Loss.NO_STATE));
        }
        Instant workingSince = run.health().quietSince();
        boolean empty = run.report().snapshots() != null
                && run.origin() == null
                && run.snapshots().restored() == null;
        if (!empty || job.openAlerts().stream().anyMatch(alert -> owns(alert) && staysOpen(job, alert))) {
            return Optional.empty();
        }
        if (job.rewind().isPresent()) {
            return job.rewind()
                    .filter(rewind -> job.isRestoreKnown() && !job.accepts(Loss.NO_STATE))
                    .map(rewind -> rewound(job, rewind, "to an empty state"));
        }
        if (workingSince == null
                || (run.snapshots().checkpoint() == null && !job.clock().hasReached(workingSince.plus(SETTLED)))) {
            return Optional.empty();
        }
        return job.leftBehind()
                .filter(left -> !job.accepts(Loss.NO_STATE))
                .map(left -> alert(
                        job,
                        "started without its state",
                        "The run before it left " + left.inWords() + ". Run "
                                + run.report().jobId()
                                + " was not restored from it. If that is a mistake, cancel the new run and restore that path.",
                        List.of(left.run())));
    }

    /** A query keeps its id only in its checkpoint. */
    private Optional<AlertRecord> withANewId(JobContext job, QueryRun query) {
        Run run = job.newest();
        return Optional.ofNullable(query.replacedId())
                .or(() -> job.runs().stream()
                        .filter(run::follows)
                        .flatMap(earlier -> earlier.queries().stream())
                        .filter(earlier -> earlier.name().equals(query.name()))
                        .findFirst()
                        .filter(earlier -> earlier.batchId() != null)
                        .map(QueryRun::id))
                .filter(id -> !id.equals(query.id()))
                .map(id -> alert(
                        job,
                        "started query " + query.name() + " without its checkpoint",
                        ("The query had the id %s, and now has %s. So its checkpoint was deleted, or its checkpointLocation has changed. It has lost its state,"
                                        + " and has skipped or repeated records. If that is a mistake, stop it and give it the old checkpoint.")
                                .formatted(id, query.id()),
                        List.of(run)));
    }

    /** A JobManager that crashes again and again loses its run each time. That is one alert, until a run is restored. */
    @Override
    boolean staysOpen(JobContext job, AlertRecord alert) {
        Run run = job.newest();
        boolean replacedByACrash = run.origin() == null
                && (run.state() == JobState.LOST
                        || (run.state().isLive()
                                && job.runs().stream()
                                        .skip(1)
                                        .limit(1)
                                        .anyMatch(before -> before.state() == JobState.LOST)));
        return job.isStillRunning(alert)
                || (replacedByACrash
                        && !job.clock().hasReached(alert.startedAt().plus(JobContext.ALERT_LIFE)));
    }
}
