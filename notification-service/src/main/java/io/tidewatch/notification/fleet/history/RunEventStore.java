package io.tidewatch.notification.fleet.history;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The run_event table. */
public record RunEventStore(Handle handle) {
    public void add(Collection<RunEvent> events) {
        Sql.batch(handle, "INSERT INTO run_event VALUES (:run, :at, :kind) ON CONFLICT DO NOTHING", events);
    }

    /** The last ones, newest first. */
    public List<RunEvent> of(Run run, int limit) {
        return handle.select("SELECT * FROM run_event WHERE run = ? ORDER BY at DESC LIMIT ?", run.id(), limit)
                .mapTo(RunEvent.class)
                .list();
    }

    /** Deletes some, and returns how many. */
    public int deleteOld(RunEvent.Kind kind, Instant before) {
        return Sql.deleteSome(handle, "run_event", "at < ? AND kind = ?", before, kind);
    }
}
