package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Ending;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleKey;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Someone killed a YARN application, or a healthy application was deleted from Kubernetes, and its jobs have not been
 * started again.
 */
final class JobKilled extends ClusterRule {
    private static final String SUMMARY = "%s ended when %s was %s at %s, and has not been started again";
    private static final String DELETED =
            "It was healthy until then, so it was probably stopped. But Flink also deletes the cluster after a failure."
                    + " To know which, set execution.shutdown-on-application-finish=false, or keep its archives.";

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        return cluster.state().cluster().deployment() == null ? killed(cluster) : deleted(cluster);
    }

    private Stream<AlertRecord> killed(ClusterContext cluster) {
        Ending ending = cluster.state().ending();
        List<Run> killed = cluster.withoutSuccessor(JobState.CANCELED);
        if (ending == null || killed.isEmpty() || !hasLasted(cluster, ending.at(), RuleKey.AFTER, killed)) {
            return Stream.empty();
        }
        String summary = SUMMARY.formatted(Wording.jobs(killed), cluster.id(), "killed", Wording.time(ending.at()));
        return Stream.of(alert(cluster, cluster.id(), summary, killed.get(0).rootCause(), killed));
    }

    /** It goes by the runs, since a new deployment of the same name may have replaced the one that ended. */
    private Stream<AlertRecord> deleted(ClusterContext cluster) {
        List<Run> gone = cluster.endedWhileHealthy();
        Instant at = gone.isEmpty() ? null : gone.get(0).report().endedAt();
        if (at == null || !hasLasted(cluster, at, RuleKey.AFTER, gone)) {
            return Stream.empty();
        }
        String summary = SUMMARY.formatted(Wording.jobs(gone), cluster.id(), "deleted", Wording.time(at));
        return Stream.of(alert(cluster, cluster.id() + "@" + at, summary, DELETED, gone));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return cluster.isStillDown(
                alert, cluster.state().cluster().deployment() == null ? JobState.CANCELED : JobState.LOST);
    }
}
