package io.tidewatch.notification.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.RecoveryOrderedBuilder;
import io.tidewatch.events.RecoveryReported;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.rules.AlertFactory;
import io.tidewatch.notification.alerting.rules.RecoveryFailed;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.fleet.health.RunDataStore;
import io.tidewatch.notification.fleet.runs.JobRunStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.settings.RuleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Moves recoveries on at one moment, inside one transaction. Its caller has locked their sources. */
record RecoveryWork(Handle handle, Policies policies, Dispatcher dispatcher, Instant now, Effects effects) {
    private static final Duration ALERT_LIFE = Duration.ofHours(24);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofSeconds(2);
    /** A request for a check is lost only in a crash. One that is only slow must not be made again and again. */
    private static final Duration CHECK_AGAIN = Duration.ofSeconds(30);
    /** The queue moves when a turn ends. This only lets a recovery that can no longer go ahead say so. */
    private static final Duration IN_THE_QUEUE = Duration.ofSeconds(60);

    private static final String HOW_TO_ASK = "press Recover on the alert's page, or run tidewatch recover.";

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

    Recovery apply(Recovery recovery, RecoveryReported report) {
        Run run = run(recovery.run());
        Recovery next = Progress.reported(recovery, report, timeoutOf(recovery), now);
        boolean gaveUp = recovery.isUnderWay() && !next.isUnderWay();
        boolean needed = run.state() == JobState.FAILED
                && SituationReader.otherRun(handle, run).isEmpty();
        return store(recovery, gaveUp && needed ? giveUp(next, run) : next, run);
    }

    /** Empty if its policy no longer covers the run. */
    Optional<Conditions> conditions(Recovery recovery, Run run) {
        ClusterState cluster = new ClusterStore(handle).of(run);
        SituationReader reader =
                new SituationReader(handle, policies, dispatcher.policy().get(), now);
        return policies.of(recovery, run, cluster.cluster())
                .map(policy -> new Conditions(reader.read(recovery, policy, run, cluster), policy, recovery, now));
    }

    private Recovery decide(Recovery recovery, Run run) {
        Conditions conditions = conditions(recovery, run).orElse(null);
        if (conditions == null) {
            return stop(
                    recovery.at(
                            Recovery.Step.REFUSED,
                            "The settings have changed, and policy " + recovery.policy()
                                    + " no longer covers this job.",
                            null),
                    run,
                    true);
        }
        Decision decision = conditions.decide();
        if (decision instanceof Decision.Refuse refusal) {
            Recovery refused = recovery.at(Recovery.Step.REFUSED, refusal.reason(), null);
            return switch (refusal.kind()) {
                case NOT_NEEDED -> refused;
                case NOT_SAFE -> stop(refused, run, conditions.acts());
                case OUT_OF_ATTEMPTS -> conditions.acts() ? giveUp(refused, run) : refused;
            };
        }
        if (decision instanceof Decision.Ask ask) {
            String next = conditions.policy().acts(false) ? " To start it anyway, " + HOW_TO_ASK : "";
            return stop(
                    recovery.at(Recovery.Step.PROPOSED, "It is left to a person. " + ask.reason() + next, null),
                    run,
                    conditions.acts());
        }
        return decision instanceof Decision.Go go
                ? goAhead(recovery.withPath(go.path()), conditions, go)
                : waitFor(recovery, decision, conditions.acts());
    }

    private Recovery waitFor(Recovery recovery, Decision decision, boolean acts) {
        String reason = (acts ? "Recovery is under way, and has to wait. " : "") + decision.reason();
        if (decision instanceof Decision.Confirm confirm) {
            return recovery.withTurnAt(requireNonNullElse(recovery.turnAt(), now))
                    .at(Recovery.Step.WAITING, reason, confirm.needsCheck() ? askForACheck(recovery) : now.plus(RETRY));
        }
        Recovery waiting = recovery.withTurnAt(null);
        if (decision instanceof Decision.Retry) {
            return waiting.at(Recovery.Step.WAITING, reason, now.plus(RETRY));
        }
        Instant until = decision instanceof Decision.Wait wait ? wait.until() : now.plus(IN_THE_QUEUE);
        return waiting.at(Recovery.Step.WAITING, reason, until)
                .withDeadline(until.plus(Conditions.PATIENCE))
                .withQueued(decision instanceof Decision.Queue);
    }

    /** Returns when to ask again. */
    private Instant askForACheck(Recovery recovery) {
        Instant turnAt = recovery.turnAt();
        if (turnAt != null && now.isBefore(requireNonNull(recovery.dueAt()))) {
            return requireNonNull(recovery.dueAt());
        }
        // The failure itself has asked for one.
        if (now.isAfter(recovery.createdAt())) {
            effects.runsToCheck().add(recovery.run());
        }
        return now.plus(CHECK_AGAIN).plus(Duration.between(requireNonNullElse(turnAt, now), now));
    }

