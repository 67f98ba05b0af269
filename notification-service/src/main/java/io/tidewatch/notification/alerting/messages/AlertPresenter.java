package io.tidewatch.notification.alerting.messages;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.TimelineStore;
import io.tidewatch.notification.alerting.routing.Storms;
import io.tidewatch.notification.fleet.Diagnoses;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.runs.JobRunStore;
import io.tidewatch.notification.fleet.runs.LineageStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunChanges;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.CheckStore;
import io.tidewatch.settings.JobAttributes;
import io.tidewatch.settings.RuleDefinition;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Turns stored alerts into the form that receivers and the API get, with the latest that is known of their runs. */
@Singleton
public record AlertPresenter(Supplier<PublicUrls> urls, Supplier<AlertPolicy> policy) {
    /** Each has its trace read, so a larger storm is described by this many of its alerts. */
    private static final int MAX_DIAGNOSED = 1_000;

    private static final int MAX_RUNBOOKS = 3;
    private static final Duration SOON_AFTER_A_DEPLOY = Duration.ofHours(1);

    public List<Alert> present(Handle handle, List<AlertRecord> alerts) {
        return present(handle, alerts, null, false);
    }

    /** A storm lists only the alerts that were routed to {@code receiver}, if that is given. */
    List<Alert> present(Handle handle, List<AlertRecord> stored, @Nullable String receiver, boolean asFiring) {
        Diagnoses diagnoses = policy.get().diagnoses();
        Map<UUID, StormDiagnosis> storms = new HashMap<>();
        List<AlertRecord> alerts = new ArrayList<>();
        Map<UUID, List<AlertRecord>> membersOf = new HashMap<>();
        for (AlertRecord alert : stored) {
            if (alert.isStorm()) {
                List<AlertRecord> members = new AlertStore(handle).inStorm(alert.id(), receiver);
                StormDiagnosis found = diagnose(handle, members, diagnoses);
                storms.put(alert.id(), found);
                membersOf.put(alert.id(), members);
                alerts.add(Storms.filled(alert, members, found.groups()));
            } else {
                alerts.add(alert);
            }
        }
        Map<UUID, Run> runs = new RunStore(handle).mapById(AlertRecord.shownRunsOf(alerts));
        List<String> clusterIds = alerts.stream()
                .flatMap(alert -> Stream.ofNullable(alert.cluster()))
                .toList();
        Map<String, ClusterState> clusters = new ClusterStore(handle).byId(clusterIds);
        Map<UUID, RestorePoint> points = new CheckStore(handle).restorePoints(runs.values());
        Map<UUID, RunChanges> changes = changesAtARecentStart(handle, alerts, runs);
        Map<UUID, Long> downtimes = new JobRunStore(handle)
                .downtimes(AlertRecord.failedRunsOf(alerts.stream()
                        .filter(alert ->
                                !asFiring && alert.resolvedAt() != null && alert.isOf(RuleDefinition.JOB_FAILED))
                        .toList()));
        Map<UUID, TimelineStore.Actors> actors = new TimelineStore(handle)
                .actors(alerts.stream()
                        .filter(alert -> alert.acknowledgedAt() != null || alert.resolvedAt() != null)
                        .map(AlertRecord::id)
                        .toList());
        return alerts.stream()
                .map(alert -> {
                    Cluster cluster = Optional.ofNullable(alert.cluster())
                            .map(clusters::get)
                            .map(ClusterState::cluster)
                            .orElse(null);
                    Optional<TimelineStore.Actors> by = Optional.ofNullable(actors.get(alert.id()));
                    Alert shown = present(
                                    alert,
                                    membersOf.getOrDefault(alert.id(), List.of(alert)),
                                    asFiring ? null : alert.resolvedAt(),
                                    runs,
                                    cluster,
                                    points)
                            .withAcknowledgedBy(by.filter(unused -> alert.acknowledgedAt() != null)
                                    .map(TimelineStore.Actors::acknowledgedBy)
                                    .orElse(null))
                            .withClosedBy(by.filter(unused -> !asFiring)
                                    .map(TimelineStore.Actors::closedBy)
                                    .orElse(null))
                            .withRecovery(alert.recovery())
                            .withChanges(changes.getOrDefault(alert.id(), RunChanges.NONE)
                                    .all())
                            .withDowntimeMs(alert.failedRun()
                                    .filter(unused -> alert.isOf(RuleDefinition.JOB_FAILED))
                                    .map(downtimes::get)
                                    .map(millis -> millis + downBefore(alert, runs))
                                    .orElse(null));
                    StormDiagnosis storm = storms.get(alert.id());
                    return storm == null
                            ? withItsFailure(handle, shown, alert, runs, cluster, diagnoses)
                            : shown.withDiagnosis(storm.common().orElse(null)).withGroups(storm.groups());
                })
                .toList();
    }

