package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Cluster;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A cluster's jobs have only the HDFS token that they were submitted with. */
final class NoKeytab extends ClusterRule {
    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        List<Run> live = cluster.liveRuns();
        return cluster.state().tokenExpiry().stream()
                .filter(expiry -> !live.isEmpty())
                .map(expiry -> alert(
                        cluster, cluster.id(), summary(cluster, expiry) + ": there is no keytab", fix(cluster), live));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return cluster.state().tokenExpiry().isPresent();
    }

    static String summary(ClusterContext cluster, Instant expiry) {
        return Wording.jobs(cluster.liveRuns()) + " on " + cluster.id() + " will fail at about " + Wording.time(expiry);
    }

    static String fix(ClusterContext cluster) {
        String resubmit = cluster.state().cluster().engine().equals(Cluster.SPARK)
                ? "Submit it again with --principal and --keytab."
                : "Take a savepoint, and submit it again with security.kerberos.login.keytab and security.kerberos.login.principal.";
        return "Nothing can give a running job a new token. " + resubmit
                + " If it must not have a keytab, use Tidewatch's token plugin: tidewatch tokens prints the settings.";
    }
}
