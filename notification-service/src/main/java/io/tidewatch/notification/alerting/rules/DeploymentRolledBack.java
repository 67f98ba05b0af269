package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Deployment;
import io.tidewatch.notification.alerting.AlertRecord;
import java.util.stream.Stream;

/** The operator runs a deployment's last stable spec. Its job works, but not with the change that someone deployed. */
final class DeploymentRolledBack extends ClusterRule {
    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        if (!isRolledBack(cluster)
                || cluster.hasOpen(definition())
                || cluster.state().confirmation() == null) {
            return Stream.empty();
        }
        return Stream.of(setupAlert(
                cluster,
                cluster.state().confirmation().at(),
                "was rolled back to its last stable spec",
                "The new spec did not start in time. kubectl describe flinkdeployment shows why."));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return isRolledBack(cluster);
    }

    private static boolean isRolledBack(ClusterContext cluster) {
        Deployment deployment = cluster.state().cluster().deployment();
        return deployment != null && deployment.rolledBack() && cluster.state().isWatched();
    }
}
