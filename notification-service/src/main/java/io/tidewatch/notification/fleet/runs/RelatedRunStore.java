package io.tidewatch.notification.fleet.runs;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.fleet.jobs.DefaultNames;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Finds the runs that share a run's job, checkpoint directory or state. */
public record RelatedRunStore(Handle handle) {
    private static final int MAX_RUNS = 200;

    /**
     * Where a run's state came from.
     *
     * @param path the first that it was seen restored from
     * @param checkpointedBefore it was seen to complete a checkpoint before the one at that path
     */
    public record Origin(String jobId, @Nullable String path, boolean checkpointedBefore) {}

    /** On any cluster. The live ones come first, then the newest. */
    public List<Run> withTheJobIdOf(Run run) {
        return others("engine_job_id = ?", run.report().jobId(), run);
    }

    /** Those of the runs whose job id no other run has, on any cluster. */
    public Set<UUID> aloneWithTheirJobId(Collection<Run> runs) {
        String sql =
                "SELECT id FROM run own WHERE id = ANY(?) AND NOT EXISTS (SELECT FROM run WHERE engine_job_id = own.engine_job_id AND id <> own.id OFFSET 0)";
        return handle.select(sql, Sql.uuids(runs.stream().map(Run::id).toList()))
                .mapTo(UUID.class)
                .set();
    }

    /** Reads the whole table: an index on this path would have to be written at every checkpoint. */
    public List<Run> withACheckpointUnder(String directory, Run except) {
        return others("strpos(snapshots #>> '{checkpoint,path}', ?) > 0", directory + "/chk-", except);
    }

    private List<Run> others(String condition, String value, Run except) {
        String sql = "SELECT * FROM run WHERE %s AND id <> ? ORDER BY ended_at IS NULL DESC, started_at DESC LIMIT ?";
        return new RunStore(handle).list(sql.formatted(condition), value, except.id(), MAX_RUNS);
    }

    /**
     * Those of the runs whose job is live in another run: one of the same job and program, one with the same job id and name,
     * or one that was restored from it, on the same cluster or after its end.
     */
    public Set<UUID> withAnotherLiveRun(Collection<Run> runs) {
        if (runs.isEmpty()) {
            return Set.of();
        }
        Map<UUID, List<Run>> live = handle.createQuery("""
                SELECT own.id AS own_id, other.* FROM (SELECT * FROM run WHERE id = ANY(:ids) OFFSET 0) own, LATERAL (
                    SELECT * FROM (SELECT * FROM run WHERE job = own.job AND ended_at IS NULL OFFSET 0) same_job
                    WHERE own.id <> ALL(:nameless) OR (SELECT scope <> '' FROM job WHERE id = own.job)
                    UNION ALL
                    SELECT * FROM (SELECT * FROM run WHERE engine_job_id = own.engine_job_id OFFSET 0) same_id
                    WHERE name = own.name AND ended_at IS NULL AND own.id <> ALL(:nameless)) other
                WHERE other.id <> own.id
                """)
                .bind("ids", Sql.uuids(runs.stream().map(Run::id).toList()))
                .bind("nameless", Sql.uuids(nameless(runs)))
                .map((row, context) -> Map.entry(Sql.id(row, "own_id"), RunStore.read(row)))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
        Map<UUID, List<Run>> restored = new LineageStore(handle).restoredFrom(runs);
        return runs.stream()
                .filter(run -> live.getOrDefault(run.id(), List.of()).stream()
                                .anyMatch(other -> other.continuesTheJobOf(run) || !other.isAnotherProgramThan(run))
                        || restored.getOrDefault(run.id(), List.of()).stream()
                                .anyMatch(other -> other.state().isLive()
                                        && (other.cluster().equals(run.cluster()) || other.follows(run))))
                .map(Run::id)
                .collect(toSet());
    }

    /**
     * Those of the ended runs whose state no later run has taken up, and that someone may yet go back to: the run
     * failed, or only one run has followed it. A run with a default name is a job of its own.
     */
    public Set<UUID> notResumed(Collection<Run> ended) {
        return handle.createQuery("""
                SELECT id FROM run own WHERE id = ANY(:ids)
                    AND NOT EXISTS (
                        SELECT FROM run WHERE job = own.job AND started_at > own.started_at
                            AND (strpos(origin, own.engine_job_id) > 0
                                 OR (own.id <> ALL(:nameless) AND strpos(origin, engine_job_id) = 0)))
                    AND (state IN ('FAILED', 'LOST') OR id = ANY(:nameless) OR NOT EXISTS (
                        SELECT FROM run WHERE job = own.job AND started_at > own.started_at OFFSET 1))
                """)
                .bindArray("ids", UUID.class, ended.stream().map(Run::id).toList())
                .bindArray("nameless", UUID.class, nameless(ended))
                .mapTo(UUID.class)
                .set();
    }

    /** One for each run with that job id. */
    public List<Origin> originsOf(String jobId) {
        return handle.select("""
                SELECT origin, EXISTS (
                    SELECT FROM snapshot WHERE snapshot.run = own.id AND kind = 'CHECKPOINT'
                        AND checkpoint_id < CAST(substring(origin FROM '/chk-([0-9]{1,18})$') AS bigint)) AS checkpointed
                FROM run own WHERE engine_job_id = ?
                """, jobId)
                .map((row, context) -> new Origin(jobId, row.getString("origin"), row.getBoolean("checkpointed")))
                .list();
    }

    private static List<UUID> nameless(Collection<Run> runs) {
        return runs.stream()
                .filter(run -> DefaultNames.isJobName(run.name()))
                .map(Run::id)
                .toList();
    }
}