    private static Alert withItsFailure(
            Handle handle,
            Alert shown,
            AlertRecord alert,
            Map<UUID, Run> runs,
            @Nullable Cluster cluster,
            Diagnoses diagnoses) {
        Cause failure = alert.failureAmong(runs).orElse(null);
        if (failure == null) {
            return shown;
        }
        Optional<Run> run = alert.failedRun().map(runs::get);
        boolean secondCopy = run.filter(Run::isFenced)
                .flatMap(fenced -> new JobRunStore(handle).copyOf(fenced, alert.startedAt()))
                .isPresent();
        return shown.withDiagnosis(diagnoses.of(secondCopy ? failure.withFinding(Cause.Finding.SECOND_COPY) : failure))
                .withLatestCause(run.map(Run::rootCause)
                        .filter(latest -> !latest.equals(shown.cause()))
                        .orElse(null))
                .withLinks(Stream.concat(threadsOf(failure, cluster).stream(), shown.links().stream())
                        .toList());
    }

    /** The page of Flink's UI with the threads of the TaskManager that a checkpoint waits for. */
    public static Optional<Alert.Link> threadsOf(Cause stall, @Nullable Cluster cluster) {
        return cluster == null
                        || cluster.address().isEmpty()
                        || stall.worker() == null
                        || stall.finding() == null
                        || !stall.finding().isAboutASubtask()
                ? Optional.empty()
                : Optional.of(new Alert.Link(
                        "Threads", cluster.address() + "/#/task-manager/" + stall.worker() + "/thread-dump"));
    }

    /** An alert can have passed to a later run, which a recovery started and which failed too. */
    private static long downBefore(AlertRecord alert, Map<UUID, Run> runs) {
        return alert.failedRun()
                .map(runs::get)
                .map(run -> run.lifetime().end())
                .map(end -> Math.max(0, Duration.between(alert.startedAt(), end).toMillis()))
                .orElse(0L);
    }

    /** By the id of each alert about one run that had just been deployed. */
    private static Map<UUID, RunChanges> changesAtARecentStart(
            Handle handle, List<AlertRecord> alerts, Map<UUID, Run> runs) {
        Map<UUID, Run> deployed = new HashMap<>();
        alerts.stream()
                .filter(alert -> alert.runs().size() == 1 && alert.job() == null)
                .forEach(alert -> Optional.ofNullable(runs.get(alert.runs().get(0)))
                        .filter(run ->
                                run.lifetime().start().plus(SOON_AFTER_A_DEPLOY).isAfter(alert.startedAt()))
                        .ifPresent(run -> deployed.put(alert.id(), run)));
        Map<UUID, Run> before = new LineageStore(handle).predecessorsOf(deployed.values());
        Map<UUID, RunChanges> changes = new HashMap<>();
        deployed.forEach((alert, run) -> Optional.ofNullable(before.get(run.id()))
                .ifPresent(earlier -> changes.put(alert, RunChanges.between(earlier, run))));
        return changes;
    }

    /** A job that fails again and again counts once. */
    private static StormDiagnosis diagnose(Handle handle, List<AlertRecord> members, Diagnoses diagnoses) {
        Map<Object, AlertRecord> byJob = new LinkedHashMap<>();
        members.forEach(
                member -> byJob.putIfAbsent(member.labels().jobs().isEmpty() ? member.id() : member.labels(), member));
        List<AlertRecord> diagnosed =
                byJob.values().stream().limit(MAX_DIAGNOSED).toList();
        Map<UUID, Run> runs = new RunStore(handle).mapById(AlertRecord.failedRunsOf(diagnosed));
        return new StormDiagnosis(
                diagnosed.stream()
                        .flatMap(member -> member.failureAmong(runs).map(diagnoses::of).stream()
                                .flatMap(found -> Collections.nCopies(jobsOf(member), found).stream()))
                        .toList(),
                byJob.values().stream().mapToInt(AlertPresenter::jobsOf).sum());
    }

