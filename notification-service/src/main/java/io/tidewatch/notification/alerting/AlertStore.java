package io.tidewatch.notification.alerting;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Cause;
import io.tidewatch.events.RecoveryStatus;
import io.tidewatch.notification.alerting.rules.Rule;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The alert table. */
public record AlertStore(Handle handle) {
    private static final String OPEN = "SELECT * FROM alert WHERE resolved_at IS NULL AND ";

    /** {@code next} is when to decide again who is notified. */
    public record Review(
            UUID id,
            @Nullable String muted,
            @Nullable UUID silence,
            @Nullable Instant next) {}

    /** {@code routeAt} is set while its routes wait for a cause. */
    public record NewAlert(
            AlertRecord alert,
            @Nullable Instant routeAt,
            @Nullable Instant reviewAt) {}

    public List<AlertRecord> byId(Collection<UUID> ids) {
        return list(handle.select("SELECT * FROM alert WHERE id = ANY(?)", Sql.uuids(ids)));
    }

    public List<AlertRecord> openOnClusters(Collection<String> clusters, List<? extends Rule> rules) {
        String sql = OPEN + "cluster = ANY(?) AND rule = ANY(?) ORDER BY started_at, id";
        return list(handle.select(sql, Sql.texts(clusters), names(rules)));
    }

    /** For rules whose alerts are about one run each. */
    public List<AlertRecord> openAboutRuns(Collection<UUID> runs, List<? extends Rule> rules) {
        // As a join, so that the plan never reads all open alerts of a rule.
        String sql =
                "SELECT alert.* FROM unnest(?) AS run, LATERAL (%s runs[1] = run OFFSET 0) alert WHERE rule = ANY(?)";
        return runs.isEmpty() ? List.of() : list(handle.select(sql.formatted(OPEN), Sql.uuids(runs), names(rules)));
    }

    public List<AlertRecord> openAboutJobs(Collection<UUID> jobs, List<? extends Rule> rules) {
        return list(handle.select(OPEN + "rule = ANY(?) AND job = ANY(?)", names(rules), Sql.uuids(jobs)));
    }

    /** Whether an open alert, other than advice, is about this job being down, or about not seeing its source. */
    public boolean explainsAbsence(String source, String job, @Nullable String owner) {
        return handle.select("""
                SELECT EXISTS (SELECT FROM alert WHERE resolved_at IS NULL AND severity <> 'INFO' AND labels @> jsonb_build_object('source', ?)
                    AND ((labels @> jsonb_build_object('jobs', ARRAY[?]) AND coalesce(? IN (labels ->> 'user', labels #>> '{ofCluster,namespace}'), CAST(? AS text) IS NULL))
                        OR (rule = 'source-unreachable' AND cluster = labels ->> 'source')))
                """, source, job, owner, owner)
                .mapTo(Boolean.class)
                .one();
    }

    /** Returns the alerts that show it: those about the run's failure. */
    public List<UUID> setRecovery(UUID run, RecoveryStatus status) {
        String sql =
                "UPDATE alert SET recovery = ? WHERE runs && ? AND rule IN ('job-failed', 'recovery-failed') RETURNING id";
        return handle.select(sql, status, Sql.uuids(List.of(run)))
                .mapTo(UUID.class)
                .list();
    }

    /** For an alert that does not show a run's failure. */
    public void setFailure(UUID alert, Cause failure) {
        handle.execute("UPDATE alert SET failure = ? WHERE id = ?", failure, alert);
    }

    /** The open job-failed alert of the run {@code from} is about {@code to} from now on. Returns whether there is one. */
    public boolean passOnFailure(UUID from, Run to) {
        String sql =
                "UPDATE alert SET runs = ?, cluster = ? WHERE resolved_at IS NULL AND runs[1] = ? AND rule = 'job-failed'";
        return handle.execute(sql, Sql.uuids(List.of(to.id())), to.cluster(), from) > 0;
    }

    private static Argument names(List<? extends Rule> rules) {
        return Sql.texts(rules.stream().map(Rule::name).toList());
    }

    public List<AlertRecord> openOf(RuleDefinition rule) {
        // The order keeps PostgreSQL to the index by rule. Any other would have all of a storm's alerts read.
        return list(handle.select(OPEN + "rule = ? ORDER BY subject", rule.toString()));
    }

    public List<AlertRecord> openOf(RuleDefinition rule, String subject) {
        return list(handle.select(OPEN + "rule = ? AND subject = ?", rule.toString(), subject));
    }

    /** The one that would group this alert. */
    public Optional<AlertRecord> openStormFor(AlertRecord member) {
        String sql = OPEN + "is_storm AND rule = ? AND severity = ? AND labels ->> 'source' = ?";
        return list(handle.select(
                        sql, member.rule(), member.severity(), member.labels().source()))
                .stream()
                .findFirst();
    }

