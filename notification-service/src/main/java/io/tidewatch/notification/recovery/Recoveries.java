package io.tidewatch.notification.recovery;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RecoveryReported;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.SourceLocks;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.fleet.FleetState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.orders.RecoveryPolicy;
import io.tidewatch.orders.RestorePaths;
import io.tidewatch.service.Outages;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What events, time and people do to recoveries. Each method works inside its caller's transaction. */
@Singleton
public record Recoveries(Supplier<Policies> policies, Dispatcher dispatcher) {
    private static final Logger LOG = Logger.getLogger(Recoveries.class);
    private static final String SAVEPOINT = "recovery";
    private static final int MAX_FROM_THE_QUEUE = 100;

    /**
     * What would happen.
     *
     * @param action what would be run
     * @param refusal null if it can go ahead
     * @param doubts why it would not be started without a person
     */
    public record Plan(
            @Nullable String policy,
            @Nullable String path,
            @Nullable String action,
            @Nullable String refusal,
            @Nullable String doubts) {}

    /** {@code recovery} is null if it was refused. */
    public record Answer(Plan plan, @Nullable Recovery recovery, Effects effects) {}

    /** A run that auto started, and that fails before its first checkpoint, takes over the open alert. One incident is one page. */
    public void beforeRules(Handle handle, FleetState fleet, Instant now) {
        RecoveryWork work = work(handle, now);
        for (Run run : fleet.changes().runs().values()) {
            Cluster cluster = fleet.clusterOf(run).cluster();
            if ((run.state() == JobState.FAILING || run.state() == JobState.FAILED)
                    && run.needsAlert()
                    && work.policies().covering(run, cluster).isPresent()) {
                isolated(
                        work,
                        own -> own.automaticStartOf(run)
                                .filter(recovery -> {
                                    new SourceLocks(handle).lock(recovery.source());
                                    return new AlertStore(handle).passOnFailure(recovery.run(), run);
                                })
                                .ifPresent(recovery -> new RunStore(handle).setNeedsAlert(List.of(run.id()), false)));
            }
        }
    }

    /** What has been done since the backup is lost, so each earlier failure is left to a person. */
    public static void databaseWasRestored(Handle handle, Instant now) {
        new RecoveryStore(handle).noteDatabaseRestored(now);
    }

    /** Call it after the rules, so that the alerts of these failures exist. */
    public Effects afterChanges(Handle handle, FleetState fleet, Instant now) {
        RecoveryWork work = work(handle, now);
        if (work.policies().byName().isEmpty()) {
            return work.effects();
        }
        RecoveryStore store = new RecoveryStore(handle);
        Set<UUID> jobs = new HashSet<>(fleet.changes().changedJobs());
        for (Run run : fleet.changes().runs().values()) {
            if (run.state() != JobState.FAILED) {
                continue;
            }
            jobs.add(run.job());
            Cluster cluster = fleet.clusterOf(run).cluster();
            work.policies()
                    .covering(run, cluster)
                    .filter(policy -> run.needsAlert())
                    .ifPresent(policy -> {
                        new SourceLocks(handle).lock(cluster.source());
                        List<Recovery> earlier = store.ofRun(run.id());
                        // A failure that only the plugin told of, and that Flink contradicted, was not this one.
                        if (earlier.stream()
                                .allMatch(other -> other.orderedAt() == null
                                        && other.dueAt() == null
                                        && other.createdAt().isBefore(run.lastSeenAt()))) {
                            isolated(
                                    work,
                                    own -> own.store(
                                            null,
                                            Recovery.of(
                                                    run,
                                                    earlier.size() + 1,
                                                    cluster.source(),
                                                    policy.name(),
                                                    true,
                                                    null,
                                                    now),
                                            run));
                        }
                    });
        }
        return advance(work, new SourceLocks(handle).lockAndRead(() -> store.openOfJobs(jobs), Recovery::source));
    }

    public Effects afterChecks(Handle handle, List<UUID> runs, Instant now) {
        RecoveryWork work = work(handle, now);
        if (work.policies().byName().isEmpty()) {
            return work.effects();
        }
        List<UUID> jobs = new RunStore(handle).byId(runs).stream().map(Run::job).toList();
        return advance(
                work,
                new SourceLocks(handle)
                        .lockAndRead(() -> new RecoveryStore(handle).openOfJobs(jobs), Recovery::source));
    }

    public Effects afterReports(Handle handle, List<RecoveryReported> reports, Instant now) {
        RecoveryWork work = work(handle, now);
        new SourceLocks(handle)
                .lock(reports.stream()
                        .flatMap(report -> new RecoveryStore(handle).byId(report.id()).stream())
                        .map(Recovery::source)
                        .toList());
        Set<String> sources = new TreeSet<>();
        reports.forEach(report -> new RecoveryStore(handle)
                .byId(report.id())
                .ifPresent(recovery -> sources.add(work.apply(recovery, report).source())));
        sources.forEach(source -> moveQueue(work, source));
        return work.effects();
    }

    public Effects advanceDue(Handle handle, Instant now) {
        return advance(
                work(handle, now),
                new SourceLocks(handle).tryLockAndRead(() -> new RecoveryStore(handle).due(now), Recovery::source));
    }

    private static Effects advance(RecoveryWork work, List<Recovery> recoveries) {
        recoveries.forEach(recovery -> isolated(work, own -> own.advance(recovery)));
        recoveries.stream()
                .filter(recovery -> !recovery.queued())
                .map(Recovery::source)
                .distinct()
                .forEach(source -> moveQueue(work, source));
        return work.effects();
    }