    private static int jobsOf(AlertRecord alert) {
        return Math.max(1, alert.labels().jobs().size());
    }

    /** {@code members} are those of a storm, or else the alert itself. */
    private Alert present(
            AlertRecord alert,
            List<AlertRecord> members,
            @Nullable Instant resolvedAt,
            Map<UUID, Run> known,
            @Nullable Cluster cluster,
            Map<UUID, RestorePoint> points) {
        List<Run> runs = alert.shownRuns().stream()
                .map(known::get)
                .filter(Objects::nonNull)
                .toList();
        List<Alert.AffectedRun> affected = runs.stream()
                .map(run -> new Alert.AffectedRun(
                        run.id(),
                        run.name(),
                        run.report().jobId(),
                        requireNonNull(points.get(run.id())),
                        labelsOf(run, members)))
                .toList();
        Run only = runs.size() == 1 ? runs.get(0) : null;
        String base = urls.get().dashboard();
        List<Alert.Link> links = new ArrayList<>(links(cluster));
        if (alert.isStorm()) {
            links.add(new Alert.Link("All of them", base + "/alerts?state=all&storm=" + alert.id()));
        }
        List<JobAttributes> jobs =
                members.stream().flatMap(member -> member.labels().each()).toList();
        jobs.stream()
                .limit(Alert.MAX_RUNS)
                .flatMap(job -> policy.get().labels().runbook(job).stream())
                .distinct()
                .limit(MAX_RUNBOOKS)
                .forEach(url -> links.add(new Alert.Link("Runbook", url)));
        links.add(new Alert.Link("What to do", base + "/runbook#" + alert.rule()));
        return new Alert(
                alert.id(),
                alert.rule(),
                alert.severity(),
                resolvedAt == null ? Alert.State.FIRING : Alert.State.RESOLVED,
                alert.summary(),
                alert.startedAt(),
                resolvedAt,
                job(alert, runs),
                alert.cause() == null ? commonCause(runs) : alert.cause(),
                only == null ? null : points.get(only.id()),
                affected,
                alert.runs().size(),
                base + "/alerts/" + alert.id(),
                links,
                alert.labels().source().isEmpty() ? null : alert.labels().source(),
                alert.storm(),
                resolvedAt == null ? alert.muted() : null,
                alert.acknowledgedAt(),
                false,
                null,
                List.of(),
                null,
                null,
                JobLabels.common(jobs.stream().map(JobAttributes::labels).toList()),
                List.of(),
                null,
                null,
                null,
                null);
    }

    /** An alert has labels for each of its runs, in their order. Where it does not, those that all share count. */
    private static Map<String, String> labelsOf(Run run, List<AlertRecord> members) {
        AlertRecord alert = members.stream()
                .filter(member -> member.runs().contains(run.id()))
                .findFirst()
                .orElseThrow();
        List<Map<String, String>> all =
                alert.labels().each().map(JobAttributes::labels).toList();
        return all.size() == alert.runs().size() ? all.get(alert.runs().indexOf(run.id())) : JobLabels.common(all);
    }

    private static @Nullable String commonCause(List<Run> runs) {
        List<String> causes = runs.stream()
                .map(run -> run.failure()
                        .map(Cause::firstOrThis)
                        .or(run::stall)
                        .map(Cause::summary)
                        .orElse(run.rootCause()))
                .distinct()
                .toList();
        return causes.size() == 1 ? causes.get(0) : null;
    }

    public static List<Alert.Link> links(@Nullable Cluster cluster) {
        Application application = cluster == null ? null : cluster.application();
        return application == null
                ? List.of()
                : List.of(
                        new Alert.Link("YARN application", application.pageUrl()),
                        new Alert.Link("Logs", application.logsUrl()));
    }

    private static Alert.@Nullable Job job(AlertRecord alert, List<Run> runs) {
        if (runs.size() == 1 || (!runs.isEmpty() && alert.isOf(RuleDefinition.JOB_DUPLICATED))) {
            Run run = runs.get(0);
            return new Alert.Job(run.name(), run.report().jobId(), run.cluster());
        }
        return alert.cluster() == null ? null : new Alert.Job(null, null, alert.cluster());
    }
}
