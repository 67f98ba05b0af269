package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Application;
import io.tidewatch.events.Text;
import io.tidewatch.events.TokenReport;
import io.tidewatch.events.TokenTimes;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A grant's token, or the one that an application was submitted with, is in the last quarter of its life. */
final class TokenExpiring extends ClusterRule implements GrantRule {
    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        return Stream.concat(withoutAGrant(cluster), uncovered(cluster));
    }

    private Stream<AlertRecord> uncovered(ClusterContext cluster) {
        List<Run> live = cluster.liveRuns();
        return cluster.state().uncoveredToken().stream()
                .filter(token ->
                        !live.isEmpty() && cluster.clock().hasReached(lastQuarter(token.issuedAt(), token.endsAt())))
                .map(token -> alert(
                        cluster,
                        cluster.id(),
                        Wording.jobs(live) + " on " + cluster.id() + " can fail from " + Wording.time(token.endsAt())
                                + ", when the " + token.kind() + " expires",
                        Text.message(
                                "Its grant does not cover "
                                        + requireNonNull(cluster.state().setup()).uncoveredTokens().stream()
                                                .map(each ->
                                                        each.kind() + " (until " + Wording.time(each.endsAt()) + ")")
                                                .collect(joining(", "))
                                        + ". For HDFS or a metastore, add filesystems or hive to the grant. For another service, submit the job again before then."),
                        live));
    }

    private Stream<AlertRecord> withoutAGrant(ClusterContext cluster) {
        Application application = cluster.state().cluster().application();
        List<Run> live = cluster.liveRuns();
        return cluster.state().tokenExpiry().stream()
                .filter(expiry -> application != null
                        && !live.isEmpty()
                        && cluster.clock().hasReached(lastQuarter(application.startedAt(), expiry)))
                .map(expiry -> alert(
                        cluster,
                        cluster.id(),
                        NoKeytab.summary(cluster, expiry) + ", when the HDFS token expires",
                        NoKeytab.fix(cluster),
                        live));
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return cluster.state().tokenExpiry().isPresent()
                || cluster.state().uncoveredToken().isPresent();
    }

    @Override
    public AlertChanges evaluate(TokenReport report, GeneralContext context) {
        boolean expiring = report.tokens().stream().anyMatch(token -> isExpiring(token, report.observedAt()));
        String problem = "A token of grant " + report.grant() + " expires soon, and has not been replaced";
        return context.setGrantAlert(this, expiring, problem, report);
    }

    /** By its maximum life, or by the time that its last renewal gave. */
    private static boolean isExpiring(TokenTimes token, Instant now) {
        return !now.isBefore(lastQuarter(token.issuedAt(), token.endsAt()))
                || (token.renewedAt() != null && !now.isBefore(lastQuarter(token.renewedAt(), token.diesAt())));
    }

    /** The first moment at which less than a quarter is left. */
    private static Instant lastQuarter(Instant start, Instant end) {
        return end.minusMillis(Duration.between(start, end).toMillis() / 4).plusMillis(1);
    }
}