    /** Gives the free turns of a source to those that have waited longest. */
    private static void moveQueue(RecoveryWork work, String source) {
        RecoveryStore store = new RecoveryStore(work.handle());
        Set<UUID> asked = new HashSet<>();
        Stream.generate(() -> store.firstInQueue(source).orElse(null))
                .takeWhile(first -> first != null && asked.add(first.id()) && hasRoom(work, first))
                .limit(MAX_FROM_THE_QUEUE)
                .forEach(first -> isolated(work, own -> own.advance(first)));
    }

    private static boolean hasRoom(RecoveryWork work, Recovery first) {
        RecoveryPolicy policy = work.policies().byName().get(first.policy());
        return policy == null
                || new RecoveryStore(work.handle()).countStarting(first.source(), first.id())
                        < policy.settings().atOnce();
    }

    /** A bug in one recovery must not stop the others, or the alert that is written in the same transaction. */
    private static void isolated(RecoveryWork work, Consumer<RecoveryWork> step) {
        RecoveryWork own =
                new RecoveryWork(work.handle(), work.policies(), work.dispatcher(), work.now(), Effects.none());
        work.handle().savepoint(SAVEPOINT);
        try {
            step.accept(own);
            work.handle().releaseSavepoint(SAVEPOINT);
            work.effects().orders().addAll(own.effects().orders());
            work.effects().runsToCheck().addAll(own.effects().runsToCheck());
        } catch (RuntimeException e) {
            if (Outages.isOutage(e)) {
                throw e;
            }
            work.handle().rollbackToSavepoint(SAVEPOINT);
            LOG.error("A bug stopped a recovery", e);
        }
    }

    /** Whether a policy lets a person ask for this run's recovery. */
    public boolean isOffered(Run run, Cluster cluster) {
        return run.state() == JobState.FAILED
                && policies.get()
                        .covering(run, cluster)
                        .filter(policy -> policy.acts(false))
                        .isPresent();
    }

    public Plan plan(Handle handle, UUID runId, Instant now) {
        RecoveryWork work = work(handle, now);
        Run run = work.run(runId);
        return candidate(work, run, null)
                .map(recovery -> plan(work, recovery, run))
                .orElse(refused(null, "No policy under tidewatch.recovery matches this job."));
    }

    /** Asking again for one that is on its way gives that one. {@code shownPath} is what the person has agreed to. */
    public Answer request(Handle handle, UUID runId, @Nullable String shownPath, @Nullable String by, Instant now) {
        RecoveryWork work = work(handle, now);
        new SourceLocks(handle)
                .lock(new ClusterStore(handle).of(work.run(runId)).cluster().source());
        Run run = work.run(runId);
        Optional<Recovery> asked = new RecoveryStore(handle)
                .ofRun(runId).stream()
                        .filter(recovery -> recovery.isUnderWay()
                                || (recovery.step() == Recovery.Step.WAITING && !recovery.automatic()))
                        .findFirst();
        if (asked.isPresent()) {
            return new Answer(
                    new Plan(asked.get().policy(), asked.get().path(), null, null, null), asked.get(), work.effects());
        }
        Plan plan = plan(handle, runId, now);
        if (plan.refusal() == null && shownPath != null && !shownPath.equals(plan.path())) {
            plan = refused(
                    plan.policy(), "The restore point has changed to " + plan.path() + ". Look at it, and ask again.");
        }
        if (plan.refusal() != null) {
            return new Answer(plan, null, work.effects());
        }
        return new Answer(
                plan, work.advance(work.store(null, candidate(work, run, by).orElseThrow(), run)), work.effects());
    }

    /** The run's recovery that has never been ordered, or else a new one. */
    private static Optional<Recovery> candidate(RecoveryWork work, Run run, @Nullable String by) {
        Cluster cluster = new ClusterStore(work.handle()).of(run).cluster();
        List<Recovery> earlier = new RecoveryStore(work.handle()).ofRun(run.id());
        return work.policies()
                .covering(run, cluster)
                .map(RecoveryPolicy::name)
                .map(policy -> earlier.stream()
                        .filter(recovery -> recovery.orderedAt() == null
                                && !recovery.alerting()
                                && recovery.policy().equals(policy))
                        .findFirst()
                        .map(recovery -> recovery.askedForBy(by, work.now()))
                        .orElseGet(() ->
                                Recovery.of(run, earlier.size() + 1, cluster.source(), policy, false, by, work.now())));
    }

    private static Plan plan(RecoveryWork work, Recovery recovery, Run run) {
        Conditions conditions = work.conditions(recovery, run).orElseThrow();
        if (!conditions.acts()) {
            return refused(recovery.policy(), "Policy " + recovery.policy() + " is in mode dry-run.");
        }
        if (conditions.facts().earlier().stream().anyMatch(Recovery::isUnderWay)) {
            return refused(recovery.policy(), "A recovery of this job is under way.");
        }
        Decision decision = conditions.decide();
        boolean possible = decision instanceof Decision.Go
                || decision instanceof Decision.Wait
                || decision instanceof Decision.Queue;
        return conditions
                .path()
                .flatMap(path -> RestorePaths.allowed(conditions.settings(), path))
                .filter(unused -> possible)
                .map(path -> new Plan(
                        recovery.policy(),
                        path,
                        Policies.describe(conditions.settings(), conditions.order(path, null)),
                        null,
                        conditions.doubts().orElse(null)))
                .orElseGet(() -> refused(recovery.policy(), decision.reason()));
    }

    private static Plan refused(@Nullable String policy, String reason) {
        return new Plan(policy, null, null, reason, null);
    }

    private RecoveryWork work(Handle handle, Instant now) {
        return new RecoveryWork(handle, policies.get(), dispatcher, now, Effects.none());
    }
}
