package io.tidewatch.notification.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.RecoveryReported;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.rules.AlertFactory;
import io.tidewatch.notification.alerting.rules.RecoveryFailed;
import io.tidewatch.notification.alerting.silences.Muter;
import io.tidewatch.notification.alerting.silences.SilenceStore;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.fleet.runs.JobRunStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.CheckStore;
import io.tidewatch.settings.RecoverySettings;
import io.tidewatch.settings.RuleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Moves recoveries on at one moment, inside one transaction. Its caller holds the dispatcher's lock. */
record RecoveryWork(Handle handle, Policies policies, Dispatcher dispatcher, Instant now, Effects effects) {
    private static final Duration ALERT_LIFE = Duration.ofHours(24);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(10);

    Run run(UUID id) {
        return new RunStore(handle).byId(id).orElseThrow();
    }

    /** Takes the next step, if there is one, and stores it. */
    Recovery advance(Recovery recovery) {
        Run run = run(recovery.run());
        Recovery next = recovery;
        if (recovery.step() == Recovery.Step.WAITING) {
            next = decide(recovery, run);
        } else if (recovery.isUnderWay() || recovery.step() == Recovery.Step.UNKNOWN) {
            next = follow(recovery, run);
        }
        return store(recovery, next.alerting() ? reviewAlert(next, run) : next, run);
    }

    void apply(RecoveryReported report) {
        new RecoveryStore(handle).byId(report.id()).ifPresent(recovery -> {
            Run run = run(recovery.run());
            Recovery next = Progress.reported(recovery, report, timeoutOf(recovery), now);
            boolean gaveUp = recovery.isUnderWay() && !next.isUnderWay();
            store(
                    recovery,
                    gaveUp && new JobRunStore(handle).liveOrLater(run).isEmpty() ? giveUp(next, run) : next,
                    run);
        });
    }

    Conditions conditions(Recovery recovery, Run run) {
        RecoverySettings policy = policies.named(recovery.policy());
        Instant giveUpAt =
                requireNonNullElse(recovery.deadline(), recovery.createdAt().plus(Conditions.PATIENCE));
        return new Conditions(
                situation(recovery, run),
                policy,
                recovery.automatic() && policy.mode() != RecoverySettings.Mode.ASK,
                recovery.createdAt(),
                giveUpAt,
                now);
    }

    private Situation situation(Recovery recovery, Run run) {
        ClusterStore clusters = new ClusterStore(handle);
        ClusterState cluster = clusters.of(run);
        RecoveryStore recoveries = new RecoveryStore(handle);
        CheckStore checks = new CheckStore(handle);
        AlertPolicy alerting = dispatcher.policy().get();
        Labels labels = policies.labels(run, cluster.cluster());
        AlertRecord failure = alerting.example(RuleDefinition.JOB_FAILED, cluster.id(), labels);
        Instant watchedSince = clusters.watchedSince(List.of(recovery.source())).getOrDefault(recovery.source(), now);
        return new Situation(
                run,
                requireNonNullElse(run.lifetime().end(), now).isBefore(watchedSince),
                cluster,
                checks.restorePoint(run),
                Optional.ofNullable(checks.latest(List.of(run)).get(run.id())).map(CheckAnswered::requestedAt),
                alerting.diagnoses().of(run),
                new HeartbeatStore(handle).watchedUntil(recovery.source()),
                new JobRunStore(handle).liveOrLater(run),
                clusters.namesakeOf(cluster.cluster()),
                recoveries.ofJob(run.job()).stream()
                        .filter(other -> !other.id().equals(recovery.id()))
                        .toList(),
                new SilenceStore(handle).muter(alerting, now).of(failure).map(Muter.Mute::words),
                recoveries.countStarting(recovery.source(), recovery.id()));
    }

    private Recovery decide(Recovery recovery, Run run) {
        if (!policies.byName().containsKey(recovery.policy())) {
            return recovery.at(Recovery.Step.REFUSED, "Its policy is no longer in the settings.", null);
        }
        Conditions conditions = conditions(recovery, run);
        boolean acts = !recovery.automatic() || conditions.policy().mode() == RecoverySettings.Mode.AUTO;
        String waiting = acts ? "Recovery is under way, and has to wait. " : "";
        Decision decision = conditions.decide();
        if (decision instanceof Decision.Retry retry) {
            if (retry.needsCheck()) {
                effects.runsToCheck().add(run.id());
            }
            return recovery.at(Recovery.Step.WAITING, waiting + retry.reason(), retry.at());
        }
        if (decision instanceof Decision.Wait wait) {
            return recovery.at(Recovery.Step.WAITING, waiting + wait.reason(), wait.until())
                    .withDeadline(wait.until().plus(Conditions.PATIENCE));
        }
        if (decision instanceof Decision.Refuse refusal) {
            Recovery refused = recovery.at(Recovery.Step.REFUSED, refusal.reason(), null);
            // The failure's own message says so, unless that has gone out with the promise of a recovery.
            boolean promised = conditions.attempts() > 0
                    || now.isAfter(recovery.createdAt().plus(AlertRecord.MAX_HOLD));
            return acts && promised && refusal.kind() != Decision.Refuse.Kind.NOT_NEEDED
                    ? giveUp(refused, run)
                    : refused;
        }
        String path = ((Decision.Go) decision).path();
        if (!acts) {
            String reason = conditions.policy().mode() == RecoverySettings.Mode.ASK
                    ? "It can be recovered: press Recover on the alert's page, or run tidewatch recover."
                    : "Dry run: in mode auto it would have been restored from " + path;
            return recovery.withPath(path).at(Recovery.Step.PROPOSED, reason, null);
        }
        String attempt = recovery.automatic()
                ? ", attempt " + (conditions.attempts() + 1) + " of "
                        + conditions.policy().attempts()
                : "";
        Recovery ordered = recovery.withPath(path)
                .withOrderedAt(now)
                .at(Recovery.Step.ORDERED, "Recovery is under way" + attempt + ".", now.plus(Progress.REPEAT))
                .withDeadline(now.plus(Progress.SILENCE));
        effects.orders().add(order(ordered, conditions.facts(), true));
        return ordered;
    }

