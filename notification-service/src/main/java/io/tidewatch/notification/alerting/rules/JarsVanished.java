package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.UploadedJars;
import java.time.Duration;
import java.util.stream.Stream;

/** Uploaded jars are gone after a JobManager's restart. */
final class JarsVanished extends ClusterRule {
    /** It may be that nobody needs the jars again. */
    private static final Duration RESOLVES_AFTER = Duration.ofHours(24);

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        UploadedJars jars = cluster.state().jars();
        if (jars == null
                || jars.lostAt() == null
                || !cluster.state().isWatched()
                || cluster.clock().hasReached(jars.lostAt().plus(RESOLVES_AFTER))) {
            return Stream.empty();
        }
        String problem = "lost " + jars.lost().size() + " uploaded jar(s) when its JobManager restarted";
        String fix = JarsNotPersistent.FIX + ", and upload these again: " + String.join(", ", jars.lost());
        return Stream.of(setupAlert(cluster, jars.lostAt(), problem, fix));
    }
}
