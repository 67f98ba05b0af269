package io.tidewatch.notification.web.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cause;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Flow;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.JobType;
import io.tidewatch.events.KafkaData;
import io.tidewatch.events.Loss;
import io.tidewatch.events.RunChange;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.fleet.Diagnoses;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.notification.fleet.runs.DeployStore;
import io.tidewatch.notification.fleet.runs.EndedBy;
import io.tidewatch.notification.fleet.runs.LineageStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunChanges;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A run in the API.
 *
 * @param durationMs up to now, for a live run
 * @param cause the root cause of its latest failure, even one that it recovered from
 * @param survivedCause it has ended, but not of that failure
 * @param diagnosis what that failure means
 * @param firstDiagnosis of the failure that began its incident, if the latest only followed from it
 * @param stall why a live run makes no progress, though it has not failed
 * @param trace that failure's stack trace, when a single run is asked for
 * @param restoredFrom the path that it was last restored from
 * @param origin the first path that it was seen restored from
 * @param type null while the engine has not said
 * @param flow the latest reading, for a live run
 * @param labels those of its job
 * @param endedBy who said that it has ended
 * @param lineage when a single run is asked for
 * @param restore when a single run is asked for
 */
@RecordBuilder
public record RunJson(
        UUID id,
        String engine,
        String source,
        String cluster,
        String jobId,
        String name,
        JobState state,
        boolean reachable,
        int progress,
        int restarts,
        Instant startedAt,
        @Nullable Instant endedAt,
        long durationMs,
        @Nullable String cause,
        boolean survivedCause,
        @Nullable Diagnosis diagnosis,
        @Nullable Diagnosis firstDiagnosis,
        @Nullable Stall stall,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String trace,
        @Nullable Snapshot lastSnapshot,
        @Nullable Snapshot lastCheckpoint,
        @Nullable Snapshot lastSavepoint,
        @Nullable String restoredFrom,
        @Nullable Application application,
        @Nullable Streaming streaming,
        @Nullable String origin,
        @Nullable JobType type,
        FlowQueries.@Nullable FlowJson flow,
        Map<String, String> labels,
        @Nullable EndedBy endedBy,
        @JsonUnwrapped @Nullable Lineage lineage,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Restore restore)
        implements RunJsonBuilder.With {
    /** {@code frames} are where the subtask's thread stood, if a thread dump was taken. */
    public record Stall(@Nullable Instant since, Diagnosis diagnosis, List<String> frames) {
        static Stall of(Cause stall, Diagnoses diagnoses) {
            return new Stall(
                    stall.at(),
                    diagnoses.of(stall),
                    stall.trace()
                            .lines()
                            .filter(line -> line.startsWith("\t"))
                            .map(String::strip)
                            .toList());
        }
    }

    /**
     * What it lost at its restore.
     *
     * @param checked false while that is still being found out
     * @param droppedState null if the snapshots have not been compared
     */
    public record Restore(
            boolean checked,
            @Nullable KafkaData loss,
            @Nullable List<DataChecked.Operator> droppedState) {
        static Restore of(RunData facts) {
            boolean compared = facts.restore() != null && facts.restore().compared();
            return new Restore(
                    compared || (facts.restore() == null && facts.answeredAt() != null),
                    facts.lostAtItsRestore().orElse(null),
                    compared ? facts.droppedState() : null);
        }
    }

    /** {@code changes} say how it differs from its predecessor. {@code acceptedLosses} are those of the deploy that brought it. */
    public record Lineage(
            @Nullable UUID predecessor, @Nullable UUID successor, List<RunChange> changes, Set<Loss> acceptedLosses) {
        static Lineage of(Run run, LineageStore store, DeployStore deploys) {
            Optional<Run> before = store.predecessorOf(run);
            return new Lineage(
                    before.map(Run::id).orElse(null),
                    store.successorOf(run).map(Run::id).orElse(null),
                    before.map(earlier -> RunChanges.between(earlier, run))
                            .orElse(RunChanges.NONE)
                            .all(),
                    deploys.accepted(run));
        }
    }

    static final String COLUMNS = """
            run.*, job.labels, cluster.engine, cluster.source, cluster.application,
            cluster.unreachable_since IS NULL AND cluster.ending IS NULL AND NOT cluster.removed AS reachable,
            (SELECT backlog FROM (SELECT at, backlog FROM flow WHERE cluster.engine = 'spark' AND flow.run = run.id ORDER BY at DESC LIMIT 3) recent
             WHERE backlog IS NOT NULL ORDER BY at DESC LIMIT 1) AS broker_backlog
            """;

    static RunJson read(ResultSet row, Instant now, boolean withTrace, Diagnoses diagnoses) throws SQLException {
        Run run = RunStore.read(row);
        JobReport report = run.report();
        Snapshots snapshots = run.snapshots();
        Flow flow = report.vitals().flow();
        if (flow != null && flow.backlog() == null) {
            flow = flow.withBacklog(row.getObject("broker_backlog", Long.class));
        }
        return new RunJson(
                run.id(),
                row.getString("engine"),
                row.getString("source"),
                run.cluster(),
                report.jobId(),
                run.name(),
                run.state(),
                row.getBoolean("reachable"),
                report.progress(),
                report.restarts(),
                run.startedAt(),
                report.endedAt(),
                run.durationMs(now),
                run.rootCause(),
                run.survivedItsCause(),
                diagnoses.of(run).orElse(null),
                run.failure()
                        .map(Cause::first)
                        .flatMap(unused -> run.firstFailure())
                        .map(diagnoses::of)
                        .orElse(null),
                run.stall().map(stall -> Stall.of(stall, diagnoses)).orElse(null),
                withTrace && report.cause() != null ? report.cause().trace() : null,
                snapshots.newestFirst().stream().findFirst().orElse(null),
                snapshots.checkpoint(),
                snapshots.savepoint(),
                snapshots.restored() == null ? null : snapshots.restored().path(),
                Sql.json(row, "application", Application.class),
                report.vitals().streaming(),
                run.origin(),
                run.isSparkStream() ? JobType.STREAMING : report.vitals().type(),
                flow == null || !run.state().isLive() ? null : FlowQueries.FlowJson.of(flow),
                Sql.labels(row, "labels"),
                run.endedBy(),
                null,
                null);
    }
}
