package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Deployment;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a {@link ClusterRule} can ask.
 *
 * @param runs by id: those that need an alert or have an open one, and all live ones if {@link #needsLiveRuns}
 * @param laterRuns by job, the runs on any cluster that started after an ended one of {@code runs}
 * @param restoredRuns by the id of an ended run, its successors that were restored from it
 * @param awaitedJobs filled by the rules: a new run of one of these jobs or scopes can change their result
 */
public record ClusterContext(
        ClusterState state,
        RuleClock clock,
        Map<UUID, Run> runs,
        Map<UUID, List<Run>> laterRuns,
        Map<UUID, List<Run>> restoredRuns,
        List<AlertRecord> openAlerts,
        AlertFactory alerts,
        Set<UUID> awaitedJobs) {
    /** An alert about an ended run would otherwise stay open for ever if the job is never submitted again. */
    private static final Duration ENDED_RUN_ALERT_LIFE = Duration.ofHours(24);

    /** Whether a rule about all of the cluster's runs could fire. */
    public static boolean needsLiveRuns(ClusterState state) {
        return state.unreachable() != null
                || (state.cluster().crashes() != null
                        && !state.cluster().crashes().times().isEmpty())
                || state.tokenExpiry().isPresent()
                || state.uncoveredToken().isPresent()
                || (state.containers() != null && state.containers().rises() > 0);
    }

    String id() {
        return state.id();
    }

    Deployment.Phase phase() {
        return state.cluster().phase();
    }

    boolean hasOpen(RuleDefinition rule) {
        return openAlerts.stream().anyMatch(alert -> alert.isOf(rule));
    }

    /** A run can have its job-failed alert before it ends, and then needs no other. */
    boolean hasOpenFailure(Run run) {
        return openAlerts.stream()
                .anyMatch(alert ->
                        alert.isOf(RuleDefinition.JOB_FAILED) && alert.runs().contains(run.id()));
    }

    List<Run> runs(Predicate<Run> filter) {
        return runs.values().stream()
                .filter(filter)
                .sorted(comparing(Run::name).thenComparing(Run::id))
                .toList();
    }

    List<Run> liveRuns() {
        return runs(run -> run.state().isLive());
    }

    public Stream<Run> runsOf(AlertRecord alert) {
        return alert.runs().stream().map(runs::get).filter(Objects::nonNull);
    }

    /** The runs that ended in this state and need an alert, unless their job has been started again. */
    List<Run> withoutSuccessor(JobState ended) {
        return runs(run -> run.needsAlert()
                && run.state() == ended
                && !state.isDeletedWith(run)
                && !hasOpenFailure(run)
                && successors(run).noneMatch(next -> next.ran() || next.state().isLive()));
    }

    /** Those lost runs without a successor that were probably stopped. */
    List<Run> endedWhileHealthy() {
        return withoutSuccessor(JobState.LOST).stream()
                .filter(Run::endedWhileHealthy)
                .toList();
    }

    /** Whether one of the alert's runs is still in one of these states, and is not {@link #isSettled}. */
    boolean isStillDown(AlertRecord alert, JobState... down) {
        return !state.removed()
                && runsOf(alert).anyMatch(run -> List.of(down).contains(run.state()) && !isSettled(run))
                && !clock.hasReached(alert.startedAt().plus(ENDED_RUN_ALERT_LIFE));
    }

    /** The runs that no longer need an alert, once these have fired. */
    public List<UUID> runsDealtWith(List<AlertRecord> fired) {
        Set<UUID> alerted =
                fired.stream().flatMap(alert -> alert.runs().stream()).collect(toSet());
        return runs(run -> run.needsAlert()
                        && (alerted.contains(run.id()) || hasOpenFailure(run) || state.removed() || isSettled(run)))
                .stream()
                .map(Run::id)
                .toList();
    }

    /** Its deployment was deleted, or a successor's tasks have run. */
    private boolean isSettled(Run run) {
        return state.isDeletedWith(run) || successors(run).anyMatch(Run::ran);
    }

    Stream<Run> successors(Run run) {
        awaitedJobs.add(
                run.standsForItsApplication()
                        ? alerts.names().of(state.cluster(), run.name()).scopeId()
                        : run.job());
        return Stream.concat(
                laterRuns.getOrDefault(run.job(), List.of()).stream().filter(later -> later.continuesTheJobOf(run)),
                restoredRuns.getOrDefault(run.id(), List.of()).stream());
    }
}
