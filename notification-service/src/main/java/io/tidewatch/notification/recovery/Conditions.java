package io.tidewatch.notification.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Durations;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.jobs.DefaultNames;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.recovery.Decision.Refuse;
import io.tidewatch.orders.RestorePaths;
import io.tidewatch.settings.RecoverySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The conditions for a recovery.
 *
 * @param since when the recovery was first wanted
 * @param giveUpAt until when to wait for a condition that usually holds a moment later
 */
record Conditions(
        Situation facts, RecoverySettings policy, boolean automatic, Instant since, Instant giveUpAt, Instant now) {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A storage check or a poller's heartbeat that is older says too little of the present. */
    private static final Duration RECENT = Duration.ofSeconds(20);

    /** An application's JobManager exits this soon after its job has failed, unless it is set to stay. */
    private static final Duration EXIT = Duration.ofSeconds(30);

    Decision decide() {
        return Stream.<Supplier<Optional<Decision>>>of(
                        this::hasFailed,
                        this::isNotLive,
                        this::isWorthRetrying,
                        this::isKnownToBeDown,
                        this::hasARestorePoint,
                        this::itsTurnHasCome,
                        this::wasJustChecked)
                .flatMap(condition -> condition.get().stream())
                .findFirst()
                .orElseGet(() -> new Decision.Go(RestorePaths.allowed(
                                policy, requireNonNull(facts.point().path()))
                        .orElseThrow()));
    }

    private Optional<Decision> hasFailed() {
        Run run = facts.run();
        Cluster cluster = facts.cluster().cluster();
        if (run.state() != JobState.FAILED) {
            return unsafe("The run is " + run.state() + ". Only a FAILED run is recovered.");
        }
        if (cluster.deployment() != null && cluster.deployment().operated()) {
            return notNeeded("The Kubernetes operator owns this job.");
        }
        if (run.lifetime().endInferred() && cluster.application() == null) {
            return unsafe("Neither Flink nor YARN has said that the run failed.");
        }
        if (facts.cluster().isArchive() || facts.cluster().removed() || facts.isHistory()) {
            return unsafe("The run is history: it ended while its cluster was not watched.");
        }
        return DefaultNames.isJobName(run.name())
                ? unsafe("The job has a default name, so its other runs cannot be told from other jobs.")
                : Optional.empty();
    }

    private Optional<Decision> isNotLive() {
        if (facts.otherRun().isPresent()) {
            Run other = facts.otherRun().get();
            String what = other.state().isLive() ? "Another run of this job is live" : "The job has run again since";
            return notNeeded(what + ": " + other.report().jobId() + " on " + other.cluster() + ".");
        }
        if (facts.point().mayBeRunning()) {
            return notNeeded("Another run of this job is live.");
        }
        if (facts.otherApplication().isPresent()) {
            return notNeeded("Application " + facts.otherApplication().get()
                    + " has the same user and name, so the job may be live there.");
        }
        return facts.earlier().stream().anyMatch(other -> other.step() == Recovery.Step.UNKNOWN && other.alerting())
                ? unsafe(
                        "An earlier recovery may have started the job. Look for it, and then close that recovery-failed alert.")
                : Optional.empty();
    }

    private Optional<Decision> isWorthRetrying() {
        if (!automatic) {
            return Optional.empty();
        }
        if (facts.run().report().provisional() && now.isBefore(since.plus(AlertRecord.MAX_HOLD))) {
            return Optional.of(new Decision.Wait("Its cause is being read.", since.plus(AlertRecord.MAX_HOLD)));
        }
        Optional<Diagnosis> useless = facts.diagnosis().filter(found -> Boolean.FALSE.equals(found.retryHelps()));
        if (useless.isPresent()) {
            return unsafe("The diagnosis says that a retry will not help: "
                    + useless.get().title() + ".");
        }
        if (facts.silenced().isPresent()) {
            return notNeeded("The job's alerts are muted: " + facts.silenced().get() + ".");
        }
        if (failedAt().plus(policy.within()).isBefore(since)) {
            return unsafe(
                    "The run failed more than " + Durations.brief(policy.within()) + " before Tidewatch saw that.");
        }
        return attempts() >= policy.attempts()
                ? Optional.of(new Refuse(
                        "All " + policy.attempts() + " attempts within " + Durations.brief(policy.within())
                                + " are used.",
                        Refuse.Kind.OUT_OF_ATTEMPTS))
                : Optional.empty();
    }

    private Optional<Decision> isKnownToBeDown() {
        ClusterState cluster = facts.cluster();
        if (facts.watchedUntil().filter(time -> time.plus(RECENT).isAfter(now)).isEmpty()) {
            return patiently(
                    "Tidewatch cannot see source " + cluster.cluster().source()
                            + " at present, so the job may be live.",
                    false);
        }
        if (cluster.isWatched() && cluster.unreachable() != null) {
            return patiently("Its cluster is unreachable, so the job may be live.", false);
        }
        boolean mayBeRestarted = cluster.isWatched()
                && (cluster.cluster().application() != null || cluster.cluster().deployment() != null)
                && (cluster.setup() == null || !cluster.setup().session());
        return mayBeRestarted && now.isBefore(failedAt().plus(EXIT))
                ? Optional.of(new Decision.Wait("Its application has not ended yet.", now.plusSeconds(1)))
                : Optional.empty();
    }

    private Optional<Decision> hasARestorePoint() {
        RestorePoint point = facts.point();
        if (facts.checkedAt().isEmpty()) {
            return wasJustChecked();
        }
        if (point.status() != RestorePoint.Status.VERIFIED || point.path() == null) {
            return unsafe("Its restore point is not verified. " + requireNonNullElse(point.reason(), ""));
        }
        if (point.older() && !wasStartedFrom(point.path())) {
            return unsafe("Its restore point is not its last snapshot, so a restore would repeat more work.");
        }
        return RestorePaths.allowed(policy, point.path()).isEmpty()
                ? unsafe("Its restore point is not under restore-from: " + point.path())
                : Optional.empty();
    }

    private Optional<Decision> wasJustChecked() {
        // A check is asked for with the failure itself, so only a later look needs to ask.
        return facts.checkedAt().filter(time -> time.plus(RECENT).isAfter(now)).isPresent()
                ? Optional.empty()
                : patiently(
                        "The check of its restore point has not been answered.", !now.isBefore(since.plusSeconds(1)));
    }

    /** A run that we started, and that failed before its first checkpoint, has nothing newer than that path. */
    private boolean wasStartedFrom(String path) {
        return facts.run().snapshots().checkpoint() == null
                && facts.run().snapshots().savepoint() == null
                && facts.earlier().stream()
                        .anyMatch(other -> facts.run().id().equals(other.newRun())
                                && RestorePaths.allowed(policy, path).equals(Optional.ofNullable(other.path())));
    }

    private Optional<Decision> itsTurnHasCome() {
        if (automatic && attempts() > 0) {
            Duration backOff = Collections.min(List.of(
                    policy.backOff().multipliedBy(1L << Math.min(20, attempts() - 1)), policy.within()));
            if (now.isBefore(since.plus(backOff))) {
                String reason = "Attempt %d of %d starts after a back-off of %s."
                        .formatted(attempts() + 1, policy.attempts(), Durations.brief(backOff));
                return Optional.of(new Decision.Wait(reason, since.plus(backOff)));
            }
        }
        return facts.starting() >= policy.atOnce()
                ? Optional.of(new Decision.Wait(
                        "It waits for its turn: other jobs of its source are being started.", now.plusSeconds(1)))
                : Optional.empty();
    }

    /** Those that came before this one. */
    long attempts() {
        return facts.earlier().stream()
                .filter(other -> other.orderedAt() != null && other.step() != Recovery.Step.REFUSED)
                .filter(other ->
                        requireNonNull(other.orderedAt()).plus(policy.within()).isAfter(since))
                .count();
    }

    private Instant failedAt() {
        return requireNonNull(facts.run().lifetime().end());
    }

    private Optional<Decision> patiently(String reason, boolean needsCheck) {
        return now.isBefore(giveUpAt)
                ? Optional.of(new Decision.Retry(reason, now.plusSeconds(2), needsCheck))
                : unsafe(reason);
    }

    private static Optional<Decision> unsafe(String reason) {
        return Optional.of(new Refuse(reason.strip(), Refuse.Kind.NOT_SAFE));
    }

    private static Optional<Decision> notNeeded(String reason) {
        return Optional.of(new Refuse(reason, Refuse.Kind.NOT_NEEDED));
    }
}
