package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleKey;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Runs are gone with no outcome and no successor. All that a cluster has lost by then share one alert. */
final class JobLost extends ClusterRule {
    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        List<Run> lost = cluster.withoutSuccessor(JobState.LOST).stream()
                .filter(run -> !run.endedWhileHealthy()
                        || (cluster.state().cluster().deployment() != null && !run.isSparkStream()))
                .toList();
        Run first = lost.stream().min(comparing(JobLost::noticedAt)).orElse(null);
        boolean comingBack = cluster.state().isWatched() && cluster.phase() != Deployment.Phase.STEADY;
        if (first == null
                || cluster.state().removed()
                || comingBack
                || !hasLasted(cluster, noticedAt(first), RuleKey.AFTER, lost)) {
            return Stream.empty();
        }
        Ending ending = cluster.state().ending();
        String summary = Wording.jobs(lost) + " vanished from " + cluster.id() + " with no outcome";
        String cause = ending == null || ending.diagnostics().isBlank()
                ? "The cluster no longer lists the job. Its JobManager may have restarted without high availability."
                : Text.message(ending.diagnostics());
        Cause failure =
                ending == null || ending.vanished() || ending.diagnostics().isBlank()
                        ? null
                        : Cause.of(ending.diagnostics(), null);
        if (ending != null && ending.at().equals(noticedAt(first)) && first.rootCause() != null) {
            cause = first.rootCause();
            failure = first.failure().orElse(null);
        }
        return Stream.of(alert(cluster, first.id() + "@" + noticedAt(first), summary, cause, lost)
                .withFailure(failure));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return cluster.isStillDown(alert, JobState.LOST);
    }

    private static Instant noticedAt(Run run) {
        return requireNonNull(run.report().endedAt());
    }
}
