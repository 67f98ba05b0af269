package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.Reachability;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.RuleKey;
import java.util.List;
import java.util.stream.Stream;

/** A cluster has never answered, or comes up and goes away without a job. It has no runs that another rule could report. */
public final class SourceUnreachable extends ClusterRule {
    private static final String NEVER = "@never answered";

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        ClusterState.Unreachable down = cluster.state().unreachable();
        Cluster target = cluster.state().cluster();
        boolean fixedUrl = target.application() == null && target.deployment() == null;
        // Many Spark applications on YARN are batch jobs that run without their web UI.
        if (down == null
                || (!fixedUrl && target.engine().equals(Cluster.SPARK))
                || cluster.phase() != Deployment.Phase.STEADY
                || cluster.hasOpen(RuleDefinition.JOBMANAGER_FAILING)
                || !cluster.liveRuns().isEmpty()) {
            return Stream.empty();
        }
        String name = (fixedUrl ? "Source " : "Cluster ") + cluster.id();
        if (cluster.state().answeredAt() == null) {
            String cause = down.cause()
                    + ". Check its address. If it is an application, its main() may have thrown: see its log.";
            return hasLasted(cluster, down.since(), RuleKey.AFTER, List.of())
                    ? Stream.of(alert(
                            cluster,
                            cluster.id() + NEVER,
                            name + " has never answered, so its jobs are not watched",
                            Text.message(cause),
                            List.of()))
                    : Stream.empty();
        }
        // YARN and Kubernetes say themselves why an application did not start.
        return Stream.ofNullable(cluster.state().reachability().failingToStartSince())
                .filter(since -> fixedUrl && hasLasted(cluster, since, RuleKey.AFTER, List.of()))
                .map(since -> alert(
                        cluster,
                        cluster.id() + "@" + since,
                        name + " came up and went away without a job at " + Wording.time(since),
                        Text.message("Its main() may have thrown: see its log. Now: " + down.cause()),
                        List.of()));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        ClusterState state = cluster.state();
        if (!state.isWatched() || cluster.phase() == Deployment.Phase.STOPPED) {
            return false;
        }
        if (alert.subject().equals(cluster.id() + NEVER)) {
            return state.answeredAt() == null;
        }
        Reachability history = state.reachability();
        return alert.subject().equals(cluster.id() + "@" + history.failingToStartSince())
                && (state.unreachable() != null
                        || !cluster.clock().hasReached(history.upSince().plus(Reachability.START_UP)));
    }
}
