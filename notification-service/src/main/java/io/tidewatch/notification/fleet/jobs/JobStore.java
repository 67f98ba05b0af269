package io.tidewatch.notification.fleet.jobs;

import io.tidewatch.database.Sql;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The job table, and job_count, which its triggers write. */
public record JobStore(Handle handle) {
    public void add(Collection<JobKey> jobs) {
        Sql.batch(handle, "INSERT INTO job VALUES (:id, :source, :name, :scope) ON CONFLICT DO NOTHING", jobs);
    }

    /** Call it after saving the runs. */
    public void updateNewestRuns(Collection<UUID> jobs) {
        if (jobs.isEmpty()) {
            return;
        }
        // Two replicas may change runs of one job. The second waits here, and then sees what the first wrote.
        handle.execute("SELECT 1 FROM job WHERE id = ANY(?) ORDER BY id FOR NO KEY UPDATE", Sql.uuids(jobs));
        handle.execute("""
                UPDATE job SET (newest_run, newest_state, newest_cluster, other_live_runs) = (
                    SELECT id, state, cluster, (SELECT array_agg(id) FROM run WHERE run.job = job.id AND ended_at IS NULL AND id <> newest.id)
                    FROM (SELECT * FROM run WHERE run.job = job.id ORDER BY our_start DESC, id DESC LIMIT 1) newest)
                WHERE id = ANY(?)
                """, Sql.uuids(jobs));
    }

    /** Leaves one row of job_count for each state that has over 1,000. Returns how many states that were. */
    public int addUpCounts() {
        return handle.execute("""
                WITH gone AS (
                    DELETE FROM job_count WHERE state IN (SELECT state FROM job_count GROUP BY 1 HAVING count(*) > 1000) RETURNING *)
                INSERT INTO job_count SELECT state, sum(jobs) FROM gone GROUP BY 1
                """);
    }

    public List<JobKey> byId(Collection<UUID> ids) {
        return ids.isEmpty()
                ? List.of()
                : handle.select("SELECT * FROM job WHERE id = ANY(?)", Sql.uuids(ids))
                        .mapTo(JobKey.class)
                        .list();
    }
}
