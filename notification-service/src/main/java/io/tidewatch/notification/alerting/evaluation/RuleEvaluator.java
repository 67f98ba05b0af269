package io.tidewatch.notification.alerting.evaluation;

import io.tidewatch.events.ArchiveEvent;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.TokenReport;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.evaluation.EvaluationStore.Evaluation;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.rules.ArchiveUnreadable;
import io.tidewatch.notification.alerting.rules.GeneralContext;
import io.tidewatch.notification.alerting.rules.GrantRule;
import io.tidewatch.notification.alerting.rules.Rules;
import io.tidewatch.notification.fleet.FleetChanges;
import io.tidewatch.notification.fleet.FleetState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.jobs.JobKey;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.jobs.JobStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.settings.RuleDefinition;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/**
 * Evaluates the rules for what has changed or is due, inside its caller's transaction. Anything else, with or without an
 * open alert, costs nothing.
 */
@Singleton
public final class RuleEvaluator {
    private final Supplier<JobNames> names;
    private final Dispatcher dispatcher;

    /** By shard, the settings with which this replica last evaluated all of its clusters and runs. */
    private final Map<Integer, AlertPolicy> fullyEvaluated = new ConcurrentHashMap<>();

    public RuleEvaluator(Supplier<JobNames> names, Dispatcher dispatcher) {
        this.names = names;
        this.dispatcher = dispatcher;
    }

    /** Each shard's next heartbeat then evaluates all of it, as the first after a change of the settings does. */
    public void evaluateAllAgain() {
        fullyEvaluated.clear();
    }

    /** Returns the alerts that really opened or resolved. */
    public AlertChanges evaluate(Handle handle, FleetState fleet, Instant now) {
        FleetChanges changes = fleet.changes();
        FleetEvaluation evaluation = newEvaluation(handle, now);
        changes.changedClusters().forEach(id -> evaluation.add(fleet.cluster(id).orElseThrow()));
        changes.runs().values().forEach(run -> evaluation.add(run, fleet.clusterOf(run)));
        changes.changedJobs().forEach(evaluation::addJob);

        new AlertStore(handle).moveToClusters(changes.adopted());
        dispatcher.relabel(handle, changes.runsToLabel(), names.get(), now);
        AlertChanges recorded = dispatcher.record(handle, evaluation.run(), now);
        dispatcher.routeByNewCauses(handle, changes, now);

        // A successor can be on another cluster, whose alert then resolves at that cluster's next heartbeat.
        List<JobKey> jobs = new JobStore(handle).byId(changes.changedJobs());
        new EvaluationStore(handle).makeDue(jobs, evaluation.evaluatedClusters());
        return recorded;
    }

    /** The clusters that have something due at these heartbeats, which are by shard. Give them to {@link #evaluateDue}. */
    @SuppressWarnings("ReferenceEquality") // Each snapshot of the settings is one object.
    public Set<String> clustersDueAt(Handle handle, Map<Integer, Heartbeat> heartbeats) {
        AlertPolicy policy = dispatcher.policy().get();
        Set<String> clusters = new HashSet<>();
        heartbeats.forEach((shard, heartbeat) -> {
            if (fullyEvaluated.get(shard) != policy) {
                makeAllDue(handle, shard);
                handle.afterCommit(() -> fullyEvaluated.put(shard, policy));
            }
            clusters.addAll(new EvaluationStore(handle).clustersWithSomethingDue(shard, heartbeat.observedAt()));
        });
        return clusters;
    }

    /** Returns the alerts that really opened or resolved. */
    public AlertChanges evaluateDue(Handle handle, Collection<String> clusters, Instant now) {
        FleetEvaluation evaluation = newEvaluation(handle, now);
        evaluation.addDue(clusters);
        return dispatcher.record(handle, evaluation.run(), now);
    }

    private FleetEvaluation newEvaluation(Handle handle, Instant now) {
        return new FleetEvaluation(handle, names.get(), dispatcher.policy().get(), now);
    }

    /** For a job whose rules may wait for a time that no longer holds. Its shard's next heartbeat evaluates it. */
    public static void evaluateJobAgain(Handle handle, UUID job) {
        new EvaluationStore(handle).makeDue(job);
    }

    private static void makeAllDue(Handle handle, int shard) {
        List<String> clusters = new ClusterStore(handle).ofShard(shard, new AlertStore(handle).clustersOfOpenAlerts());
        List<Evaluation> all = new ArrayList<>();
        clusters.forEach(id -> all.add(new Evaluation(EvaluationStore.idOf(id), id, shard, Instant.EPOCH, List.of())));
        List<Run> live = new RunStore(handle).live(clusters);
        live.forEach(run -> all.add(new Evaluation(run.id(), run.cluster(), shard, Instant.EPOCH, List.of())));
        new EvaluationStore(handle).replace(List.of(), all);
    }

    public void evaluate(Handle handle, ArchiveEvent event, Instant now) {
        GeneralContext context = about(
                new AlertStore(handle).openOf(RuleDefinition.ARCHIVE_UNREADABLE, ArchiveUnreadable.subject(event)),
                now);
        dispatcher.record(handle, new ArchiveUnreadable().evaluate(event, context), now);
    }

    public void evaluate(Handle handle, TokenReport report, Instant now) {
        GeneralContext context = about(new AlertStore(handle).openAboutGrant(report.grant()), now);
        Rules.ofKind(GrantRule.class).forEach(rule -> dispatcher.record(handle, rule.evaluate(report, context), now));
    }

    private GeneralContext about(List<AlertRecord> open, Instant now) {
        return new GeneralContext(open, dispatcher.policy().get(), now);
    }
}
