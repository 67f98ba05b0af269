package io.tidewatch.notification.fleet.runs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Ids;
import io.tidewatch.events.JobDefinition;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Masking;
import io.tidewatch.events.QueryRun;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.fleet.health.Health;
import io.tidewatch.notification.fleet.jobs.DefaultNames;
import io.tidewatch.notification.fleet.jobs.JobKey;
import io.tidewatch.notification.fleet.jobs.JobNames;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One life of a job.
 *
 * @param job the id of the job: see {@link JobKey}
 * @param report all that was reported of the run, merged
 * @param startedAt the first start time reported. By the engine's clock. Flink may move the one in the report.
 * @param firstSeenAt by a poller's clock, as is {@code lastSeenAt}
 * @param lastSeenAt the last time that it is known to have been live
 * @param ran it was seen to do work
 * @param needsAlert it has ended badly or is FAILING, and no rule has alerted on that yet
 * @param origin the first path that it was seen restored from. A restart replaces the one in its report.
 * @param engineVersion of its cluster, while it was live
 */
@RecordBuilder
public record Run(
        UUID id,
        UUID job,
        String cluster,
        JobReport report,
        Instant startedAt,
        Lifetime lifetime,
        Instant firstSeenAt,
        Instant lastSeenAt,
        boolean ran,
        boolean needsAlert,
        Health health,
        @Nullable String origin,
        @Nullable String engineVersion,
        @Nullable LoggedFailure loggedFailure)
        implements RunBuilder.With {

    /** The clocks of two clusters are each known to within a few seconds. */
    private static final Duration CLOCK_ERROR = Duration.ofSeconds(5);

    /** From version 4, the connector itself refuses a second copy in the same TaskManager. */
    private static final List<String> FENCED = List.of(
            "ProducerFencedException",
            "InvalidProducerEpochException",
            "InvalidTxnStateException",
            "InvalidPidMappingException",
            "Found duplicate transactionalIdPrefix");

    public Run {
        if (origin == null && report.snapshots() != null && report.snapshots().restored() != null) {
            origin = report.snapshots().restored().path();
        }
        origin = origin == null ? null : Masking.ofPath(origin);
    }

    public static UUID idOf(String cluster, JobReport report) {
        return Ids.of("run", cluster, report.jobId(), report.startedAt());
    }

    /** The id of an application's first run that no poller saw, whether YARN or an archive reports it first. */
    public static UUID firstOf(String applicationId) {
        return Ids.of("run", applicationId);
    }

    /** What ended before its source was first watched is history, and pages nobody. */
    public static Run first(UUID id, UUID job, String cluster, JobReport report, Observation seen) {
        Lifetime lifetime = Lifetime.of(report, seen);
        boolean failed = report.state() == JobState.FAILING
                || (report.state() == JobState.FAILED && !lifetime.endedBefore(seen.historyEnd()));
        return new Run(
                id,
                job,
                cluster,
                report,
                report.startedAt(),
                lifetime,
                seen.at(),
                seen.at(),
                showsWork(report),
                failed,
                Health.first(report, seen),
                null,
                null,
                null);
    }

    /** For a run that was known only from its archive. It keeps its id, and so its alert. */
    public Run adoptedBy(UUID realJob, String realCluster, Observation seen) {
        Lifetime corrected = state().isLive() ? lifetime : Lifetime.of(report, seen);
        boolean failed = needsAlert || (state() == JobState.FAILED && !corrected.endedBefore(seen.historyEnd()));
        return withJob(realJob).withCluster(realCluster).withLifetime(corrected).withNeedsAlert(failed);
    }

    /** It stands for the unseen job of an application, and has the application's id and name. */
    public boolean isPlaceholder() {
        return report.jobId().equals(cluster);
    }

    /** It went away with its cluster, with no outcome and no sign of a failure. */
    public boolean endedWhileHealthy() {
        return state() == JobState.LOST
                && report.cause() != null
                && report.cause().inference() == Cause.Inference.PROBABLY_STOPPED;
    }

    /** It stands for a job whose name was never known, so any later run of its application succeeds it. */
    public boolean standsForItsApplication() {
        return isPlaceholder() || name().equals(JobNames.FAILED_MAIN);
    }

    public Run identifiedAs(UUID realJob, JobReport real) {
        return withJob(realJob)
                .withReport(real)
                .withStartedAt(real.startedAt())
                .withRan(showsWork(real))
                .withNeedsAlert(needsAlert && real.state() == state());
    }

    /** How far the engine's clock was ahead of ours when the run started. */
    public Duration clockOffset() {
        return Duration.between(lifetime.start(), startedAt);
    }

    public JobState state() {
        return report.state();
    }

    /** For a live run that does not work, by our clock. */
    public Instant stateChangedAt() {
        Instant idleSince = requireNonNullElse(health.idleSince(), lastSeenAt);
        Instant changedAt = report.vitals().changedAt();
        return changedAt == null ? idleSince : Collections.max(List.of(idleSince, changedAt.minus(clockOffset())));
    }

    /** Null while it is live. */
    public @Nullable EndedBy endedBy() {
        if (state().isLive()) {
            return null;
        }
        return report.endSignalled() ? EndedBy.PLUGIN : lifetime.endInferred() ? EndedBy.INFERENCE : EndedBy.ENGINE;
    }

    public String name() {
        return report.name();
    }

    public Snapshots snapshots() {
        return requireNonNullElse(report.snapshots(), Snapshots.NONE);
    }

    public JobDefinition definition() {
        return requireNonNullElse(report.vitals().definition(), JobDefinition.UNKNOWN);
    }

    public boolean isAnotherProgramThan(Run other) {
        return definition().isAnotherProgramThan(other.definition());
    }

    /** Whether it has completed a checkpoint or a savepoint. */
    public boolean hasOwnSnapshot() {
        return snapshots().checkpoint() != null || snapshots().savepoint() != null;
    }

    public @Nullable String rootCause() {
        return report.cause() == null ? null : report.cause().summary();
    }

    /** It has ended, but not of its latest failure. */
    public boolean survivedItsCause() {
        return !state().isLive()
                && state() != JobState.FAILED
                && report.cause() != null
                && !Objects.equals(report.cause().at(), report.endedAt());
    }

    /** Its cause, unless that only says that its cluster was stopped or went away. */
    public Optional<Cause> failure() {
        boolean stopped = state() == JobState.CANCELED || state() == JobState.FINISHED;
        return Optional.ofNullable(report.cause())
                .filter(cause -> !(stopped && Objects.equals(cause.at(), report.endedAt())))
                .filter(cause -> cause.inference() == null && !cause.trace().isBlank());
    }

    public Optional<Cause> failureToDiagnose() {
        return failure().map(this::asLogged).map(this::labelled);
    }

    /** What an alert about it leads with: the failure that began its incident, or else its stall. */
    public Optional<Cause> firstFailure() {
        return failure()
                .map(Cause::firstOrThis)
                .map(this::asLogged)
                .map(this::labelled)
                .or(this::stall);
    }

    /** Why it makes no progress at present. */
    public Optional<Cause> stall() {
        return Optional.ofNullable(report.vitals().stall()).filter(unused -> state().isLive());
    }

    /** Whether its latest incident began when Kafka gave its transactions to another producer, or let them expire. */
    public boolean isFenced() {
        return failure()
                .filter(cause -> FENCED.stream().anyMatch(cause.firstOrThis().trace()::contains))
                .isPresent();
    }

    /** A run that is FAILING or LOST may have to wait for its alert. */
    public boolean needsAlertAtOnce() {
        return needsAlert && state() == JobState.FAILED;
    }

    /** The trace of a refused restore does not show that the job is SQL, and the advice differs. So a label says it. */
    private Cause labelled(Cause cause) {
        boolean sql = DefaultNames.namesSinkTables(name())
                || !definition().sinkTables().isEmpty();
        Map<String, String> labels = new HashMap<>(cause.labels());
        return sql && labels.putIfAbsent("api", "sql") == null ? cause.withLabels(labels) : cause;
    }

    private Cause asLogged(Cause own) {
        return loggedFailure != null && loggedFailure.explains().equals(own.summary()) ? loggedFailure.cause() : own;
    }

    public long durationMs(Instant now) {
        Instant end = requireNonNullElse(report.endedAt(), now);
        return Math.max(0, Duration.between(startedAt, end).toMillis());
    }

    public boolean isSparkStream() {
        return report.vitals().streaming() != null;
    }

    public Optional<Streaming> streaming() {
        return Optional.ofNullable(report.vitals().streaming());
    }

    /** Empty for Flink, and for DStreams. */
    public List<QueryRun> queries() {
        return streaming().map(Streaming::queryRuns).orElse(List.of());
    }

    /** Since when it has not read all of its input, though it should. */
    public Optional<Instant> downSince() {
        return state().isLive()
                ? Optional.ofNullable(health.idleSince()).or(() -> streaming().flatMap(Streaming::downSince))
                : Optional.ofNullable(lifetime.end());
    }

    private List<String> queryStarts() {
        return queries().stream()
                .map(query -> query.runId() + query.status() + (query.batches() == null))
                .toList();
    }

    /** False if it differs in more than its checkpoints, its load and other figures. */
    public boolean hasSameStatus(Run other) {
        return state() == other.state()
                && endedBy() == other.endedBy()
                && report.works() == other.report.works()
                && ran == other.ran
                && needsAlert == other.needsAlert
                && isSparkStream() == other.isSparkStream()
                && queryStarts().equals(other.queryStarts())
                && job.equals(other.job)
                && cluster.equals(other.cluster)
                && startedAt.equals(other.startedAt);
    }

    /** Null while they are not known. */
    public @Nullable Map<String, String> ownLabels() {
        return report.vitals().labels();
    }

    public boolean isLabelledLike(Run other) {
        return Objects.equals(ownLabels(), other.ownLabels())
                && report.vitals().type() == other.report.vitals().type()
                && job.equals(other.job)
                && cluster.equals(other.cluster);
    }

    public Run withOwnLabels(Map<String, String> labels) {
        return withReport(report.withVitals(report.vitals().withLabels(labels)));
    }

    /** For a run of the same job. A query that only shares the other's name does not carry its work on. */
    public boolean continuesTheJobOf(Run other) {
        return follows(other) && !definition().writesOtherTablesThan(other.definition());
    }

    /** Whether this began after the other was over, and so is its successor and not its twin. */
    public boolean follows(Run other) {
        Instant otherEnd = other.lifetime.end();
        if (otherEnd == null || !lifetime.start().isAfter(other.lifetime.start())) {
            return false;
        }
        if (other.state() != JobState.LOST) {
            boolean neverSeenTogether = firstSeenAt.isAfter(other.lastSeenAt) && !cluster.equals(other.cluster);
            return !lifetime.start().isBefore(neverSeenTogether ? otherEnd.minus(CLOCK_ERROR) : otherEnd)
                    || (cluster.equals(other.cluster)
                            && clockOffset().equals(other.clockOffset())
                            && !startedAt.isBefore(requireNonNull(other.report.endedAt())));
        }
        return firstSeenAt.isAfter(other.lastSeenAt)
                || (cluster.equals(other.cluster) && report.jobId().equals(other.report.jobId()));
    }

    /**
     * An outcome is final, though its details may still improve. A failure corrects any other, and a reported end an inferred one.
     * What the plugin said corrects no outcome, and yields to every other report.
     */
    private boolean accepts(JobReport told) {
        JobState next = told.state();
        if (!state().isOutcome() || next == state() || report.endSignalled()) {
            return true;
        }
        return !told.endSignalled()
                && (next == JobState.FAILED
                        || (next.isOutcome() && lifetime.endInferred() && state() != JobState.FAILED));
    }

    public Run updatedBy(JobReport next, Observation seen) {
        if (!accepts(next)) {
            // An application's archive says that its job failed, and the job's own archive has the snapshots.
            boolean addsSnapshots = next.state().isOutcome() && report.snapshots() == null && next.snapshots() != null;
            return addsSnapshots
                    ? updatedBy(next.endedAs(state(), requireNonNull(report.endedAt()), report.cause()), seen)
                    : this;
        }
        boolean justFailed = next.state() == JobState.FAILED && state() != JobState.FAILED;
        boolean beganToFail = next.state() == JobState.FAILING && state() != JobState.FAILING;
        JobReport merged = new JobReport(
                report.jobId(),
                report.name(),
                next.state(),
                next.progress(),
                Math.max(report.restarts(), next.restarts()),
                RunIdentity.provesIdentity(next) ? next.startedAt() : report.startedAt(),
                next.endedAt(),
                // The cause of an earlier restart must not pass for the cause of the failure.
                next.cause() != null || justFailed || beganToFail ? fuller(next.cause()) : report.cause(),
                next.snapshots() == null ? report.snapshots() : snapshots().updatedBy(next.snapshots()),
                next.provisional() && (justFailed || report.provisional()),
                report.vitals().updatedBy(next.vitals()),
                next.endSignalled() && (!state().isOutcome() || report.endSignalled()));
        if (merged.equals(report)) {
            return this;
        }
        Lifetime nextLifetime = lifetimeAfter(next, seen);
        boolean isHistory = state().isOutcome() && nextLifetime.endedBefore(seen.historyEnd());
        return withReport(merged)
                .withLifetime(nextLifetime)
                .withLastSeenAt(next.state().isLive() ? seen.at() : lastSeenAt)
                .withRan(ran || showsWork(next))
                .withNeedsAlert((justFailed && !isHistory) || beganToFail || (needsAlert && next.state() == state()))
                .withHealth(health.after(report, merged, lastSeenAt, seen));
    }

    /** Another poller or an archive may report the same failure without its task, or without the failure before it. */
    private @Nullable Cause fuller(@Nullable Cause told) {
        Cause known = report.cause();
        boolean saysLess = told != null
                && known != null
                && (told.task() == null || (told.first() == null && known.first() != null && !state().isLive()))
                && told.trace().equals(known.trace())
                && Objects.equals(told.at(), known.at());
        return saysLess ? known : told;
    }

    private Lifetime lifetimeAfter(JobReport next, Observation seen) {
        Instant end = next.endedAt();
        if (end == null) {
            return new Lifetime(lifetime.start(), null, false);
        }
        if (state() == next.state() ? endedBy() != EndedBy.INFERENCE : endedBy() == EndedBy.ENGINE) {
            return lifetime;
        }
        Instant ours = seen.onOurClock(end, Collections.max(List.of(lifetime.start(), lastSeenAt.minus(CLOCK_ERROR))));
        return new Lifetime(lifetime.start(), ours, false);
    }

    /** {@code listedAt} is when its cluster last published a list of live jobs, which still had this run. */
    public Run lost(Instant noticedAt, @Nullable Instant listedAt, boolean worthAnAlert) {
        return endedAs(report.endedAs(JobState.LOST, noticedAt, report.cause()), noticedAt, listedAt, worthAnAlert);
    }

    /** For an end that the cluster itself did not report, at {@code end} by our clock. A lost run keeps its health, since it may be listed again. */
    public Run endedAs(JobReport gone, Instant end, @Nullable Instant listedAt, boolean worthAnAlert) {
        Instant lastSeen = listedAt != null && listedAt.isAfter(lastSeenAt) ? listedAt : lastSeenAt;
        return withReport(gone)
                .withLifetime(new Lifetime(lifetime.start(), end, true))
                .withLastSeenAt(lastSeen)
                .withNeedsAlert(worthAnAlert)
                .withHealth(gone.state().isOutcome() ? Health.UNKNOWN : health);
    }

    private static boolean showsWork(JobReport report) {
        return report.works()
                || report.state() == JobState.FINISHED
                || (report.snapshots() != null && report.snapshots().checkpoint() != null);
    }
}