    private Recovery goAhead(Recovery recovery, Conditions conditions, Decision.Go go) {
        if (!conditions.acts()) {
            String reason = conditions.policy().acts(false)
                    ? conditions.doubts().map(doubts -> doubts + " ").orElse("") + "It can be recovered: " + HOW_TO_ASK
                    : "Dry run: in mode auto it would have been restored from " + go.path();
            return stop(
                    recovery.at(Recovery.Step.PROPOSED, reason, null),
                    conditions.facts().run(),
                    false);
        }
        effects.orders().add(conditions.order(go.path(), now.plus(Progress.VALID)));
        String attempt = recovery.automatic()
                ? ", attempt " + (conditions.attempts() + 1) + " of "
                        + conditions.settings().attempts()
                : "";
        return recovery.withOrderedAt(now)
                .withTurnAt(go.checkedAt())
                .at(Recovery.Step.ORDERED, "Recovery is under way" + attempt + ".", now.plus(Progress.REPEAT))
                .withDeadline(now.plus(Progress.SILENCE));
    }

    /** The failure's own message says why nothing is started, unless that has gone out with the promise of a recovery. */
    private Recovery stop(Recovery recovery, Run run, boolean wasToAct) {
        boolean promised = (wasToAct && now.isAfter(recovery.createdAt().plus(AlertRecord.MAX_HOLD)))
                || (recovery.automatic() && automaticStartOf(run).isPresent());
        return promised ? giveUp(recovery, run) : recovery;
    }

    /** The automatic recovery that started this run, if the run has failed before its first checkpoint. */
    Optional<Recovery> automaticStartOf(Run run) {
        return run.hasOwnSnapshot()
                ? Optional.empty()
                : new RecoveryStore(handle)
                        .ofJob(run.job()).stream()
                                .filter(recovery -> recovery.automatic()
                                        && (recovery.newRun() == null
                                                ? recovery.isUnderWay()
                                                        && newRunOf(recovery, run(recovery.run()))
                                                                .filter(started -> started.id()
                                                                        .equals(run.id()))
                                                                .isPresent()
                                                : run.id().equals(recovery.newRun())))
                                .findFirst();
    }

    private Optional<Run> newRunOf(Recovery recovery, Run failed) {
        return new JobRunStore(handle)
                .startedFor(failed, RecoveryOrdered.newJobId(recovery.id()), requireNonNull(recovery.orderedAt()));
    }

    private Recovery follow(Recovery recovery, Run run) {
        Optional<Run> successor = newRunOf(recovery, run);
        if (successor.isPresent()) {
            Run newRun = successor.get();
            Recovery next = Progress.withItsRun(recovery, run, newRun, timeoutOf(recovery), now);
            if (next.step() == Recovery.Step.SUCCEEDED) {
                next = Progress.withItsLoss(
                        next,
                        new RunDataStore(handle)
                                .of(newRun.id())
                                .lostAtItsRestore()
                                .or(() -> Optional.ofNullable(
                                        new RunDataStore(handle).of(run.id()).data())));
            }
            // The failure of the new run has a recovery of its own, and someone who cancels it knows.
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
        if (next.step() == Recovery.Step.ORDERED) {
            repeatOrder(next, run);
        }
        return next.step() == Recovery.Step.UNKNOWN ? giveUp(next, run) : next;
    }

    /** Each copy is decided anew, and none is valid past the time at which a person is told that the outcome is unknown. */
    private void repeatOrder(Recovery recovery, Run run) {
        String path = requireNonNull(recovery.path());
        Optional<Conditions> conditions = conditions(recovery, run).filter(Conditions::acts);
        Decision decision = conditions.map(Conditions::decide).orElse(null);
        if (decision instanceof Decision.Go go
                && go.path().equals(path)
                && now.plus(Progress.VALID).isBefore(requireNonNull(recovery.deadline()))) {
            effects.orders().add(conditions.orElseThrow().order(path, now.plus(Progress.VALID)));
        } else if (decision == null
                || decision instanceof Decision.Go
                || decision instanceof Decision.Refuse
                || decision instanceof Decision.Ask) {
            Cluster cluster = new ClusterStore(handle).of(run).cluster();
            effects.orders()
                    .add(RecoveryOrderedBuilder.builder()
                            .id(recovery.id())
                            .policy(recovery.policy())
                            .cluster(cluster)
                            .job(run.name())
                            .jobId(run.report().jobId())
                            .path(path)
                            .orderedAt(now)
                            .build());
        }
    }

    private Duration timeoutOf(Recovery recovery) {
        return Optional.ofNullable(policies.byName().get(recovery.policy()))
                .map(policy -> policy.settings().timeout())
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
                || run.state() != JobState.FAILED
                || SituationReader.otherRun(handle, run)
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
