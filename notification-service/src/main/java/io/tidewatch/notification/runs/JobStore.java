package io.tidewatch.notification.runs;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.tracking.JobKey;
import java.util.Collection;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The job table. */
public record JobStore(Handle handle) {

    /** Give them in the order of their ids, so that two replicas that add the same jobs cannot deadlock. */
    public void add(Collection<JobKey> jobs) {
        Sql.batch(
                handle,
                "INSERT INTO job VALUES (:id, :source, :name, :scope) ON CONFLICT DO NOTHING",
                jobs,
                (row, job) -> row.bindMethods(job));
    }

    /** Call it after saving the runs. */
    public void findNewestRuns(Collection<UUID> jobs) {
        if (jobs.isEmpty()) {
            return;
        }
        // A job's runs may be on the clusters of two replicas. The second waits here, and then sees what the first
        // wrote.
        handle.createQuery("SELECT 1 FROM job WHERE id = ANY(:ids) ORDER BY id FOR NO KEY UPDATE")
                .bindArray("ids", UUID.class, jobs)
                .mapTo(Integer.class)
                .list();
        handle.createUpdate("""
                        UPDATE job SET (newest_run, newest_state, newest_cluster) = (
                            SELECT id, state, cluster FROM run WHERE run.job = job.id ORDER BY started_at DESC, id DESC LIMIT 1)
                        WHERE id = ANY(:ids)
                        """).bindArray("ids", UUID.class, jobs).execute();
    }

    public JobKey key(UUID id) {
        return handle.select("SELECT * FROM job WHERE id = ?", id)
                .map((row, context) ->
                        new JobKey(row.getString("source"), row.getString("scope"), row.getString("name")))
                .one();
    }

    public UUID newestRun(UUID id) {
        return handle.select("SELECT newest_run FROM job WHERE id = ?", id)
                .mapTo(UUID.class)
                .one();
    }
}
