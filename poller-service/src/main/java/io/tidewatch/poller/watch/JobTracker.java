package io.tidewatch.poller.watch;

import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Flow;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.JobType;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.flink.Checkpoints;
import io.tidewatch.flink.Incident;
import io.tidewatch.flink.JobDetail;
import io.tidewatch.flink.JobRow;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The polling state of one job. It decides which request is due next, and builds the job's report.
 *
 * @param freshAt replies to requests from this time on cannot come from Flink's cache of the state before the change
 * @param checkpointsDue when to ask for the checkpoints, if the plugin has signalled one since they were last asked for
 */
@RecordBuilder
public record JobTracker(
        JobRow row,
        Instant changedAt,
        Instant freshAt,
        Map<DetailRoute, Instant> tried,
        Map<DetailRoute, Instant> answered,
        JobDetails known,
        CheckpointProgress progress,
        @Nullable Instant checkpointsDue)
        implements JobTrackerBuilder.With {
    /** Flink caches a job's details for 3 s, so what it says sooner after a change may be from before it. */
    static final Duration FLINK_CACHE_TIME = Duration.ofMillis(3_200);

    /** How long a change of state waits for its details before it is reported without them. */
    static final Duration DETAILS_WAIT = Duration.ofMillis(750);

    /** How long a failure may be reported as provisional. */
    static final Duration MAX_PROVISIONAL = Duration.ofMillis(3_800);

    private static final Duration USUAL_CHECKPOINT = Duration.ofSeconds(30);
    private static final Duration FAST_RETRY = Duration.ofMillis(400);
    private static final Duration STOP_RETRYING_AFTER = Duration.ofMinutes(2);
    private static final Duration ENDED_LONG_AGO = Duration.ofSeconds(60);

    /** Asking makes Flink renew its metrics, at most every 10 s, and only the next answer shows it. */
    private static final List<Duration> METRIC_READS =
            List.of(FLINK_CACHE_TIME, Duration.ofSeconds(12), Duration.ofSeconds(15));

    /** The plugin signals a checkpoint with its next heartbeat, which is at most 5 s later. */
    private static final Duration SIGNAL_DELAY = Duration.ofSeconds(8);

    /** A heartbeat has only a job's last snapshot, so a savepoint can be hidden by the checkpoint after it. */
    private static final Duration LONGEST_WITH_SIGNALS = Duration.ofMinutes(10);

    private static final List<DetailRoute> AWAITED_ROUTES = List.of(
            DetailRoute.FAILURES,
            DetailRoute.CHECKPOINTS,
            DetailRoute.CHECKPOINT_SETTINGS,
            DetailRoute.CONFIG,
            DetailRoute.PLAN);

    /** {@code clockOffset} is how far the JobManager's clock is ahead of ours. */
    public static JobTracker first(JobRow row, Instant now, Duration clockOffset) {
        boolean longOver =
                !row.state().isLive() && row.modifiedAt().plus(ENDED_LONG_AGO).isBefore(now.plus(clockOffset));
        return new JobTracker(
                row,
                now,
                longOver ? now : now.plus(FLINK_CACHE_TIME),
                Map.of(),
                Map.of(),
                JobDetails.EMPTY,
                CheckpointProgress.UNKNOWN,
                null);
    }

    public boolean isChangedBy(JobRow next) {
        return next.state() != row.state()
                || !next.modifiedAt().equals(row.modifiedAt())
                || !next.startedAt().equals(row.startedAt());
    }

    public JobTracker seen(JobRow next, Instant now) {
        if (!isChangedBy(next)) {
            return withRow(next);
        }
        JobDetails kept = next.startedAt().equals(row.startedAt()) ? known : known.forPossibleNewRun();
        return new JobTracker(next, now, now.plus(FLINK_CACHE_TIME), Map.of(), Map.of(), kept, progress, null);
    }

    /** The answer is null if the request failed. One that was asked for before the last change is dropped. */
    public JobTracker asked(DetailRoute route, Instant at, @Nullable JobDetail answer) {
        if (at.isBefore(changedAt)) {
            return this;
        }
        JobTracker next = withTried(with(tried, route, at))
                .withCheckpointsDue(route == DetailRoute.CHECKPOINTS ? null : checkpointsDue);
        if (answer == null) {
            return next;
        }
        return next.withAnswered(with(answered, route, at))
                .withKnown(known.with(answer, row.state(), !answered.containsKey(route)))
                .withProgress(
                        answer instanceof Checkpoints reply
                                ? progress.after(reply, at, works() ? changedAt : null)
                                : progress);
    }

    /**
     * A checkpoint that the plugin signals saves a request, if it is the next in the directory that Flink has named. Anything
     * else, such as a savepoint, makes us ask Flink. So does a checkpoint that is late.
     */
    public JobTracker signalled(PluginSignalled.Completed completed, Instant now) {
        Checkpoints last = known.checkpoints();
        Duration interval = known.checkpointInterval();
        if (last == null || interval == null || !works() || !isFresh(DetailRoute.CHECKPOINTS)) {
            return this;
        }
        Checkpoints next = last.followedBy(completed).orElse(null);
        if (next == null) {
            return withCheckpointsDue(Collections.min(
                    List.of(now.plus(FLINK_CACHE_TIME), requireNonNullElse(checkpointsDue, Instant.MAX))));
        }
        return withKnown(known.with(next, row.state(), false))
                .withProgress(next.equals(last) ? progress : progress.after(next, now, changedAt))
                .withCheckpointsDue(now.plus(interval).plus(SIGNAL_DELAY));
    }

    public boolean works() {
        return row.state() == JobState.RUNNING && !isStarved();
    }

    /** A batch job starts its tasks one stage after another. A streaming job needs all of them. */
    private boolean isStarved() {
        return row.starved() || (row.partlyStarted() && type() == JobType.STREAMING);
    }

    public @Nullable JobType type() {
        return row.type() == null ? known.type() : row.type();
    }

    /** When to ask next; empty if not before the job changes. */
    public Optional<Instant> due(DetailRoute route) {
        if (!isNeeded(route)) {
            return Optional.empty();
        }
        Instant last = tried.get(route);
        if (last == null) {
            return Optional.of(changedAt);
        }
        if (!last.equals(answered.get(route))
                || (route == DetailRoute.FAILURES && lacksCause())
                || (route == DetailRoute.CHECKPOINTS && lacksLastCheckpoint())) {
            return retry(route, last);
        }
        if (last.isBefore(freshAt)) {
            return Optional.of(freshAt);
        }
        return row.state().isLive() ? nextPeriodicRequest(route, last) : Optional.empty();
    }

    /** Whether a failure's report has its cause and its checkpoint, so that further requests only confirm them. */
    public boolean isFailureExplained() {
        return row.state() == JobState.FAILED
                && !lacksDetails()
                && AWAITED_ROUTES.stream().allMatch(route -> !isNeeded(route) || answered.containsKey(route));
    }

    private boolean isNeeded(DetailRoute route) {
        boolean running = row.state() == JobState.RUNNING;
        // It answers 500 until it has a graph.
        return row.state() != JobState.INITIALIZING
                && switch (route) {
                    // A restart may have scaled it.
                    case PLAN -> known.plan() == null || (running && known.restarts() > 0);
                    case CONFIG -> known.config() == null;
                    // For a job that failed before it had a graph, Flink answers as for a batch job.
                    case CHECKPOINT_SETTINGS ->
                        known.settings() == null
                                && (running || (row.state() == JobState.FAILED && known.checkpoint() != null));
                    case FAILURES, CHECKPOINTS, RESTARTS -> true;
                };
    }

    private Optional<Instant> retry(DetailRoute route, Instant last) {
        if (row.state() == JobState.FAILED && last.isBefore(changedAt.plus(FLINK_CACHE_TIME))) {
            return Optional.of(Collections.min(List.of(last.plus(FAST_RETRY), changedAt.plus(FLINK_CACHE_TIME))));
        }
        if (!row.state().isLive() && last.isAfter(changedAt.plus(STOP_RETRYING_AFTER))) {
            return Optional.empty();
        }

        Instant since = row.state().isLive() ? answered.getOrDefault(route, changedAt) : changedAt;
        return Optional.of(last.plus(PollIntervals.beforeRetry(Duration.between(since, last))));
    }

    private Optional<Instant> nextPeriodicRequest(DetailRoute route, Instant last) {
        return switch (route) {
            case CHECKPOINTS ->
                Optional.of(
                        checkpointsDue == null
                                ? last.plus(PollIntervals.beforeNextCheckpoint(known, last))
                                : Collections.min(List.of(checkpointsDue, last.plus(LONGEST_WITH_SIGNALS))));
            case RESTARTS ->
                METRIC_READS.stream()
                        .map(changedAt::plus)
                        .filter(time -> known.cause() != null && time.isAfter(last))
                        .findFirst();
            case FAILURES, CHECKPOINT_SETTINGS, CONFIG, PLAN -> Optional.empty();
        };
    }

    /** Whether the last change is still waiting for its details. */
    public boolean isWaitingForDetails(Instant now) {
        return now.isBefore(changedAt.plus(DETAILS_WAIT))
                && AWAITED_ROUTES.stream().anyMatch(route -> isNeeded(route) && !tried.containsKey(route));
    }

    /** When the report changes even if no answer comes. */
    public Optional<Instant> deadline(Instant now) {
        if (isWaitingForDetails(now)) {
            return Optional.of(changedAt.plus(DETAILS_WAIT));
        }
        return isProvisional(now) ? Optional.of(changedAt.plus(MAX_PROVISIONAL)) : Optional.empty();
    }

    public JobReport report(Instant now, Vitals.@Nullable Load load, @Nullable Flow flow) {
        return new JobReport(
                row.jobId(),
                row.name(),
                row.state(),
                row.progress(),
                known.restarts(),
                row.startedAt(),
                row.endedAt(),
                lacksCause() ? null : known.causeWithItsFirst(),
                snapshots(),
                isProvisional(now),
                new Vitals(
                        isStarved(),
                        row.modifiedAt(),
                        known.checkpointing(),
                        checkpoints(),
                        load,
                        null,
                        known.failures() == null ? null : known.failures().times(),
                        type(),
                        flow,
                        known.config() == null ? null : known.config().labelsIn(row.state()),
                        known.definition(),
                        waitsForSlots(),
                        null),
                false);
    }

    /** Without a free slot, an attempt can fail so fast that polls see only RESTARTING. A batch job's tasks take turns. */
    private boolean waitsForSlots() {
        Cause cause = known.cause();
        return type() != JobType.BATCH
                && (row.state() == JobState.RESTARTING
                        ? (cause != null && Incident.gotNoSlot(cause.trace()))
                        : (row.waitsForSlots() && !works()));
    }

    /** How long a checkpoint may take before it counts as late. Present only while the job has gone without one for that long. */
    public Optional<Duration> checkpointLateAfter() {
        Duration interval = known.checkpointInterval();
        Vitals.Checkpointing settings = known.checkpointing();
        Checkpoints last = known.checkpoints();
        if (interval == null || settings == null || last == null) {
            return Optional.empty();
        }
        // Well before the timeout, at which Flink restarts the job by default.
        long limit = Math.max(
                Math.min(settings.timeoutMs() / 4, USUAL_CHECKPOINT.toMillis()),
                Math.min(settings.timeoutMs() / 6, last.durationMs()) * 3);
        return Optional.of(Duration.ofMillis(limit))
                .filter(late ->
                        progress.workedFor().compareTo(interval.plus(late).plus(FLINK_CACHE_TIME)) > 0);
    }

    /** Of the last that completed. */
    public long checkpointId() {
        return progress.checkpointId();
    }

    private Vitals.@Nullable Checkpoints checkpoints() {
        Checkpoints last = known.checkpoints();
        return last == null
                ? null
                : new Vitals.Checkpoints(
                        last.bytes(),
                        last.durationMs(),
                        progress.failures().size(),
                        progress.failures().stream().findFirst().orElse(null),
                        overdueAt());
    }

    /**
     * When a reply last showed that a checkpoint is late. Null while none is late, so that a healthy job causes no
     * event.
     */
    private @Nullable Instant overdueAt() {
        Duration interval = known.checkpointInterval();
        Instant answer = answered.get(DetailRoute.CHECKPOINTS);
        boolean overdue = interval != null
                && works()
                && progress.workedFor().compareTo(interval.multipliedBy(2).plus(FLINK_CACHE_TIME)) > 0;
        return overdue ? answer : null;
    }

    /** The cause of an earlier restart must not pass for the cause of the failure. */
    private boolean lacksCause() {
        // Flink 2 lists a job's last failure only once its tasks have stopped.
        return !known.hasNewCause()
                && (row.state() == JobState.FAILING
                        || (row.state() == JobState.FAILED
                                && (known.cause() == null || !isFresh(DetailRoute.FAILURES))));
    }

    /** Flink's cache can end at any moment. A job that does not retain its checkpoints has no newer one to wait for. */
    private boolean lacksLastCheckpoint() {
        Vitals.Checkpointing settings = known.checkpointing();
        return row.state() == JobState.FAILED && mayBeReplaced() && settings != null && settings.retained();
    }

    private boolean mayBeReplaced() {
        Snapshot checkpoint = known.checkpoint();
        return checkpoint != null && checkpoint.discarded() && !isFresh(DetailRoute.CHECKPOINTS);
    }

    private boolean isProvisional(Instant now) {
        return row.state() == JobState.FAILED && now.isBefore(changedAt.plus(MAX_PROVISIONAL)) && lacksDetails();
    }

    private boolean lacksDetails() {
        return lacksCause() || mayBeReplaced() || !answered.containsKey(DetailRoute.CHECKPOINTS);
    }

    /** In a cached reply, "discarded" only means that a newer checkpoint has replaced this one. */
    private @Nullable Snapshots snapshots() {
        Snapshots reported = known.snapshots();
        Snapshot checkpoint = known.checkpoint();
        if (reported == null || checkpoint == null) {
            return reported;
        }
        boolean isFinal = !row.state().isLive() && isFresh(DetailRoute.CHECKPOINTS);
        return reported.withCheckpoint(isFinal ? checkpoint : checkpoint.withDiscarded(false))
                .withVertices(known.verticesToTellItsCheckpointsBy(row.jobId()));
    }

    private boolean isFresh(DetailRoute route) {
        Instant at = answered.get(route);
        return at != null && !at.isBefore(freshAt);
    }

    private static Map<DetailRoute, Instant> with(Map<DetailRoute, Instant> times, DetailRoute route, Instant at) {
        Map<DetailRoute, Instant> copy = new EnumMap<>(DetailRoute.class);
        copy.putAll(times);
        copy.put(route, at);
        return copy;
    }
}
