package io.tidewatch.notification.alerting.evaluation;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Ids;
import io.tidewatch.notification.fleet.jobs.JobKey;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The evaluation table: when the rules must look at a cluster or a run again, although no event changes it. */
record EvaluationStore(Handle handle) {
    /** {@code id} is a run's, a job's, or {@link #idOf} the cluster. A new run of one of {@code awaitedJobs} makes it due at once. */
    public record Evaluation(UUID id, String cluster, int shard, Instant dueAt, List<UUID> awaitedJobs) {}

    static UUID idOf(String cluster) {
        return Ids.of("cluster", cluster);
    }

    List<String> clustersWithSomethingDue(int shard, Instant time) {
        return handle.select("SELECT DISTINCT cluster FROM evaluation WHERE shard = ? AND due_at <= ?", shard, time)
                .mapTo(String.class)
                .list();
    }

    List<Evaluation> due(Collection<String> clusters, Instant time) {
        return handle.select(
                        "SELECT * FROM evaluation WHERE cluster = ANY(?) AND due_at <= ?", Sql.texts(clusters), time)
                .mapTo(Evaluation.class)
                .list();
    }

    /** Of the {@code evaluated} clusters and runs, those that are not in {@code next} wait for nothing. */
    void replace(Collection<UUID> evaluated, List<Evaluation> next) {
        Set<UUID> done = new HashSet<>(evaluated);
        next.forEach(evaluation -> done.remove(evaluation.id()));
        if (!done.isEmpty()) {
            handle.execute("DELETE FROM evaluation WHERE id = ANY(?)", Sql.uuids(done));
        }
        Sql.batch(handle, """
                INSERT INTO evaluation AS old VALUES (:id, :cluster, :shard, :dueAt, :awaitedJobs)
                ON CONFLICT (id) DO UPDATE SET cluster = excluded.cluster, shard = excluded.shard,
                due_at = excluded.due_at, awaited_jobs = excluded.awaited_jobs
                WHERE old IS DISTINCT FROM excluded
                """, next);
    }

    /** It skips a locked row, since waiting could deadlock. Such a row is due within minutes anyway. */
    void makeDue(List<JobKey> changed, Collection<UUID> except) {
        List<UUID> changedJobs = changed.stream()
                .flatMap(job -> Stream.of(job.id(), job.scopeId()))
                .toList();
        if (!changedJobs.isEmpty()) {
            handle.execute("""
                    UPDATE evaluation SET due_at = 'epoch' WHERE id = ANY(ARRAY(
                        SELECT id FROM evaluation WHERE awaited_jobs && ? AND id <> ALL(?) FOR UPDATE SKIP LOCKED))
                    """, Sql.uuids(changedJobs), Sql.uuids(except));
        }
    }

    void makeDue(UUID id) {
        handle.execute("UPDATE evaluation SET due_at = 'epoch' WHERE id = ?", id);
    }
}
