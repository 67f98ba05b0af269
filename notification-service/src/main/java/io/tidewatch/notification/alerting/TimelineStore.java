package io.tidewatch.notification.alerting;

import io.tidewatch.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The alert_event table: what has happened to each alert. */
public record TimelineStore(Handle handle) {
    public enum Kind {
        FIRED,
        MUTED,
        UNMUTED,
        UNROUTED,
        GROUPED,
        REPEATED,
        UPDATED,
        SKIPPED,
        DELIVERED,
        FAILED,
        ABANDONED,
        RESENT,
        ACKNOWLEDGED,
        CLOSED,
        COMMENTED,
        RECOVERY,
        RESOLVED
    }

    /** {@code silence} is the one that began or ended to mute the alert. */
    public record NewEntry(
            UUID alert,
            Kind kind,
            @Nullable String receiver,
            @Nullable String by,
            @Nullable String detail,
            @Nullable UUID silence) {
        public NewEntry(
                UUID alert, Kind kind, @Nullable String receiver, @Nullable String by, @Nullable String detail) {
            this(alert, kind, receiver, by, detail, null);
        }
    }

    public void add(List<NewEntry> entries, Instant now) {
        String sql =
                "INSERT INTO alert_event (alert, at, kind, receiver, actor, detail, silence) VALUES (:alert, :now, lower(:kind), :receiver, :by, :detail, CAST(:silence AS uuid))";
        Sql.batch(handle, sql, entries, (row, entry) -> row.bindMethods(entry).bind("now", now));
    }

    /** Adds it unless that person has already left this comment on the alert, as a double tap does. Returns whether it did. */
    public boolean addCommentOnce(UUID alert, @Nullable String by, String comment, Instant now) {
        String sql = "SELECT count(*) FROM alert_event WHERE alert = ? AND actor IS NOT DISTINCT FROM ? AND detail = ?";
        boolean isNew =
                handle.select(sql, alert, by, comment).mapTo(Integer.class).one() == 0;
        add(isNew ? List.of(new NewEntry(alert, Kind.COMMENTED, null, by, comment)) : List.of(), now);
        return isNew;
    }

    /** A storm can be acknowledged again, and then the last person counts. */
    public record Actors(
            UUID alert,
            @Nullable String acknowledgedBy,
            @Nullable String closedBy) {}

    public Map<UUID, Actors> actors(List<UUID> alerts) {
        return alerts.isEmpty()
                ? Map.of()
                : handle.select("""
        SELECT alert, (array_agg(actor ORDER BY number DESC) FILTER (WHERE kind = 'acknowledged'))[1] AS acknowledged_by,
            max(actor) FILTER (WHERE kind = 'closed') AS closed_by
        FROM alert_event WHERE alert = ANY(?) AND kind IN ('acknowledged', 'closed') GROUP BY 1
        """, Sql.uuids(alerts)).mapTo(Actors.class).collectToMap(Actors::alert, found -> found);
    }

    /** Deletes some entries about deliveries, and returns how many. The others go with their alert. */
    public int deleteDeliveries(Instant before) {
        return Sql.deleteSome(handle, "alert_event", "receiver IS NOT NULL AND at < ?", before);
    }
}
