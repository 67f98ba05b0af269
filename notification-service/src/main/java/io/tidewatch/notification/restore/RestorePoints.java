package io.tidewatch.notification.restore;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.RestorePointBuilder;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Streaming;
import io.tidewatch.events.Text;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.jobs.DefaultNames;
import io.tidewatch.notification.fleet.runs.Rewind;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's restore point, from what storage was found to hold or, failing that, from what the run reported. */
public final class RestorePoints {
    private static final String NOT_CHECKED = "Storage was not checked: the archive service has not answered.";

    private static final String SPARK_NOT_CHECKED =
            "Only the checkpoints of Structured Streaming are checked, and only while its page in the Spark UI is on. A job that has a checkpoint directory resumes from it by itself.";

    /** Flink 1.20 added the name claimMode. This older name works from 1.15 to 2.3. */
    private static final String CLAIM = " --restoreMode CLAIM";

    private static final String CHANGELOG = "Flink restores changelog state only in CLAIM mode."
            + " It then owns the snapshot, and deletes it when it no longer needs it.";
    private static final String ANOTHER_RUN_IS_LIVE = "Another run of this job is live.";
    private static final String OVERWRITTEN = "A later run has the same job id, and writes into the same directory."
            + " It destroys this checkpoint when it reaches the same number.";
    private static final String SAME_SINK = "It is from an earlier job with the same name."
            + " That name only says which table a job writes to, so it may have been another query.";

    private static final String OTHER_GRAPH =
            "It is from an earlier job with the same name and another graph, which may have been another query.";

    /** {@code holder} is the run that the snapshot belongs to. */
    private record Finding(
            RestorePoint.Status status,
            @Nullable Snapshot snapshot,
            UUID holder,
            boolean older,
            @Nullable String reason) {}

    private RestorePoints() {}

    /** Completes "its checkpoints are". Empty if a failure leaves its last checkpoint in storage. */
    public static Optional<String> whyNoCheckpointStays(Vitals.Checkpointing config, @Nullable Snapshot last) {
        return config.intervalMs() == null
                ? Optional.of("off")
                : isInMemory(config, last)
                        ? Optional.of("kept in memory")
                        : Optional.of("deleted when it ends").filter(unused -> !config.retained());
    }

    public static boolean isInMemory(Vitals.Checkpointing config, @Nullable Snapshot last) {
        return config.inMemory() || (last != null && last.path() == null);
    }

    /** Whether the restore point of an earlier run may count for this one. */
    public static boolean mayUseEarlierRun(Run run) {
        return run.snapshots().newestFirst().isEmpty() && !DefaultNames.isJobName(run.name());
    }

    /**
     * The answer for one run.
     *
     * @param earlier that earlier run, if there is one
     * @param otherJob the run of another job whose snapshot is all that this run has
     * @param sameJobId the other runs that have its job id
     */
    public static RestorePoint of(
            Run run,
            Optional<Run> earlier,
            Optional<CheckAnswered> check,
            boolean anotherRunIsLive,
            Optional<Run> otherJob,
            List<Run> sameJobId) {
        boolean mayBeRunning = run.state().isLive() || anotherRunIsLive;
        Optional<Run> stream = Stream.concat(Stream.of(run), earlier.stream())
                .filter(Run::isSparkStream)
                .min(comparing(each -> each.queries().isEmpty()));
        if (stream.isPresent()) {
            return ofSpark(stream.get(), check).withMayBeRunning(mayBeRunning);
        }
        Finding finding = find(run, earlier, check);
        RestorePointBuilder point = RestorePointBuilder.builder()
                .status(finding.status())
                .runId(finding.holder())
                .checkedAt(check.map(CheckAnswered::checkedAt).orElse(null))
                .mayBeRunning(mayBeRunning)
                .awaitsCheck(check.isEmpty() && finding.status() == RestorePoint.Status.UNVERIFIED);
        Snapshot snapshot = finding.snapshot();
        if (snapshot == null || snapshot.path() == null) {
            return point.reason(finding.reason()).build();
        }
        boolean borrowed = !finding.holder().equals(run.id());
        Optional<String> doubt = otherJob.map(other -> "It is a snapshot of job " + other.name() + " on "
                        + other.cluster() + ", which this run was restored from.")
                .or(() -> earlier.filter(unused -> borrowed)
                        .map(before -> DefaultNames.namesSinkTables(run.name())
                                ? SAME_SINK
                                : run.isAnotherProgramThan(before) ? OTHER_GRAPH : null));
        boolean mayBeAnotherJobs =
                doubt.isPresent() || check.filter(CheckAnswered::inDoubt).isPresent();
        boolean changelog = check.filter(CheckAnswered::changelog).isPresent()
                || usesChangelog(run)
                || (borrowed && earlier.filter(RestorePoints::usesChangelog).isPresent());
        Optional<String> overwritten = Rewind.from(run, sameJobId)
                .filter(rewind ->
                        snapshot.kind() == Snapshot.Kind.CHECKPOINT && mayHaveWrittenSince(rewind.after(), check))
                .map(unused -> OVERWRITTEN);
        return point.status(
                        mayBeAnotherJobs || overwritten.isPresent() ? RestorePoint.Status.UNVERIFIED : finding.status())
                .path(snapshot.path())
                .kind(snapshot.kind())
                .checkpointId(snapshot.checkpointId())
                .completedAt(snapshot.completedAt())
                .older(finding.older())
                .reason(sentences(
                        finding.reason(),
                        doubt.orElse(null),
                        overwritten.orElse(null),
                        Rewind.into(run, sameJobId).map(RestorePoints::history).orElse(null),
                        changelog ? CHANGELOG : null,
                        anotherRunIsLive ? ANOTHER_RUN_IS_LIVE : null))
                .command(
                        mayBeRunning || mayBeAnotherJobs || overwritten.isPresent()
                                ? null
                                : "flink run -s " + Text.shellWord(snapshot.path()) + (changelog ? CLAIM : ""))
                .claim(changelog)
                .data(check.filter(answer -> snapshot.equals(answer.snapshot()))
                        .map(CheckAnswered::data)
                        .orElse(null))
                .build();
    }

