package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.naturalOrder;

import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rule about a cluster, or about how its runs ended. */
public abstract class ClusterRule extends Rule {
    /** May repeat alerts that are already open. */
    abstract Stream<AlertRecord> check(ClusterContext cluster);

    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return check(cluster).anyMatch(found -> found.subject().equals(alert.subject()));
    }

    public AlertChanges evaluate(ClusterContext cluster) {
        return changes(check(cluster), cluster.openAlerts(), alert -> staysOpen(cluster, alert));
    }

    /** Where the runs' jobs have different settings, the shortest counts. */
    boolean hasLasted(ClusterContext cluster, Instant since, RuleKey<Duration> key, List<Run> runs) {
        return cluster.clock()
                .hasReached(since.plus(least(cluster, key, cluster.alerts().labels(runs))));
    }

    <T extends Comparable<? super T>> T least(ClusterContext cluster, RuleKey<T> key, Labels labels) {
        return cluster.alerts()
                .policy()
                .values(name(), labels)
                .map(values -> values.get(key))
                .min(naturalOrder())
                .orElseThrow();
    }

    /** {@code subject} tells this alert from every other of the rule, earlier or later. */
    AlertRecord alert(ClusterContext cluster, String subject, String summary, @Nullable String cause, List<Run> runs) {
        return cluster.alerts().create(this, subject, summary, cause, runs);
    }

    /** For a cluster's settings. {@code problem} completes "Cluster east ...". */
    AlertRecord setupAlert(ClusterContext cluster, Object episode, String problem, String cause) {
        return alert(
                cluster,
                cluster.id() + "@" + episode,
                "Cluster " + cluster.id() + " " + problem,
                Text.message(cause),
                List.of());
    }
}
