package io.tidewatch.notification.alerting.routing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.database.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The audience table: which receiver has been notified of which alert, and when. */
public record NotificationLog(Handle handle) {
    /** Alerts are counted for a storm by these. */
    public record StormKey(String stormKey, String receiver) {}

    /** By alert and receiver. */
    public Map<UUID, Map<String, Notified>> of(Collection<UUID> alerts) {
        return handle.select("SELECT * FROM audience WHERE alert = ANY(?)", Sql.uuids(alerts))
                .mapTo(Notified.class)
                .collect(groupingBy(Notified::alert, toMap(Notified::receiver, row -> row)));
    }

    Map<StormKey, Long> countSince(Collection<String> stormKeys, Instant since) {
        return handle.select(
                        "SELECT storm_key, receiver, count(*) FROM audience WHERE storm_key = ANY(?) AND first_at > ? GROUP BY 1, 2",
                        Sql.texts(stormKeys),
                        since)
                .map((row, context) -> Map.entry(
                        new StormKey(row.getString("storm_key"), row.getString("receiver")), row.getLong("count")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    void add(List<Notified> rows) {
        Sql.batch(
                handle,
                "INSERT INTO audience (alert, receiver, storm, first_at, last_at, reached, storm_key) VALUES (:alert, :receiver, CAST(:storm AS uuid), :firstAt, :lastAt, false, :stormKey)",
                rows);
        Sql.batch(
                handle,
                "UPDATE alert SET storm = :storm WHERE id = :alert",
                rows.stream().filter(row -> row.storm() != null).toList());
    }

    /** The receiver has taken a message about each of these. One about a storm counts for its alerts. */
    public void markReached(List<UUID> alerts, String receiver) {
        handle.execute(
                "UPDATE audience SET reached = true WHERE receiver = ? AND alert = ANY(ARRAY(SELECT alert FROM audience WHERE (alert = ANY(?) OR storm = ANY(?)) AND receiver = ? AND NOT reached ORDER BY alert FOR NO KEY UPDATE))",
                receiver,
                Sql.uuids(alerts),
                Sql.uuids(alerts),
                receiver);
    }

    /** Returns the number of this repeat. */
    int addRepeat(UUID alert, String receiver, Instant at) {
        String sql =
                "UPDATE audience SET last_at = ?, round = round + 1 WHERE alert = ? AND receiver = ? RETURNING round";
        return handle.select(sql, at, alert, receiver).mapTo(Integer.class).one();
    }

    public List<UUID> openAlertsOf(String receiver) {
        return handle.select(
                        "SELECT id FROM audience JOIN alert ON alert.id = audience.alert WHERE receiver = ? AND resolved_at IS NULL",
                        receiver)
                .mapTo(UUID.class)
                .list();
    }

    /** The receivers for which some alert of the storm is open, and is neither muted nor acknowledged. */
    Set<String> receiversOfStorm(UUID storm) {
        return handle.select("""
                SELECT DISTINCT receiver FROM audience JOIN alert ON alert.id = audience.alert
                WHERE audience.storm = ? AND resolved_at IS NULL AND muted IS NULL AND acknowledged_at IS NULL
                """, storm).mapTo(String.class).set();
    }

    /** The alerts that have joined the receiver's storm at that time or later. */
    Set<UUID> joinedSince(UUID storm, String receiver, Instant since) {
        return handle.select(
                        "SELECT alert FROM audience WHERE storm = ? AND receiver = ? AND first_at >= ?",
                        storm,
                        receiver,
                        since)
                .mapTo(UUID.class)
                .set();
    }

    /** Whether all its alerts have resolved, and none has joined after {@code since}. */
    boolean isStormOver(UUID storm, Instant since) {
        return handle.select("""
                SELECT NOT EXISTS (SELECT FROM audience JOIN alert ON alert.id = audience.alert
                    WHERE audience.storm = ? AND (resolved_at IS NULL OR first_at > ?))
                """, storm, since).mapTo(Boolean.class).one();
    }
}
