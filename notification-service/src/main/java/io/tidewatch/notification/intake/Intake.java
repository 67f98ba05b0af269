package io.tidewatch.notification.intake;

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
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.evaluation.DataEvaluation;
import io.tidewatch.notification.alerting.evaluation.RuleEvaluator;
import io.tidewatch.notification.alerting.messages.UpdateStore;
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
import java.util.HashSet;
import java.util.List;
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
        return evaluate(handle, fleet, now);
    }

    public FollowUp applyPollsAhead(Handle handle, List<StampedEvent> batch, Instant now) {
        return applyPolls(
                handle,
                batch.stream()
                        .map(each -> new StampedEvent(each.event(), each.stamp(), true))
                        .toList(),
                now);
    }

    public FollowUp applyArchives(Handle handle, List<ArchiveEvent> batch, Instant now) {
        FleetState fleet =
                new FleetStore(handle, names.get()).applyArchives(FleetStore.only(ArchiveIngested.class, batch));
        FollowUp followUp = evaluate(handle, fleet, now);
        batch.stream()
                .filter(event -> !(event instanceof ArchiveIngested))
                .forEach(event -> rules.evaluate(handle, event, now));
        return new FollowUp(true, Set.of()).and(followUp);
    }

    public FollowUp applyTokens(Handle handle, List<TokenReport> batch, Instant now) {
        batch.forEach(
                report -> new GrantStore(handle).apply(report).ifPresent(grant -> rules.evaluate(handle, grant, now)));
        return new FollowUp(true, Set.of());
    }

    public FollowUp applyChecks(Handle handle, List<? extends Event> events, Instant now) {
        List<CheckAnswered> batch = FleetStore.only(CheckAnswered.class, events);
        List<UUID> runs = batch.stream().map(CheckAnswered::runId).toList();
        new CheckStore(handle).add(batch);
        new UpdateStore(handle).runsChanged(runs);
        AlertChanges alerts = data.afterChecks(handle, batch, FleetStore.only(DataChecked.class, events), now)
                .alerts();
        return new FollowUp(true, Set.copyOf(AlertRecord.shownRunsOf(alerts.fired())))
                .and(recoveries.afterChecks(handle, runs, now));
    }

    public FollowUp applyRecoveryReports(Handle handle, List<RecoveryReported> batch, Instant now) {
        return new FollowUp(true, Set.of()).and(recoveries.afterReports(handle, batch, now));
    }

    private FollowUp evaluate(Handle handle, FleetState fleet, Instant now) {
        new JobLabelStore(handle)
                .update(fleet.runsToLabel().stream().map(Run::job).toList(), labels.get());
        data.afterChanges(handle, fleet.changes(), now);
        // Before the rules: an alert that they open now has these changes anyway.
        new UpdateStore(handle).runsReported(fleet.changes().runs().values(), now);
        recoveries.beforeRules(handle, fleet, now);
        AlertChanges alerts = rules.evaluate(handle, fleet, now);
        Set<UUID> toCheck = new HashSet<>(fleet.changes().runsToCheck());
        Set<UUID> later = fleet.changes().runs().values().stream()
                .filter(run -> toCheck.contains(run.id()) && run.state() != JobState.FAILED)
                .map(Run::id)
                .collect(toSet());
        if (later.size() <= FEW_ENDS) {
            later.clear();
        }
        toCheck.removeAll(later);
        alerts.fired().forEach(alert -> toCheck.addAll(alert.shownRuns()));
        // A change to an ended run may be the cause that a held alert waits for.
        boolean endedRunChanged = fleet.changes().runs().values().stream()
                .anyMatch(run -> !run.state().isLive());
        return new FollowUp(
                        !alerts.isEmpty() || endedRunChanged,
                        toCheck,
                        List.of(),
                        alerts.fired().stream().map(AlertRecord::id).collect(toSet()),
                        Set.copyOf(fleet.changes().causesBefore().keySet()),
                        later)
                .and(recoveries.afterChanges(handle, fleet, now));
    }
}
