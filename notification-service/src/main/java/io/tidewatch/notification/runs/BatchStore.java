package io.tidewatch.notification.runs;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Json;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.tracking.Run;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/** The batch table. */
public record BatchStore(Handle handle) {
    /** Adds the recent batches of these runs. */
    public void add(Collection<Run> runs) {
        List<Map.Entry<UUID, Streaming.Batch>> batches = runs.stream()
                .flatMap(run -> Optional.ofNullable(run.report().vitals().streaming()).map(Streaming::batches).stream()
                        .flatMap(all -> all.recent().stream())
                        .map(batch -> Map.entry(run.id(), batch)))
                .toList();
        Sql.batch(
                handle,
                "INSERT INTO batch VALUES (:run, :time, :batch) ON CONFLICT DO NOTHING",
                batches,
                (row, entry) -> row.bind("run", entry.getKey())
                        .bind("time", entry.getValue().time())
                        .bind("batch", Json.write(entry.getValue())));
    }

    public static Streaming.Batch read(ResultSet row, StatementContext unused) throws SQLException {
        return Json.read(row.getString("batch"), Streaming.Batch.class);
    }
}
