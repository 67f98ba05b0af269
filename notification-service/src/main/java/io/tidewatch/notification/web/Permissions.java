package io.tidewatch.notification.web;

import static java.util.stream.Collectors.joining;

import io.tidewatch.access.Caller;
import io.tidewatch.database.Database;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobLabels;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.SourceLocks;
import io.tidewatch.notification.alerting.silences.Selector;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.jobs.JobLabelStore;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** What an operator who is limited to some labels may do. The labels that a job gives itself, also by YARN's tags, do not count. */
@Singleton
public record Permissions(Database database, Supplier<AlertPolicy> policy, Supplier<JobNames> names, Clock clock) {
    /** A silence may be for a job that has just failed. */
    private static final Duration RECENT = Duration.ofDays(1);

    /** For showing a button. The action itself must use {@link #lockAlert}. */
    public boolean mayActOn(Caller caller, AlertRecord alert) {
        return caller.limits().isEmpty() ? caller.mayAct() : database.read(handle -> mayActOn(handle, caller, alert));
    }

    /** For showing a button. The action itself must use {@link #lockRun}. */
    public boolean mayActOn(Caller caller, Run run) {
        return caller.limits().isEmpty() ? caller.mayAct() : database.read(handle -> mayActOn(handle, caller, run));
    }

    /** The alert as it is now, if the caller may act on it. Until the transaction ends, its labels and a storm's alerts stay the same. */
    AlertRecord lockAlert(Handle handle, Caller caller, UUID id) {
        AlertRecord alert = new SourceLocks(handle)
                .lockAndRead(() -> new AlertStore(handle).byId(List.of(id)), AlertRecord::source).stream()
                        .findFirst()
                        .orElseThrow(() -> ProblemException.noSuch("alert"));
        require(mayActOn(handle, caller, alert), caller);
        return alert;
    }

    /** Locks the run's source, and then requires that the caller may act on the run as it is now. */
    public void lockRun(Handle handle, Caller caller, UUID id) {
        Supplier<Run> run = () -> new RunStore(handle).byId(id).orElseThrow(() -> ProblemException.noSuch("run"));
        new SourceLocks(handle)
                .lock(new ClusterStore(handle).of(run.get()).cluster().source());
        require(mayActOn(handle, caller, run.get()), caller);
    }

    /** For a storm, the caller must be allowed all its alerts. */
    boolean mayActOn(Handle handle, Caller caller, AlertRecord alert) {
        if (caller.limits().isEmpty()) {
            return caller.mayAct();
        }
        List<AlertRecord> reached = alert.isStorm() ? new AlertStore(handle).inStorm(alert.id(), null) : List.of(alert);
        return reached.stream()
                .allMatch(
                        each -> each.labels().resolvedBy(policy.get().labels()).areWithin(caller.limits()));
    }

    private boolean mayActOn(Handle handle, Caller caller, Run run) {
        Cluster cluster = new ClusterStore(handle).of(run).cluster();
        return caller.mayAct()
                && Labels.of(cluster, List.of(run), names.get(), policy.get().labels())
                        .areWithin(caller.limits());
    }

    /** A limited operator's silence reaches only their own jobs, so it must name one. Otherwise it would mute nothing. */
    void requireAJobFor(Handle handle, Caller caller, Silence silence) {
        if (!mayStart(handle, caller, silence)) {
            throw ProblemException.forbidden(
                    "This silence matches none of your jobs. Check the spelling. " + limitsOf(caller));
        }
    }

    boolean mayStart(Handle handle, Caller caller, Silence silence) {
        if (caller.limits().isEmpty()) {
            return true;
        }
        Selector selector = silence.match().selector();
        return new JobLabelStore(handle)
                .current(clock.instant().minus(RECENT)).stream()
                        .map(job -> Labels.of(
                                job.attributes(), job.own(), policy.get().labels()))
                        .anyMatch(labels -> labels.areWithin(caller.limits())
                                && labels.each().allMatch(job -> job.matches(selector)));
    }

    public static boolean mayEnd(Caller caller, Silence silence) {
        List<Map<String, String>> within = silence.match().within();
        return caller.mayAct()
                && (caller.limits().isEmpty()
                        || (!within.isEmpty() && caller.limits().containsAll(within)));
    }

    public static void require(boolean allowed, Caller caller) {
        if (!allowed) {
            throw ProblemException.forbidden(limitsOf(caller));
        }
    }

    private static String limitsOf(Caller caller) {
        return caller.name() + " may act only on jobs with " + inWords(caller.limits())
                + ". A label that a job gives itself, or that comes from a YARN tag, does not count. Give it under tidewatch.jobs, by the job's user.";
    }

    public static String inWords(List<Map<String, String>> limits) {
        return limits.stream().map(JobLabels::inWords).collect(joining(" or "));
    }
}
