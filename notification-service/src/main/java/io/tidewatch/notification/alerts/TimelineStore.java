package io.tidewatch.notification.alerts;

import io.tidewatch.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The alert_event table. */
public record TimelineStore(Handle handle) {
    public enum Kind {
        FIRED,
        MUTED,
        UNMUTED,
        UNROUTED,
        GROUPED,
        REPEATED,
        DELIVERED,
        FAILED,
        ABANDONED,
        RESENT,
        ACKNOWLEDGED,
        CLOSED,
        RESOLVED
    }

    /** What is to be added. */
    public record Note(
            UUID alert,
            Kind kind,
            @Nullable String receiver,
            @Nullable String by,
            @Nullable String detail) {
        public static Note of(UUID alert, Kind kind, @Nullable String detail) {
            return new Note(alert, kind, null, null, detail);
        }
    }

    public record Entry(
            long number,
            Instant at,
            String kind,
            @Nullable String receiver,
            @Nullable String by,
            @Nullable String detail) {}

    public void add(List<Note> notes, Instant now) {
        Sql.batch(
                handle,
                "INSERT INTO alert_event (alert, at, kind, receiver, actor, detail) VALUES (:alert, :now, :kind, :receiver, :by, :detail)",
                notes,
                (row, note) -> row.bindMethods(note)
                        .bind("kind", note.kind().name().toLowerCase(Locale.ROOT))
                        .bind("now", now));
    }

    static Entry read(ResultSet row, StatementContext unused) throws SQLException {
        return new Entry(
                row.getLong("number"),
                Sql.time(row, "at"),
                row.getString("kind"),
                row.getString("receiver"),
                row.getString("actor"),
                row.getString("detail"));
    }
}
