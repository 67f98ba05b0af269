package io.tidewatch.notification.checks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.database.Sql;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.clusters.ClusterStore;
import io.tidewatch.notification.restore.RestorePoints;
import io.tidewatch.notification.runs.RunStore;
import io.tidewatch.notification.tracking.ClusterState;
import io.tidewatch.notification.tracking.Run;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/** The restore_check table, and what a request needs from the others. */
public record CheckStore(Handle handle) {
    /** A checkpoint's file is closed a moment before its job ends, and storage has a clock of its own. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(60);

    /** An answer stays a while after a later one, for an asker that is still waiting for it. */
    public void add(List<CheckAnswered> answers) {
        Sql.batch(
                handle,
                """
                WITH outdated AS (DELETE FROM restore_check WHERE run = :run AND requested_at < CAST(:at AS timestamptz) - interval '5 min')
                INSERT INTO restore_check SELECT :id, id, :state, :at, :answer FROM run WHERE id = :run
                ON CONFLICT DO NOTHING
                """,
                answers,
                (row, answer) -> row.bind("id", answer.requestId())
                        .bind("run", answer.runId())
                        .bind("state", answer.runState().name())
                        .bind("at", answer.requestedAt())
                        .bind("answer", Json.write(answer)));
    }

    List<CheckAnswered> answersTo(Collection<UUID> requests) {
        return handle.createQuery("SELECT answer FROM restore_check WHERE id = ANY(:ids)")
                .bindArray("ids", UUID.class, requests)
                .map(CheckStore::read)
                .list();
    }

    /** By run id. One from while a run was live says nothing of what its end left. */
    public Map<UUID, CheckAnswered> latest(Collection<Run> runs) {
        if (runs.isEmpty()) {
            return Map.of();
        }
        return handle.createQuery("""
                        SELECT DISTINCT ON (run) answer FROM restore_check JOIN unnest(:ids, :states) AS wanted (run, state) USING (run)
                        WHERE state IS NULL OR run_state = state ORDER BY run, requested_at DESC
                        """)
                .bindArray("ids", UUID.class, runs.stream().map(Run::id).toList())
                .bindArray(
                        "states",
                        String.class,
                        runs.stream()
                                .map(run -> run.state().isLive()
                                        ? null
                                        : run.state().name())
                                .toList())
                .map(CheckStore::read)
                .collectToMap(CheckAnswered::runId, answer -> answer);
    }

    /** By run id, each by its latest check. */
    public Map<UUID, RestorePoint> restorePoints(Collection<Run> runs) {
        Map<UUID, CheckAnswered> latest = latest(runs);
        return runs.stream()
                .collect(toMap(Run::id, run -> restorePoint(run, Optional.ofNullable(latest.get(run.id())))));
    }

    public RestorePoint restorePoint(Run run) {
        return requireNonNull(restorePoints(List.of(run)).get(run.id()));
    }

    RestorePoint restorePoint(Run run, Optional<CheckAnswered> answer) {
        return RestorePoints.of(run, standIn(run), answer);
    }

    CheckRequested request(Run run, boolean survey, Instant now, Duration within) {
        ClusterState cluster = cluster(run);
        return new CheckRequested(
                UUID.randomUUID(),
                cluster.cluster().source(),
                traces(run, cluster),
                standIn(run).map(earlier -> traces(earlier, cluster(earlier))).orElse(null),
                survey,
                now,
                now.plus(within));
    }

    private Optional<Run> standIn(Run run) {
        return RestorePoints.mayUseEarlierRun(run)
                ? new RunStore(handle).lastWithASnapshotBefore(run).filter(run::follows)
                : Optional.empty();
    }

    private ClusterState cluster(Run run) {
        return new ClusterStore(handle).byId(List.of(run.cluster())).get(0);
    }

    private CheckRequested.Traces traces(Run run, ClusterState cluster) {
        Instant end = run.report().endedAt();
        Instant until = end == null
                ? null
                : new RunStore(handle)
                        .nextStartUnderItsId(run)
                        .filter(next -> next.isBefore(end.plus(CLOCK_SLACK)))
                        .orElse(end.plus(CLOCK_SLACK));
        return new CheckRequested.Traces(
                run.id(),
                run.report().jobId(),
                run.state(),
                end,
                run.startedAt(),
                until,
                run.snapshots(),
                cluster.checkpointRoot());
    }

    private static CheckAnswered read(ResultSet row, StatementContext unused) throws SQLException {
        return Json.read(row.getString("answer"), CheckAnswered.class);
    }
}
