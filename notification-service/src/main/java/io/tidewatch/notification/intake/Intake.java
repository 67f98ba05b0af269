package io.tidewatch.notification.intake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.ArchiveEvent;
import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.Event;
import io.tidewatch.events.JobState;
import io.tidewatch.events.RecoveryReported;
import io.tidewatch.events.TokenReport;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.evaluation.DataEvaluation;
import io.tidewatch.notification.alerting.evaluation.RuleEvaluator;
import io.tidewatch.notification.alerting.messages.UpdateStore;
import io.tidewatch.notification.fleet.FleetChanges;
import io.tidewatch.notification.fleet.FleetState;
import io.tidewatch.notification.fleet.FleetStore;
import io.tidewatch.notification.fleet.GrantStore;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.fleet.jobs.JobLabelStore;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.restore.CheckStore;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** What each topic's events do, inside the batch's transaction: first the fleet changes, then the rules are evaluated. */
@Singleton
public record Intake(
        Supplier<JobNames> names,
        Supplier<LabelResolver> labels,
        RuleEvaluator rules,
        DataEvaluation data,
        Recoveries recoveries) {
    /** If more runs than this are lost, cancelled or finished in one batch, their checks must not get in the way of an alert's. */
    private static final int FEW_ENDS = 20;

    public FollowUp applyPolls(Handle handle, List<StampedEvent> batch, Instant now) {
        FleetState fleet = new FleetStore(handle, names.get()).applyPolls(batch);
        new HeartbeatStore(handle).save(fleet.changes().heartbeats(), now);
        return evaluate(handle, fleet, now)
                .withDueClusters(rules.clustersDueAt(handle, fleet.changes().heartbeats()));
    }

    public FollowUp applyPollsAhead(Handle handle, List<StampedEvent> batch, Instant now) {
        return applyPolls(
                handle,
                batch.stream()
                        .map(each -> new StampedEvent(each.event(), each.stamp(), true))
                        .toList(),
                now);
    }

    public FollowUp evaluateDue(Handle handle, Collection<String> clusters, Instant now) {
        return FollowUp.of(rules.evaluateDue(handle, clusters, now));
    }

    public FollowUp applyArchives(Handle handle, List<ArchiveEvent> batch, Instant now) {
        FleetState fleet =
                new FleetStore(handle, names.get()).applyArchives(FleetStore.only(ArchiveIngested.class, batch));
        FollowUp followUp = evaluate(handle, fleet, now);
        batch.stream()
                .filter(event -> !(event instanceof ArchiveIngested))
                .forEach(event -> rules.evaluate(handle, event, now));
        return FollowUp.ALERTS_CHANGED.and(followUp);
    }

    public FollowUp applyTokens(Handle handle, List<TokenReport> batch, Instant now) {
        batch.forEach(
                report -> new GrantStore(handle).apply(report).ifPresent(grant -> rules.evaluate(handle, grant, now)));
        return FollowUp.ALERTS_CHANGED;
    }

    public FollowUp applyChecks(Handle handle, List<? extends Event> events, Instant now) {
        List<CheckAnswered> batch = FleetStore.only(CheckAnswered.class, events);
        List<UUID> runs = batch.stream().map(CheckAnswered::runId).toList();
        new CheckStore(handle).add(batch);
        new UpdateStore(handle).runsChanged(runs);
        AlertChanges alerts = data.afterChecks(handle, batch, FleetStore.only(DataChecked.class, events), now)
                .alerts();
        return FollowUp.ALERTS_CHANGED.and(FollowUp.of(alerts)).and(recoveries.afterChecks(handle, runs, now));
    }

    public FollowUp applyRecoveryReports(Handle handle, List<RecoveryReported> batch, Instant now) {
        return FollowUp.ALERTS_CHANGED.and(recoveries.afterReports(handle, batch, now));
    }

    private FollowUp evaluate(Handle handle, FleetState fleet, Instant now) {
        new JobLabelStore(handle)
                .update(fleet.runsToLabel().stream().map(Run::job).toList(), labels.get());
        data.afterChanges(handle, fleet.changes(), now);
        // Before the rules: an alert that they open now has these changes anyway.
        new UpdateStore(handle).runsReported(fleet.changes().runs().values(), now);
        recoveries.beforeRules(handle, fleet, now);
        FollowUp ofAlerts = FollowUp.of(rules.evaluate(handle, fleet, now));
        return ofAlerts.and(after(fleet.changes(), ofAlerts.runsToCheck()))
                .and(recoveries.afterChanges(handle, fleet, now));
    }

    private static FollowUp after(FleetChanges changes, Set<UUID> justAlerted) {
        Map<Boolean, Set<UUID>> byFailed = changes.runs().values().stream()
                .filter(run -> changes.runsToCheck().contains(run.id()))
                .collect(partitioningBy(run -> run.state() == JobState.FAILED, mapping(Run::id, toSet())));
        Set<UUID> others = requireNonNull(byFailed.get(false));
        // A change to an ended run may be the cause that a held alert waits for.
        FollowUp followUp = FollowUp.NONE
                .withAlertsChanged(changes.runs().values().stream()
                        .anyMatch(run -> !run.state().isLive() && !justAlerted.contains(run.id())))
                .withRunsWithANewCause(Set.copyOf(changes.causesBefore().keySet()));
        return others.size() <= FEW_ENDS
                ? followUp.withRunsToCheck(changes.runsToCheck())
                : followUp.withRunsToCheck(requireNonNull(byFailed.get(true))).withRunsToCheckLater(others);
    }
}
