package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Deployment;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.Reachability;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.RuleKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster with live runs has given no usable answer for some time, or is down again and again. */
public final class ClusterUnreachable extends ClusterRule {
    /** Two short outages can be two failovers. */
    private static final int EARLIER_OUTAGES = 2;

    /** A job's first report waits this long at most for its details. */
    private static final Duration LATE_REPORT = Duration.ofSeconds(2);

    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        ClusterState.Unreachable down = cluster.state().unreachable();
        List<Run> live = cluster.liveRuns();
        // A job that is first seen during an outage shows that it is over, a moment before the cluster's own event
        // does.
        if (down == null
                || live.stream()
                        .allMatch(run -> run.firstSeenAt().isAfter(down.since().plus(LATE_REPORT)))
                || cluster.phase() != Deployment.Phase.STEADY
                || cluster.hasOpen(RuleDefinition.JOBMANAGER_FAILING)
                || cluster.hasOpen(definition())) {
            return Stream.empty();
        }
        // Our own failure to connect is no failure of the job, so only Kubernetes' reason is diagnosed.
        String trouble = Optional.ofNullable(cluster.state().cluster().deployment())
                .map(Deployment::trouble)
                .orElse(null);
        String cause = trouble == null ? down.cause() : trouble;
        Instant flappingSince = flappingSince(cluster, down, live).orElse(null);
        if (flappingSince != null) {
            String summary = "Cluster %s has been unreachable most of the time since %s. %s may be down"
                    .formatted(cluster.id(), Wording.time(flappingSince), Wording.jobs(live));
            return Stream.of(alert(cluster, cluster.id() + "@flapping since " + flappingSince, summary, cause, live)
                    .withVariant(AlertRecord.Variant.FLAPPING)
                    .withFailureText(trouble));
        }
        String summary = "Cluster %s has been unreachable since %s. %s may be down"
                .formatted(cluster.id(), Wording.time(down.since()), Wording.jobs(live));
        return hasLasted(cluster, down.since(), RuleKey.AFTER, live)
                ? Stream.of(alert(cluster, cluster.id() + "@" + down.since(), summary, cause, live)
                        .withFailureText(trouble))
                : Stream.empty();
    }

    /** Where its jobs restart each time, restart-loop reports it. */
    private Optional<Instant> flappingSince(ClusterContext cluster, ClusterState.Unreachable down, List<Run> live) {
        Duration after = least(cluster, RuleKey.AFTER, cluster.alerts().labels(live));
        List<Reachability.Outage> earlier = cluster.state().reachability().leadingUpTo(down.since(), after);
        if (earlier.size() < EARLIER_OUTAGES) {
            return Optional.empty();
        }
        Instant since = earlier.get(0).since();
        Duration downtime = earlier.stream()
                .map(outage -> Duration.between(outage.since(), outage.until()))
                .reduce(Duration.ZERO, Duration::plus);
        boolean mostly = downtime.multipliedBy(2).compareTo(Duration.between(since, down.since())) > 0;
        boolean restarting = live.stream()
                .allMatch(run -> run.health().restarts().times().stream()
                                .filter(since::isBefore)
                                .count()
                        >= earlier.size());
        return mostly
                        && !restarting
                        && cluster.clock().hasReached(down.since().plus(after).minus(downtime))
                ? Optional.of(since)
                : Optional.empty();
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        ClusterState.Unreachable down = cluster.state().unreachable();
        List<Run> live =
                cluster.runsOf(alert).filter(run -> run.state().isLive()).toList();
        if (live.isEmpty()) {
            return false;
        }
        if (alert.variant() == AlertRecord.Variant.FLAPPING) {
            return down != null
                    || !hasLasted(cluster, cluster.state().reachability().upSince(), RuleKey.AFTER, live);
        }
        return down != null && alert.subject().equals(cluster.id() + "@" + down.since());
    }
}
