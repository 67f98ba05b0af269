package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import java.util.stream.Stream;

/** A cluster has no archive directory. */
final class ArchivesNotKept extends ClusterRule {
    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        String problem = "keeps no archives, so its jobs' history ends with its JobManager";
        String fix = "Set jobmanager.archive.fs.dir, and name that directory under tidewatch.archives.dirs.";
        return Stream.ofNullable(cluster.state().setup())
                .filter(setup -> cluster.state().isWatched() && !setup.archives())
                .map(setup -> setupAlert(cluster, "settings", problem, fix));
    }
}