    public List<AlertRecord> openAboutGrant(String name) {
        return list(handle.select(OPEN + "grant_name = ?", name));
    }

    /** With null for both, all. Storms come last, since they depend on their alerts. */
    public List<AlertRecord> open(@Nullable String rule, @Nullable String source) {
        return list(handle.select(
                OPEN
                        + "rule = coalesce(?, rule) AND coalesce(labels ->> 'source' = ?, true) ORDER BY is_storm, started_at",
                rule,
                source));
    }

    /** An alert that opened just as its silence was ended has the time of the planned end, so it is looked for by the silence too. */
    public List<AlertRecord> dueForReview(Instant now, int limit) {
        return list(handle.select("""
            SELECT * FROM alert WHERE id = ANY(ARRAY(
                    SELECT id FROM alert WHERE resolved_at IS NULL AND review_at <= ?
                UNION ALL
                SELECT id FROM alert WHERE resolved_at IS NULL AND silence IS NOT NULL
                        AND (SELECT ends_at FROM silence WHERE silence.id = alert.silence) <= ?))
            ORDER BY is_storm, started_at LIMIT ?
            """, now, now, limit));
    }

    public List<AlertRecord> openAboutAny(Collection<UUID> runs) {
        return runs.isEmpty() ? List.of() : list(handle.select(OPEN + "runs && ?", Sql.uuids(runs)));
    }

    /** Those that show the latest failure of one of these runs, open or not, if they began after {@code since}. */
    public List<AlertRecord> showingFailuresOf(Collection<UUID> runs, Instant since) {
        String sql =
                "SELECT * FROM alert WHERE runs && ? AND cause IS NULL AND (resolved_at IS NULL OR started_at > ?) ORDER BY started_at, id";
        return runs.isEmpty() ? List.of() : list(handle.select(sql, Sql.uuids(runs), since));
    }

    /** Those whose routes have waited long enough for a cause. They may have resolved meanwhile. */
    public List<AlertRecord> dueForRouting(Instant now, int limit) {
        return list(handle.select("SELECT * FROM alert WHERE route_at <= ? ORDER BY route_at, id LIMIT ?", now, limit));
    }

    /** Returns those whose routes were waiting for a cause. */
    public List<AlertRecord> stopAwaitingCause(List<AlertRecord> alerts) {
        return changed(
                alerts,
                Sql.batch(handle, "UPDATE alert SET route_at = NULL WHERE id = :id AND route_at IS NOT NULL", alerts));
    }

    /** The alerts that have just opened or are still held, counted up to the limit. */
    public int countNew(Instant now, int limit) {
        String sql = "SELECT count(*) FROM (SELECT FROM alert WHERE started_at > ? OR held_until > ? LIMIT ?) new";
        return handle.select(sql, now.minus(AlertRecord.MAX_HOLD), now, limit)
                .mapTo(Integer.class)
                .one();
    }