    /** Spark resumes by itself, so there is no command. */
    private static RestorePoint ofSpark(Run run, Optional<CheckAnswered> check) {
        RestorePointBuilder point = RestorePointBuilder.builder()
                .status(RestorePoint.Status.UNVERIFIED)
                .runId(run.id());
        Streaming streaming = run.streaming().orElseThrow();
        if (run.queries().isEmpty()) {
            return point.path(streaming.batches() == null ? null : streaming.checkpointRoot())
                    .reason(SPARK_NOT_CHECKED)
                    .build();
        }
        Optional<CheckAnswered> answer =
                check.filter(known -> known.snapshotRunId().equals(run.id()));
        answer.map(CheckAnswered::snapshot)
                .or(() -> Optional.ofNullable(run.snapshots().checkpoint())
                        .filter(reported -> answer.isEmpty() && reported.path() != null))
                .ifPresent(snapshot -> point.path(snapshot.path())
                        .kind(snapshot.kind())
                        .checkpointId(snapshot.checkpointId())
                        .completedAt(snapshot.completedAt()));
        return answer.map(known -> point.status(known.status())
                        .checkedAt(known.checkedAt())
                        .reason(known.reason())
                        .data(known.data()))
                .orElseGet(() -> point.reason(NOT_CHECKED).awaitsCheck(true))
                .build();
    }

    private static boolean mayHaveWrittenSince(Run later, Optional<CheckAnswered> check) {
        Instant end = later.lifetime().end();
        return end == null
                || check.filter(answer -> answer.checkedAt().isAfter(end)).isEmpty();
    }

    private static String history(Rewind rewind) {
        return "This run was rewound at %s: its JobManager started it again without checkpoint %d of the run before it, so it may lack that state."
                .formatted(
                        rewind.after().lifetime().start().truncatedTo(ChronoUnit.SECONDS),
                        rewind.checkpoint().checkpointId());
    }

    private static Finding find(Run run, Optional<Run> earlier, Optional<CheckAnswered> check) {

        if (check.isEmpty()) {
            return reported(run, earlier.orElse(run), NOT_CHECKED);
        }
        CheckAnswered answer = check.get();
        if (answer.status() == RestorePoint.Status.UNVERIFIED && answer.snapshot() == null) {
            Run holder = earlier.filter(before -> before.id().equals(answer.snapshotRunId()))
                    .orElse(run);
            return reported(run, holder, answer.reason());
        }
        return new Finding(answer.status(), answer.snapshot(), answer.snapshotRunId(), answer.older(), answer.reason());
    }

    /** A path that was only reported is never verified: Flink may have deleted it since. */
    private static Finding reported(Run run, Run holder, @Nullable String whyUnverified) {
        List<Snapshot> reported = holder.snapshots().newestFirst();
        Snapshot kept = reported.stream()
                .filter(snapshot -> (snapshot.path() != null || snapshot.badPath()) && !snapshot.discarded())
                .findFirst()
                .orElse(null);
        if (kept == null && !reported.isEmpty()) {
            String reason = reported.get(0).discarded()
                            && (reported.get(0).path() != null
                                    || reported.get(0).badPath())
                    ? "Flink deleted the last checkpoint when the job ended."
                    : "The job's checkpoints have no usable path. Without a checkpoint directory they are kept in memory.";
            return new Finding(RestorePoint.Status.NONE, null, run.id(), false, reason);
        }
        if (kept != null && kept.badPath()) {
            return new Finding(RestorePoint.Status.UNVERIFIED, null, holder.id(), false, Snapshot.BAD_PATH);
        }
        boolean older = kept != null && (!holder.equals(run) || !kept.equals(reported.get(0)));
        boolean rolledBack =
                kept != null && holder.snapshots().rolledBackSavepoint().equals(Optional.of(kept));
        return new Finding(
                RestorePoint.Status.UNVERIFIED,
                kept,
                holder.id(),
                older,
                sentences(whyUnverified, rolledBack ? Snapshots.ROLLED_BACK : null));
    }

    private static boolean usesChangelog(Run run) {
        Vitals.Checkpointing settings = run.report().vitals().checkpointing();
        return settings != null && settings.changelog();
    }

    private static @Nullable String sentences(@Nullable String... parts) {
        String text = Stream.of(parts).filter(Objects::nonNull).collect(joining(" "));
        return text.isEmpty() ? null : text;
    }
}
