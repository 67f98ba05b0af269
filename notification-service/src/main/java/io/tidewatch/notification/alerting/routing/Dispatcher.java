package io.tidewatch.notification.alerting.routing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Diagnosis.Category;
import io.tidewatch.events.RecoveryStatus;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.SourceLocks;
import io.tidewatch.notification.alerting.TimelineStore;
import io.tidewatch.notification.alerting.TimelineStore.Kind;
import io.tidewatch.notification.alerting.messages.Improvements;
import io.tidewatch.notification.alerting.rules.Rules;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.alerting.silences.SilenceStore;
import io.tidewatch.notification.fleet.FleetChanges;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.settings.RuleDefinition;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Every change to an alert. It works inside its caller's transaction, so that the alert and its deliveries are written together. */
@Singleton
public record Dispatcher(Supplier<AlertPolicy> policy) {
    private static final int REVIEWS_AT_ONCE = 1_000;

    /** Returns the alerts that really opened or resolved. */
    public AlertChanges record(Handle handle, AlertChanges changes, Instant now) {
        List<AlertRecord> enabled =
                changes.fired().stream().filter(policy.get()::isEnabled).toList();
        if (enabled.isEmpty() && changes.resolved().isEmpty()) {
            return AlertChanges.NONE;
        }
        AlertNotifier notifier = lock(
                handle,
                Stream.concat(enabled.stream(), changes.resolved().stream()).toList(),
                now);
        // The settings may have been reloaded since the rules were asked.
        List<AlertRecord> labelled = enabled.stream()
                .map(alert -> alert.withLabels(
                        alert.labels().resolvedBy(notifier.policy().labels())))
                .toList();
        Set<UUID> alreadyOver = changes.resolved().stream().map(AlertRecord::id).collect(toSet());
        return new AlertChanges(
                notifier.open(withRecurrences(handle, labelled, alreadyOver)),
                notifier.resolve(changes.resolved(), Kind.RESOLVED, null, null));
    }

    /** A rule derives an alert's id from its subject. A problem that was over and is back needs another id. */
    private static List<AlertRecord> withRecurrences(Handle handle, List<AlertRecord> fired, Set<UUID> alreadyOver) {
        List<AlertRecord> alerts = fired;
        while (true) {
            Set<UUID> used = new AlertStore(handle)
                    .resolvedByRule(alerts.stream()
                            .filter(alert -> !alreadyOver.contains(alert.id())
                                    && Rules.named(alert.rule()).orElseThrow().canRecur())
                            .toList());
            if (used.isEmpty()) {
                return alerts;
            }
            alerts = alerts.stream()
                    .map(alert -> used.contains(alert.id()) ? alert.recurring() : alert)
                    .toList();
        }
    }

    /** Returns the alerts of which someone is notified. */
    public List<AlertRecord> reviewDue(Handle handle, Instant now) {
        List<AlertRecord> sent = reviewDueAlerts(handle, now);
        // Afterwards, so that a repeat that is due finds the waiting message, and does not add another.
        new MutedDeliveries(handle, policy.get(), now).release();
        return sent;
    }

    private List<AlertRecord> reviewDueAlerts(Handle handle, Instant now) {
        AlertStore alerts = new AlertStore(handle);
        SourceLocks locks = new SourceLocks(handle);
        AlertNotifier notifier = notifier(handle, now);
        List<AlertRecord> toRoute =
                locks.tryLockAndRead(() -> alerts.dueForRouting(now, REVIEWS_AT_ONCE), AlertRecord::source);
        List<AlertRecord> sent = new ArrayList<>(notifier.route(toRoute));
        sent.addAll(review(
                handle,
                notifier,
                locks.tryLockAndRead(() -> alerts.dueForReview(now, REVIEWS_AT_ONCE), AlertRecord::source),
                now));
        return sent;
    }

    /** Notifies the receivers of the new category, for the alerts of runs whose cause has come or changed. */
    public void routeByNewCauses(Handle handle, FleetChanges changes, Instant now) {
        AlertPolicy current = policy.get();
        if (!current.routesByCategory()) {
            return;
        }
        Function<Cause, Category> category =
                cause -> current.diagnoses().of(cause).category();
        List<UUID> runs = changes.runsWithANewCause().stream()
                .filter(run -> run.failure().isPresent())
                .filter(run -> !run.failure()
                        .map(category)
                        .equals(requireNonNull(changes.causesBefore().get(run.id()))
                                .map(category)))
                .map(Run::id)
                .toList();
        // Any other alert that has resolved was about an earlier failure of the run.
        Supplier<List<AlertRecord>> affected = () -> new AlertStore(handle)
                .showingFailuresOf(runs, now.minus(Improvements.LIVE_RUN_WINDOW)).stream()
                        .filter(alert -> alert.resolvedAt() == null || alert.isOf(RuleDefinition.JOB_FAILED))
                        .toList();
        notifier(handle, now).route(new SourceLocks(handle).lockAndRead(affected, AlertRecord::source));
    }

    /** Notifies the receivers of its new category, once a log has given it a diagnosis. The caller has locked its source. */
    public void routeAgain(Handle handle, UUID alert, Instant now) {
        if (policy.get().routesByCategory()) {
            notifier(handle, now)
                    .route(new AlertStore(handle)
                            .byId(List.of(alert)).stream()
                                    .filter(found ->
                                            found.resolvedAt() == null || found.isOf(RuleDefinition.JOB_FAILED))
                                    .toList());
        }
    }

