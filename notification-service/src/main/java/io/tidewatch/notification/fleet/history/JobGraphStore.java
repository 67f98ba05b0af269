package io.tidewatch.notification.fleet.history;

import io.tidewatch.database.Sql;
import io.tidewatch.events.JobGraph;
import io.tidewatch.events.Json;
import io.tidewatch.notification.fleet.runs.Run;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The job_graph table. */
public record JobGraphStore(Handle handle) {
    public void save(Map<UUID, JobGraph> byRun) {
        Sql.batch(
                handle,
                "INSERT INTO job_graph VALUES (?, CAST(? AS jsonb)) ON CONFLICT (run) DO UPDATE SET graph = excluded.graph",
                byRun.entrySet(),
                (row, graph) -> row.bind(0, graph.getKey()).bind(1, Json.write(graph.getValue())));
    }

    public Optional<JobGraph> of(Run run) {
        return handle.select("SELECT graph FROM job_graph WHERE run = ?", run.id())
                .mapTo(String.class)
                .findOne()
                .map(json -> Json.read(json, JobGraph.class));
    }
}
