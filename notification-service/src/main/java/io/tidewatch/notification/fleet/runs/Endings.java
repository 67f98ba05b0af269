package io.tidewatch.notification.fleet.runs;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.Ending;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a cluster's end means for the jobs that it could no longer report. */
public final class Endings {
    private static final String HEALTHY =
            "It was healthy until its cluster ended without an outcome. It was probably stopped.";

    private static final String DELETES_ITSELF =
            "The job was healthy until then. Flink deletes the cluster after a failure, and after a cancel too."
                    + " To know which, set execution.shutdown-on-application-finish=false, or keep its archives.";

    /** A run that restarted this shortly before the end may have used up its restarts. */
    private static final Duration RECENT_RESTART = Duration.ofMinutes(10);
    /** A cluster that stops in good order is gone this soon after its last answer. */
    private static final Duration CLEAN_EXIT = Duration.ofSeconds(60);
    /** A savepoint that stops a job is seen at most this long before the end. */
    private static final Duration STOP_WITH_SAVEPOINT = Duration.ofMinutes(2);

    private Endings() {}

    /** A ResourceManager dates an end by its own clock. It was after the cluster's last answer, and before we heard of it. */
    public static Ending onOurClock(ClusterEnded event, ClusterState before, Stamp stamp) {
        boolean polledUntilNow =
                before.confirmation() != null && before.confirmation().by().equals(stamp.takenAt());
        Instant earliest = before.unreachable() != null
                ? before.unreachable().since()
                : polledUntilNow ? event.observedAt() : before.answeredAt();
        Ending said = event.ending();
        Instant at = earliest != null && said.at().isBefore(earliest) ? earliest : said.at();
        return said.withAt(at.isAfter(event.observedAt()) ? event.observedAt() : at);
    }

    /** Where the cluster's end says nothing of the outcome, the run's last reports may. Empty for any other end. */
    public static Optional<Run> byLastReports(
            Run run, ClusterState before, Ending ending, boolean mayAlert, Predicate<Run> isOfASparkStream) {
        boolean unknown = ending.outcome() == Ending.Outcome.UNKNOWN;
        if ((unknown || isCleanExitOfAPod(before, ending)) && run.state() == JobState.CANCELLING) {
            return Optional.of(run.endedAs(
                    run.report()
                            .endedAs(
                                    JobState.CANCELED, ending.at(), run.report().cause()),
                    ending.at(),
                    before.answeredAt(),
                    false));
        }
        if (isCleanExitOfAPod(before, ending)) {
            Cause said = Cause.of(ending.diagnostics(), ending.at()).withInference(Cause.Inference.PROBABLY_STOPPED);
            return Optional.of(run.endedAs(
                    run.report().endedAs(JobState.LOST, ending.at(), said), ending.at(), before.answeredAt(), false));
        }
        boolean hidden = before.setup() != null
                && before.setup().hidesOutcome()
                && (isSpark(before)
                        ? (ending.outcome() == Ending.Outcome.FINISHED && isOfASparkStream.test(run))
                        : unknown && before.cluster().deployment() != null);
        if (!hidden) {
            return Optional.empty();
        }
        Optional<Cause> trouble = trouble(run, before, ending);
        Cause cause = trouble.orElse(
                        isSpark(before)
                                ? Cause.of(HEALTHY, null).withInference(Cause.Inference.PROBABLY_STOPPED)
                                : Cause.of(ending.diagnostics() + " " + DELETES_ITSELF, null)
                                        .withInference(Cause.Inference.UNEXPLAINED))
                .withAt(ending.at());
        boolean stopped = stoppedWithSavepoint(run, ending)
                || run.streaming().filter(Streaming::wasStopped).isPresent();
        boolean alerts = mayAlert && (trouble.isPresent() || !stopped);
        return Optional.of(run.endedAs(
                run.report().endedAs(JobState.LOST, ending.at(), cause), ending.at(), before.answeredAt(), alerts));
    }

    /** It follows a cancel and the last record alike. */
    private static boolean isCleanExitOfAPod(ClusterState cluster, Ending ending) {
        return ending.outcome() == Ending.Outcome.FINISHED
                && cluster.cluster().deployment() != null
                && !isSpark(cluster);
    }

    private static boolean isSpark(ClusterState cluster) {
        return cluster.cluster().engine().equals(Cluster.SPARK);
    }