    /** For the open alerts of runs whose labels came late or have changed. Their team may not have heard of them yet. */
    public void relabel(Handle handle, Collection<UUID> changed, JobNames names, Instant now) {
        AlertStore alerts = new AlertStore(handle);
        List<AlertRecord> open =
                new SourceLocks(handle).lockAndRead(() -> alerts.openAboutAny(changed), AlertRecord::source);
        Map<UUID, Run> runs = new RunStore(handle)
                .mapById(open.stream().flatMap(alert -> alert.runs().stream()).toList());
        Map<String, ClusterState> clusters = new ClusterStore(handle).of(runs.values());
        alerts.relabel(
                open,
                alert -> {
                    List<Run> own = alert.runs().stream()
                            .flatMap(id -> Stream.ofNullable(runs.get(id)))
                            .toList();
                    return Labels.of(
                            requireNonNull(clusters.get(own.get(0).cluster())).cluster(),
                            own,
                            names,
                            policy.get().labels());
                },
                now);
    }

    /** Reviews every open alert. Where the settings have not changed, it writes nothing. */
    public List<AlertRecord> applySettings(Handle handle, Instant now) {
        return review(
                handle,
                notifier(handle, now),
                new SourceLocks(handle).lockAndRead(() -> new AlertStore(handle).open(null, null), AlertRecord::source),
                now);
    }

    private static List<AlertRecord> review(
            Handle handle, AlertNotifier notifier, List<AlertRecord> stored, Instant now) {
        AlertPolicy policy = notifier.policy();
        List<AlertRecord> alerts =
                new AlertStore(handle).relabel(stored, alert -> alert.labels().resolvedBy(policy.labels()), now);
        Instant stormWindow = now.minus(policy.settings().storm().within());
        Map<Boolean, List<AlertRecord>> byOver = alerts.stream()
                .collect(partitioningBy(alert -> alert.isStorm()
                        ? new NotificationLog(handle).isStormOver(alert.id(), stormWindow)
                        : !policy.isEnabled(alert) || policy.isAboutARemovedGrant(alert)));
        notifier.resolve(requireNonNull(byOver.get(true)), Kind.RESOLVED, null, null);
        return notifier.review(requireNonNull(byOver.get(false)));
    }

    /** Returns the earlier silence if this one only repeats it. */
    public Silence startSilence(Handle handle, Silence silence, Instant now) {
        new SilenceStore(handle).lock();
        Optional<Silence> same = new SilenceStore(handle).sameAs(silence);
        if (same.isPresent()) {
            return same.get();
        }
        new SilenceStore(handle).add(silence);
        return reviewMatching(handle, silence, now);
    }

    /** Empty if there is no such silence. */
    public Optional<Silence> endSilence(Handle handle, UUID id, @Nullable String by, Instant now) {
        return new SilenceStore(handle).end(id, by, now).map(silence -> reviewMatching(handle, silence, now));
    }

    private static Silence reviewMatching(Handle handle, Silence silence, Instant now) {
        AlertStore alerts = new AlertStore(handle);
        alerts.reviewAt(
                new SourceLocks(handle)
                        .lockAndRead(
                                () -> alerts
                                        .open(
                                                silence.match().rule(),
                                                silence.match().source())
                                        .stream()
                                        .filter(silence.match().predicate())
                                        .toList(),
                                AlertRecord::source),
                now);
        return silence;
    }

    /** They are not repeated any more. Returns those that it changed. */
    public List<AlertRecord> acknowledge(
            Handle handle, List<AlertRecord> alerts, @Nullable String by, @Nullable String comment, Instant now) {
        lock(handle, alerts, now);
        List<AlertRecord> changed = new AlertStore(handle).acknowledge(alerts, now);
        new TimelineStore(handle)
                .add(
                        changed.stream()
                                .map(each ->
                                        new TimelineStore.NewEntry(each.id(), Kind.ACKNOWLEDGED, null, by, comment))
                                .toList(),
                        now);
        return changed;
    }

    /** Returns those that were open. */
    public List<AlertRecord> close(
            Handle handle, List<AlertRecord> alerts, @Nullable String by, @Nullable String comment, Instant now) {
        return lock(handle, alerts, now).resolve(alerts, Kind.CLOSED, by, comment);
    }

    /** Puts it on the alerts about the run's failure and, if it is {@code news}, in their timelines. */
    public void showRecovery(
            Handle handle, UUID run, RecoveryStatus status, boolean news, @Nullable String by, Instant now) {
        List<TimelineStore.NewEntry> entries = new AlertStore(handle)
                .setRecovery(run, status).stream()
                        .filter(unused -> news)
                        .map(alert -> new TimelineStore.NewEntry(
                                alert, Kind.RECOVERY, null, by, status.state().word() + ": " + status.reason()))
                        .toList();
        new TimelineStore(handle).add(entries, now);
    }

    private AlertNotifier lock(Handle handle, List<AlertRecord> alerts, Instant now) {
        new SourceLocks(handle).lock(alerts.stream().map(AlertRecord::source).toList());
        return notifier(handle, now);
    }

    private AlertNotifier notifier(Handle handle, Instant now) {
        return new AlertNotifier(handle, policy.get(), now);
    }
}
