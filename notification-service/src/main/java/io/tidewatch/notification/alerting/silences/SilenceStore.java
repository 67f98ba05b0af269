package io.tidewatch.notification.alerting.silences;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.settings.RuleDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The silence table. */
public record SilenceStore(Handle handle) {
    /** Until the transaction ends, so that a double tap finds the first silence. */
    public void lock() {
        handle.execute("SELECT pg_advisory_xact_lock(hashtext('silences'))");
    }

    public void add(Silence silence) {
        Sql.batch(
                handle,
                "INSERT INTO silence VALUES (:id, :match, :reason, :createdBy, :startsAt, :endsAt)",
                List.of(silence));
    }

    public Optional<Silence> end(UUID id, @Nullable String by, Instant now) {
        handle.execute(
                "UPDATE silence SET starts_at = least(starts_at, ?), ends_at = ?, ended_by = ? WHERE id = ? AND ends_at > ?",
                now,
                now,
                by,
                id,
                now);
        return byId(id);
    }

    /** A silence that the same person has just asked for in the same words, as a double tap or a retry does. */
    public Optional<Silence> sameAs(Silence next) {
        String sql = """
                SELECT * FROM silence WHERE match = :match AND reason = :reason AND created_by IS NOT DISTINCT FROM :createdBy
                    AND starts_at < CAST(:startsAt AS timestamptz) + interval '30 seconds' AND ends_at > :startsAt
                AND abs(extract(epoch FROM ends_at - CAST(:endsAt AS timestamptz))) < 30
                """;
        return handle.createQuery(sql).bindMethods(next).mapTo(Silence.class).findFirst();
    }

    public Optional<Silence> byId(UUID id) {
        return handle.select("SELECT * FROM silence WHERE id = ?", id)
                .mapTo(Silence.class)
                .findOne();
    }

    public Muter muter(AlertPolicy policy, Instant now) {
        List<Silence> notEnded = handle.select("SELECT * FROM silence WHERE ends_at > ?", now)
                .mapTo(Silence.class)
                .list();
        return new Muter(
                notEnded,
                policy.settings().maintenance(),
                new AlertStore(handle).openOf(RuleDefinition.CLUSTER_UNREACHABLE),
                now);
    }

    /** Deletes some, and returns how many. */
    public int deleteEnded(Instant before) {
        return Sql.deleteSome(handle, "silence", "ends_at < ?", before);
    }
}
