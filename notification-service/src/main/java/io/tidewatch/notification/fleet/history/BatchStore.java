package io.tidewatch.notification.fleet.history;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.fleet.runs.Run;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The batch table: the batches that Spark runs completed. */
public record BatchStore(Handle handle) {
    public record Row(UUID run, Streaming.Batch batch) {}

    /** Adds the recent batches of these runs. */
    public void add(Collection<Run> runs) {
        List<Row> rows = runs.stream()
                .flatMap(run -> Optional.ofNullable(run.report().vitals().streaming()).map(Streaming::batches).stream()
                        .flatMap(all -> all.recent().stream())
                        .map(batch -> new Row(run.id(), batch)))
                .toList();
        Sql.batch(handle, "INSERT INTO batch VALUES (:run, :batch.time, :batch) ON CONFLICT DO NOTHING", rows);
    }
}
