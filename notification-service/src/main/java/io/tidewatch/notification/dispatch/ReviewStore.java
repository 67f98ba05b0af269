package io.tidewatch.notification.dispatch;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.alerts.AlertStore;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** When each open alert is next looked at, and why it is muted. */
record ReviewStore(Handle handle) {
    private static final int AT_ONCE = 1_000;

    public record Outcome(
            UUID id, @Nullable String muted, @Nullable Instant next) {}

    /** Until the transaction ends. Storms are counted, and repeats decided, by one at a time. */
    void lock() {
        handle.select("SELECT pg_advisory_xact_lock(hashtext('dispatch'))")
                .mapToMap()
                .one();
    }

    boolean isAnyDue(Instant now) {
        return handle.select("SELECT EXISTS (SELECT FROM alert WHERE resolved_at IS NULL AND review_at <= ?)", now)
                .mapTo(Boolean.class)
                .one();
    }

    /** Storms last, since they follow their alerts. */
    List<AlertStore.Stored> due(Instant now) {
        return handle.select(
                        "SELECT * FROM alert WHERE resolved_at IS NULL AND review_at <= ? ORDER BY cluster IS NULL, started_at LIMIT ?",
                        now,
                        AT_ONCE)
                .map(AlertStore::read)
                .list();
    }

    List<AlertStore.Stored> open() {
        return handle.select("SELECT * FROM alert WHERE resolved_at IS NULL ORDER BY cluster IS NULL, started_at")
                .map(AlertStore::read)
                .list();
    }

    void save(List<Outcome> outcomes) {
        Sql.batch(handle, """
                UPDATE alert SET muted = :muted, review_at = :next
                WHERE id = :id AND (muted, review_at) IS DISTINCT FROM (:muted, CAST(:next AS timestamptz))
                """, outcomes, (row, outcome) -> row.bindMethods(outcome));
    }

    void reviewAll(Instant now) {
        handle.execute("UPDATE alert SET review_at = ? WHERE resolved_at IS NULL", now);
    }

    void reviewOn(String cluster, Instant now) {
        handle.execute("UPDATE alert SET review_at = ? WHERE resolved_at IS NULL AND cluster = ?", now, cluster);
    }

    /** Returns false if it had been already. */
    boolean acknowledge(UUID id, Instant now) {
        return handle.execute("UPDATE alert SET acknowledged_at = ? WHERE id = ? AND acknowledged_at IS NULL", now, id)
                > 0;
    }
}