    /** Why the run may have failed. Our own failure to connect is no failure of the job. */
    private static Optional<Cause> trouble(Run run, ClusterState before, Ending ending) {
        if (isSpark(before) && !run.isSparkStream()) {
            return Optional.of(unexplained("its job is a stream, and this run had not begun to stream."));
        }
        Streaming streaming = run.report().vitals().streaming();
        if (streaming != null && !streaming.failedQueries().isEmpty()) {
            Streaming.FailedQuery query = streaming.failedQueries().get(0);
            return Optional.of(quoting("a query had failed: " + query.error(), traced(query.trace())));
        }
        Streaming.Batches batches = streaming == null ? null : streaming.batches();
        if (batches != null && batches.failure() != null) {
            return Optional.of(quoting("a batch had failed: " + batches.failure(), traced(batches.failureTrace())));
        }
        if (!run.report().works()
                || run.health().restarts().times().stream().anyMatch(ending.at().minus(RECENT_RESTART)::isBefore)) {
            return Optional.of(
                    run.rootCause() == null
                            ? unexplained("it was not running steadily.")
                            : quoting("it was not running steadily: " + run.rootCause(), run.failure()));
        }
        return Optional.ofNullable(before.unreachable())
                .filter(down -> down.since().plus(CLEAN_EXIT).isBefore(ending.at()))
                .map(down -> unexplained("it had not answered for over a minute: " + down.cause()));
    }

    /** With the whole trace of the failure that the reason quotes, if that is known. */
    private static Cause quoting(String reason, Optional<Cause> failure) {
        Cause said = Cause.of("Its cluster ended without an outcome. It may have failed, since " + reason, null);
        return failure.map(last -> last.withSummary(said.summary())).orElse(said);
    }

    private static Cause unexplained(String reason) {
        return quoting(reason, Optional.empty()).withInference(Cause.Inference.UNEXPLAINED);
    }

    private static Optional<Cause> traced(@Nullable String trace) {
        return Optional.ofNullable(trace).map(text -> Cause.of(text, null));
    }

    /** A job that had gone on after its savepoint would soon have taken another checkpoint. */
    private static boolean stoppedWithSavepoint(Run run, Ending ending) {
        Snapshot savepoint = run.snapshots().savepoint();
        Snapshot checkpoint = run.snapshots().checkpoint();
        return savepoint != null
                && checkpoint != null
                && savepoint.completedAt().isAfter(checkpoint.completedAt())
                && run.lastSeenAt().plus(STOP_WITH_SAVEPOINT).isAfter(ending.at());
    }

    public static JobState stateOf(Ending ending, @Nullable Setup setup) {
        return switch (ending.outcome()) {
            // A session that was stopped in good order has stopped its jobs, not finished them.
            case FINISHED -> setup != null && setup.session() ? JobState.CANCELED : JobState.FINISHED;
            case CANCELED, KILLED -> JobState.CANCELED;
            case FAILED -> JobState.FAILED;
            case UNKNOWN -> JobState.LOST;
        };
    }

    /** Only an application ends as its job does. A session has other jobs, and an unknown outcome says nothing. */
    public static boolean contradictsThePlugin(Run run, Ending ending, ClusterState cluster) {
        Setup setup = cluster.setup();
        return !isCleanExitOfAPod(cluster, ending)
                && run.endedBy() == EndedBy.PLUGIN
                && ending.outcome() != Ending.Outcome.UNKNOWN
                && (setup == null || !setup.session())
                && stateOf(ending, setup) != run.state();
    }

    public static boolean isWorthAnAlert(Ending ending) {
        return ending.outcome() != Ending.Outcome.FINISHED && ending.outcome() != Ending.Outcome.CANCELED;
    }

    public static JobReport report(JobReport last, JobState state, Ending ending) {
        return last.endedAs(state, ending.at(), isWorthAnAlert(ending) ? cause(ending) : last.cause());
    }

    /** Stands for the job of an application that ended before any was seen. */
    public static Optional<JobReport> placeholder(Cluster cluster, Ending ending) {
        JobState state = stateOf(ending, null);
        return Optional.ofNullable(cluster.application())
                .map(application ->
                        JobReport.of(cluster.id(), application.name(), state, application.startedAt(), ending.at()))
                .or(() -> Optional.ofNullable(cluster.deployment())
                        .filter(deployment -> deployment.driverPod() != null)
                        .map(deployment -> JobReport.of(
                                cluster.id(), deployment.name(), state, deployment.createdAt(), ending.at())))
                .map(report -> report.withCause(cause(ending)));
    }

    private static Cause cause(Ending ending) {
        String said = ending.diagnostics().isBlank()
                ? "The application ended, and YARN has no diagnostics. See its logs."
                : ending.diagnostics();
        return Cause.of(said, ending.at()).withInference(ending.vanished() ? Cause.Inference.UNEXPLAINED : null);
    }
}
