package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.Containers;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleKey;
import java.util.List;
import java.util.stream.Stream;

/** A YARN application keeps taking containers while its jobs do not run. */
final class ContainersRunaway extends ClusterRule {
    /** The count rises once or twice while a job waits for its first TaskManagers. */
    private static final int MIN_RISES = 3;

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        List<Run> idle =
                cluster.runs(run -> run.state().isLive() && !run.report().works());
        Containers containers = cluster.state().containers();
        if (containers == null
                || containers.since() == null
                || containers.rises() < MIN_RISES
                || !hasLasted(cluster, containers.since(), RuleKey.AFTER, idle)) {
            return Stream.empty();
        }
        String summary = "%s has grown from %d to %d containers since %s, and its job does not run"
                .formatted(cluster.id(), containers.base(), containers.count(), Wording.time(containers.since()));
        String cause =
                "Its JobManager keeps asking for containers that do not become TaskManagers. Their logs say why. To free the queue: yarn application -kill "
                        + cluster.id();
        return Stream.of(alert(cluster, cluster.id() + "@" + containers.since(), summary, cause, idle));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        Containers containers = cluster.state().containers();
        return containers != null && alert.subject().equals(cluster.id() + "@" + containers.since());
    }
}
