package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.UploadedJars;
import java.util.stream.Stream;

/** A cluster's uploaded jars are in a temporary directory. */
final class JarsNotPersistent extends ClusterRule {
    static final String FIX = "Set web.upload.dir to a directory that is kept when the JobManager restarts";

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        UploadedJars jars = cluster.state().jars();
        if (jars == null
                || !cluster.state().isWatched()
                || jars.uploads().persistent()
                || jars.uploads().jars().isEmpty()) {
            return Stream.empty();
        }
        String fix = FIX + ", and copy them into flink-web-upload there. They are now in "
                + jars.uploads().directory() + " on the JobManager's host.";
        return Stream.of(
                setupAlert(cluster, jars.uploads().boot(), "will lose its uploaded jars at its next restart", fix));
    }
}
