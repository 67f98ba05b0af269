package io.tidewatch.notification.alerting.evaluation;

import static java.util.Comparator.comparing;

import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.rules.GeneralContext;
import io.tidewatch.notification.alerting.rules.JobMissing;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.fleet.jobs.JobAttributes;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.fleet.runs.JobRunStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.restore.CheckStore;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** Evaluates job-missing. A job that was never seen has no event, so this goes by the settings. */
@Singleton
public record ExpectedJobs(Supplier<Map<String, Settings.ExpectedJob>> expected, Dispatcher dispatcher) {
    /** Returns the alerts that really opened or resolved. */
    public AlertChanges evaluate(Handle handle, Instant now) {
        List<JobMissing.Expected> all = expected.get().entrySet().stream()
                .map(job -> load(handle, job.getKey(), job.getValue(), now))
                .toList();
        GeneralContext context = new GeneralContext(
                new AlertStore(handle).openOf(RuleDefinition.JOB_MISSING),
                dispatcher.policy().get(),
                now);
        return dispatcher.record(handle, new JobMissing().evaluate(all, context), now);
    }

    private JobMissing.Expected load(Handle handle, String key, Settings.ExpectedJob job, Instant now) {
        String name = Text.name(job.job());
        List<Run> runs = new JobRunStore(handle).currentOf(job.source(), name);
        LabelResolver resolver = dispatcher.policy().get().labels();
        Labels unplaced = new Labels(job.source(), List.of(name), "", "", List.of()).resolvedBy(resolver);
        if (runs.stream().anyMatch(run -> run.report().works())) {
            return new JobMissing.Expected(key, job, runs, unplaced, now, Optional.empty(), false, Optional.empty());
        }
        Optional<Run> newest = runs.stream().max(comparing(run -> run.lifetime().start()));
        HeartbeatStore heartbeats = new HeartbeatStore(handle);
        return new JobMissing.Expected(
                key,
                job,
                runs,
                newest.map(run -> Labels.of(
                                JobAttributes.of(
                                        new ClusterStore(handle).of(run).cluster(), name, null),
                                run.ownLabels(),
                                resolver))
                        .orElse(unplaced),
                heartbeats.lastTakeOver().orElse(now),
                heartbeats.watchedUntil(job.source()),
                new AlertStore(handle).explainsAbsence(job.source(), name),
                newest.map(run -> new CheckStore(handle).restorePoint(run).path()));
    }
}
