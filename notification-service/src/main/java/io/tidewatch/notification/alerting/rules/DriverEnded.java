package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.util.List;
import java.util.stream.Stream;

/** A healthy Spark stream has ended, and nothing tells a crash of its driver from a clean stop. */
final class DriverEnded extends ClusterRule {
    private static final String IN_A_POD =
            "Its pod ended with exit code 0, as it also can after an exception. Read the driver's log.";
    private static final String ON_YARN =
            "In client mode YARN reports SUCCEEDED also for a driver that crashed. Read the driver's log. To know next time,"
                    + " submit in cluster mode, or with spark.yarn.am.clientModeTreatDisconnectAsFailed=true.";

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        if (!cluster.state().cluster().engine().equals(Cluster.SPARK)) {
            return Stream.empty();
        }
        return cluster.endedWhileHealthy().stream()
                .filter(run -> hasLasted(cluster, requireNonNull(run.lifetime().end()), RuleKey.AFTER, List.of(run)))
                .map(run -> alert(
                        cluster,
                        run.id().toString(),
                        Wording.jobs(List.of(run)) + " on " + cluster.id() + " was stopped, or its driver crashed",
                        cluster.state().cluster().deployment() == null ? ON_YARN : IN_A_POD,
                        List.of(run)));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return cluster.isStillDown(alert, JobState.LOST);
    }
}
