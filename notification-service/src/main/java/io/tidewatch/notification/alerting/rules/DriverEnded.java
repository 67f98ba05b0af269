package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertRecord;
import java.util.List;
import java.util.stream.Stream;

/** A healthy Spark stream in client mode has ended. Nothing tells a crash of its driver from a clean stop. */
final class DriverEnded extends ClusterRule {
    private static final String CAUSE =
            "In client mode YARN reports SUCCEEDED also for a driver that crashed. Read the driver's log. To know next time,"
                    + " submit in cluster mode, or with spark.yarn.am.clientModeTreatDisconnectAsFailed=true.";

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        if (!cluster.state().cluster().engine().equals(Cluster.SPARK)) {
            return Stream.empty();
        }
        return cluster.endedWhileHealthy().stream()
                .map(run -> alert(
                        cluster,
                        run.id().toString(),
                        Wording.jobs(List.of(run)) + " on " + cluster.id() + " was stopped, or its driver crashed",
                        CAUSE,
                        List.of(run)));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return cluster.isStillDown(alert, JobState.LOST);
    }
}