    RecoveryOrdered order(Recovery recovery, Situation facts, boolean valid) {
        Run run = facts.run();
        return new RecoveryOrdered(
                recovery.id(),
                recovery.policy(),
                facts.cluster().cluster(),
                run.name(),
                run.report().jobId(),
                requireNonNull(recovery.path()),
                facts.point().claim(),
                valid ? now.plus(Progress.VALID) : null,
                now);
    }

    private Recovery follow(Recovery recovery, Run run) {
        Optional<Run> successor = new JobRunStore(handle)
                .startedFor(run, RecoveryOrdered.newJobId(recovery.id()), requireNonNull(recovery.orderedAt()));
        if (successor.isPresent()) {
            Run newRun = successor.get();
            Recovery next = Progress.withItsRun(recovery, newRun, timeoutOf(recovery), now);
            // The failure of the new run has an alert and a recovery of its own, and someone who cancels it knows.
            boolean told = newRun.state() == JobState.FAILED || newRun.state() == JobState.CANCELED;
            return next.step() == Recovery.Step.FAILED && !told ? giveUp(next, run) : next;
        }
        if (recovery.step() == Recovery.Step.UNKNOWN) {
            return recovery;
        }
        boolean watched = new HeartbeatStore(handle)
                .watchedUntil(recovery.source())
                .filter(now.minus(Progress.SILENCE)::isBefore)
                .isPresent();
        Recovery next = Progress.withoutARun(recovery, watched, now);
        if (next.step() == Recovery.Step.ORDERED && policies.byName().containsKey(recovery.policy())) {
            repeatOrder(next, run);
        }
        return next.step() == Recovery.Step.UNKNOWN ? giveUp(next, run) : next;
    }

    /** Each copy is decided anew, and none is valid past the time at which a person is told that the outcome is unknown. */
    private void repeatOrder(Recovery recovery, Run run) {
        Conditions conditions = conditions(recovery, run);
        Decision decision = conditions.decide();
        if (decision instanceof Decision.Retry retry && retry.needsCheck()) {
            effects.runsToCheck().add(run.id());
        } else if (decision instanceof Decision.Refuse) {
            effects.orders().add(order(recovery, conditions.facts(), false));
        } else if (decision.equals(new Decision.Go(requireNonNull(recovery.path())))) {
            effects.orders()
                    .add(order(
                            recovery,
                            conditions.facts(),
                            now.plus(Progress.VALID).isBefore(requireNonNull(recovery.deadline()))));
        }
    }

    private Duration timeoutOf(Recovery recovery) {
        return Optional.ofNullable(policies.byName().get(recovery.policy()))
                .map(RecoverySettings::timeout)
                .orElse(Progress.SILENCE);
    }

    private Recovery giveUp(Recovery recovery, Run run) {
        Cluster cluster = new ClusterStore(handle).of(run).cluster();
        AlertFactory alerts =
                new AlertFactory(cluster, policies.names(), dispatcher.policy().get(), now);
        AlertRecord alert = new RecoveryFailed().alert(alerts, run, recovery.status());
        dispatcher.record(handle, new AlertChanges(List.of(alert), List.of()), now);
        effects.runsToCheck().add(run.id());
        return recovery.withAlerting(true).withDueAt(now.plus(LOOK_AGAIN));
    }

    /** Its alert resolves when the job is well again. */
    private Recovery reviewAlert(Recovery recovery, Run run) {
        List<AlertRecord> open = new AlertStore(handle)
                .openOf(RuleDefinition.RECOVERY_FAILED, recovery.id().toString());
        boolean well = recovery.step() == Recovery.Step.SUCCEEDED
                || new JobRunStore(handle)
                        .liveOrLater(run)
                        .filter(later -> later.snapshots().checkpoint() != null
                                && later.report().works())
                        .filter(later -> !later.id().equals(recovery.newRun())
                                || later.snapshots().restored() != null)
                        .isPresent();
        if (!open.isEmpty() && !well && now.isBefore(open.get(0).startedAt().plus(ALERT_LIFE))) {
            return recovery.withAlerting(true).withDueAt(now.plus(LOOK_AGAIN));
        }
        dispatcher.record(handle, new AlertChanges(List.of(), open), now);
        return recovery.withAlerting(false).withDueAt(recovery.isUnderWay() ? now.plus(LOOK_AGAIN) : null);
    }

    Recovery store(@Nullable Recovery before, Recovery next, Run run) {
        if (!next.equals(before)) {
            new RecoveryStore(handle).save(next);
        }
        if (before == null || !before.status().equals(next.status())) {
            boolean news = before != null && before.step() != next.step() && next.step() != Recovery.Step.SUBMITTED;
            dispatcher.showRecovery(
                    handle,
                    run.id(),
                    next.status(),
                    news,
                    next.step() == Recovery.Step.ORDERED ? next.requestedBy() : null,
                    now);
        }
        return next;
    }
}