    /** By the id of each alert that is held, its first run. */
    public Map<UUID, UUID> held(Instant now) {
        return handle.select("SELECT id, runs[1] AS run FROM alert WHERE held_until > ?", now)
                .map((row, context) -> Map.entry(Sql.id(row, "id"), Sql.id(row, "run")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** The alerts that a storm groups for a receiver, or for any. The open ones come first, and then the newest. */
    public List<AlertRecord> inStorm(UUID storm, @Nullable String receiver) {
        return list(handle.select("""
                SELECT * FROM alert WHERE id IN (SELECT alert FROM audience WHERE storm = ? AND receiver = coalesce(?, receiver))
                ORDER BY resolved_at IS NOT NULL, started_at DESC, summary
                """, storm, receiver));
    }

    /** The alert, and then those that it groups if it is a storm. */
    public List<AlertRecord> withItsAlerts(AlertRecord alert) {
        return Stream.concat(Stream.of(alert), inStorm(alert.id(), null).stream())
                .toList();
    }

    public List<String> clustersOfOpenAlerts() {
        return handle.select("SELECT DISTINCT cluster FROM alert WHERE resolved_at IS NULL AND cluster IS NOT NULL")
                .mapTo(String.class)
                .list();
    }

    public List<UUID> runsOfOpenAlerts() {
        return handle.select("SELECT DISTINCT unnest(runs) FROM alert WHERE resolved_at IS NULL")
                .mapTo(UUID.class)
                .list();
    }

    /** The ids of those that a rule has resolved. One that a person has closed is not among them. */
    public Set<UUID> resolvedByRule(List<AlertRecord> alerts) {
        String sql =
                "SELECT id FROM alert WHERE id = ANY(?) AND resolved_at IS NOT NULL AND NOT EXISTS (SELECT FROM alert_event WHERE alert_event.alert = alert.id AND kind = 'closed')";
        return alerts.isEmpty()
                ? Set.of()
                : handle.select(
                                sql,
                                Sql.uuids(alerts.stream().map(AlertRecord::id).toList()))
                        .mapTo(UUID.class)
                        .set();
    }

    /** Returns those that did not exist yet. */
    public List<AlertRecord> add(List<NewAlert> alerts) {
        String sql = """
                INSERT INTO alert (id, rule, severity, cluster, subject, summary, cause, runs, started_at, held_until, labels, failure,
                    episode, variant, job, grant_name, blind_spots, is_storm, route_at, review_at)
                VALUES (:id, :rule, :severity, :cluster, :subject, :summary, :cause, :runs, :startedAt, :heldUntil, :labels, :failure,
                    :episode, :variant, CAST(:job AS uuid), :grantName, :blindSpots, :isStorm, :routeAt, :reviewAt)
                ON CONFLICT DO NOTHING
                """;
        return changed(
                alerts.stream().map(NewAlert::alert).toList(),
                Sql.batch(
                        handle,
                        sql,
                        alerts,
                        (row, each) -> row.bindMethods(each.alert()).bindMethods(each)));
    }

    /** Returns those that were still open. */
    public List<AlertRecord> resolve(List<AlertRecord> alerts, Instant now) {
        return update(alerts, "resolved_at = greatest(:now, started_at)", "resolved_at IS NULL", now);
    }

    /** Returns those that were not acknowledged yet. */
    public List<AlertRecord> acknowledge(List<AlertRecord> alerts, Instant now) {
        return update(alerts, "acknowledged_at = :now", "acknowledged_at IS NULL AND resolved_at IS NULL", now);
    }

    /** For a storm that has a new alert, which nobody has seen. */
    public void forgetAcknowledgement(AlertRecord storm) {
        if (storm.acknowledgedAt() != null) {
            handle.execute("UPDATE alert SET acknowledged_at = NULL WHERE id = ?", storm.id());
        }
    }

    public void reviewAt(List<AlertRecord> alerts, Instant time) {
        update(alerts, "review_at = :now", "resolved_at IS NULL", time);
    }

    private List<AlertRecord> update(List<AlertRecord> alerts, String change, String condition, Instant now) {
        String sql = "UPDATE alert SET " + change + " WHERE id = :id AND " + condition;
        int[] counts = Sql.batch(
                handle, sql, alerts, (row, alert) -> row.bindMethods(alert).bind("now", now));
        return changed(alerts, counts);
    }

    /** Returns them all, each with the labels that {@code relabel} gives it. Those that this changes are due for a review. */
    public List<AlertRecord> relabel(List<AlertRecord> alerts, Function<AlertRecord, Labels> relabel, Instant now) {
        List<AlertRecord> all = new ArrayList<>();
        List<AlertRecord> changed = new ArrayList<>();
        for (AlertRecord alert : alerts) {
            AlertRecord next = alert.withLabels(relabel.apply(alert));
            all.add(next);
            if (!next.equals(alert)) {
                changed.add(next);
            }
        }
        update(changed, "labels = :labels, review_at = :now", "resolved_at IS NULL", now);
        return all;
    }

    public void saveReviews(List<Review> reviews) {
        Sql.batch(
                handle,
                "UPDATE alert SET muted = :muted, silence = CAST(:silence AS uuid), review_at = :next WHERE id = :id AND (muted, review_at) IS DISTINCT FROM (:muted, CAST(:next AS timestamptz))",
                reviews);
    }

    /** Returns those that it released. One that another transaction has locked waits for the next call, or for its time. */
    public List<UUID> release(List<UUID> ids) {
        String sql =
                "UPDATE alert SET held_until = NULL WHERE id = ANY(ARRAY(SELECT id FROM alert WHERE id = ANY(?) AND held_until IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED)) RETURNING id";
        return handle.select(sql, Sql.uuids(ids)).mapTo(UUID.class).list();
    }

    /** Moves the open alerts of runs to the cluster that each has turned out to be on. */
    public void moveToClusters(Map<UUID, String> byRun) {
        byRun.forEach((run, cluster) ->
                handle.execute("UPDATE alert SET cluster = ? WHERE resolved_at IS NULL AND runs[1] = ?", cluster, run));
    }

    /** Returns how many it deleted. */
    public int deleteResolved(Instant before) {
        Argument sending = Sql.uuids(new DeliveryStore(handle).alertsWithPendingDeliveries());
        return Sql.deleteSome(handle, "alert", "resolved_at < ? AND id NOT IN (SELECT unnest(?))", before, sending);
    }

    private static List<AlertRecord> changed(List<AlertRecord> alerts, int[] rowCounts) {
        return IntStream.range(0, alerts.size())
                .filter(i -> rowCounts[i] > 0)
                .mapToObj(alerts::get)
                .toList();
    }

    private static List<AlertRecord> list(Query query) {
        return query.mapTo(AlertRecord.class).list();
    }
}
