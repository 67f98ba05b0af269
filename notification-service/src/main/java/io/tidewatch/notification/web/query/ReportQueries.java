package io.tidewatch.notification.web.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Masking;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Vitals;
import io.tidewatch.messages.Report;
import io.tidewatch.notification.fleet.Diagnoses;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.notification.fleet.history.InterruptionStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.RestorePoints;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.report.ReportBuilder;
import io.tidewatch.notification.web.report.ReportRows;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Reads what a report is made from. */
@Singleton
public record ReportQueries(
        Database database, Supplier<Diagnoses> diagnoses, Supplier<Settings.Retention> retention, Clock clock) {
    private static final Duration USUAL = Duration.ofDays(7);
    private static final Duration LONGEST = Duration.ofDays(366);

    private static final String SELECTED =
            "(CAST(:labels AS jsonb) IS NULL OR EXISTS (SELECT FROM job WHERE id = run.job AND labels @> CAST(:labels AS jsonb)))";

    private static final String STARTED_AND_SELECTED = "our_start < :until AND " + SELECTED;

    /** The runs that did not fail. Those that have ended are read from the index run_by_end alone. */
    private static final String OTHER_RUNS =
            """
            SELECT id, job, cluster, %1$s, %2$s, ran, false, restarts, false, CAST(NULL AS bigint), NULL FROM run
            WHERE our_end >= :since AND state NOT IN ('FAILED', 'LOST') AND %3$s
            UNION ALL
            SELECT id, job, cluster, %1$s, NULL, ran, false, restarts, false, NULL, NULL FROM run
            WHERE our_end IS NULL AND %3$s
            """.formatted(millis("our_start"), millis("our_end"), STARTED_AND_SELECTED);

    /** A run that failed before the report's time can have left its job down in it. */
    private static final String FAILED_RUNS =
            """
            SELECT id, job, cluster, %s, %s, ran, state = 'FAILED', restarts, down,
              CASE WHEN down THEN (
                SELECT %s FROM run next
                WHERE next.job = own.job AND next.our_start > own.start AND next.ran
                ORDER BY next.our_start LIMIT 1) END,
              CASE WHEN state = 'FAILED' AND cause IS NOT NULL AND finish >= :since THEN
                (SELECT CAST(kind AS text) FROM failure WHERE run = own.id ORDER BY counted_until DESC LIMIT 1) END
            FROM (
              SELECT id, job, cluster, ran, state, restarts, cause, our_start AS start, our_end AS finish,
                CASE state
                  WHEN 'FAILED' THEN vitals ->> 'type' IS DISTINCT FROM 'batch'
                    AND (vitals ->> 'streaming' IS NOT NULL OR cluster NOT IN (SELECT id FROM cluster WHERE engine = 'spark'))
                  ELSE EXISTS (SELECT FROM alert WHERE runs && ARRAY[run.id] AND rule = 'job-lost') END AS down
              FROM run WHERE state IN ('FAILED', 'LOST') AND our_end > :downSince AND %s
              OFFSET 0) own
            """.formatted(millis("start"), millis("finish"), millis("next.our_start"), STARTED_AND_SELECTED);

    /** A storm only groups other alerts. */
    static final String REPORTED_ALERTS = "severity <> 'INFO' AND NOT is_storm";

    /** An alert counts for the team that it was for, also after its job has gone to another. */
    private static final String ALERTS = """
        SELECT rule, started_at, acknowledged_at, EXISTS (SELECT FROM audience WHERE alert = alert.id AND reached) AS paged,
            ARRAY(SELECT DISTINCT job FROM run WHERE id = ANY(runs) AND %s) AS jobs
        FROM alert WHERE started_at >= :since AND started_at < :until AND %s
            AND coalesce(labels @> CAST(:alertLabels AS jsonb), CAST(:alertLabels AS jsonb) IS NULL)
        """.formatted(SELECTED, REPORTED_ALERTS);

    private static final String DATA =
            "SELECT run.id, run.name, cluster.source, lost_at, safe_until, facts FROM run_data JOIN run ON run.id = run_data.run JOIN cluster ON cluster.id = run.cluster WHERE "
                    + SELECTED + " AND ";

    private static final String CLUSTERS = """
            SELECT id, shard, removed, CASE WHEN shard <> %d THEN watched_since END AS watched_since
            FROM cluster LEFT JOIN source ON source.name = cluster.source WHERE id = ANY(?)
            """.formatted(Stamp.ARCHIVES);

    private static final String LIVE_STREAMS = """
            SELECT run.id, job.name, job.source, vitals ->> 'checkpointing' AS checkpointing, snapshots FROM run JOIN job ON job.id = run.job
            WHERE ended_at IS NULL AND vitals ->> 'checkpointing' IS NOT NULL AND snapshots #>> '{savepoint,path}' IS NULL
              AND (snapshots #>> '{checkpoint,path}' IS NULL OR NOT vitals -> 'checkpointing' @> '{"retained": true, "inMemory": false}'
                OR vitals #>> '{checkpointing,intervalMs}' IS NULL)
              AND %s
            ORDER BY job.name COLLATE names
            """.formatted(SELECTED);

    private static final int ROWS_AT_ONCE = 5_000;
    private static final int TRACES_AT_ONCE = 500;

    private static String millis(String time) {
        return "CAST(date_part('epoch', " + time + ") * 1000 AS bigint)";
    }

    /** For a request. Each time is such as 2026-03-01T12:00:00Z, or an age such as 7d. */
    public Report report(@Nullable String since, @Nullable String until, LabelFilter labels) {
        Instant now = clock.instant();
        Instant end = Collections.min(List.of(now, requireNonNullElse(Params.time("until", until, now), now)));
        Instant start = requireNonNullElse(Params.time("since", since, now), end.minus(USUAL));
        if (start.toEpochMilli() >= end.toEpochMilli() || start.plus(LONGEST).isBefore(end)) {
            throw ProblemException.badRequest("since must be in the past, and at most a year before until.");
        }
        return database.transaction(
                handle -> report(handle, start, end, labels, retention.get(), diagnoses.get(), now));
    }

    /** Call it in a transaction, or PostgreSQL's driver reads all runs into memory. */
    public static Report report(
            Handle handle,
            Instant since,
            Instant until,
            LabelFilter labels,
            Settings.Retention kept,
            Diagnoses diagnoses,
            Instant now) {
        // Compiling these queries would take longer than running them.
        handle.execute("SET LOCAL jit = off");
        Function<String, Query> query = sql -> handle.createQuery(sql)
                .configure(SqlStatements.class, statements -> statements.setUnusedBindingAllowed(true))
                .addCustomizer(Listing.PLANNED_EACH_TIME)
                .bind("since", since)
                .bind("until", until)
                .bind("downSince", since.minus(ReportRows.LONGEST_DOWNTIME))
                .bind("labels", labels.ofJob())
                .bind("alertLabels", labels.ofAlert());
        Map<UUID, Integer> restarts = query.apply(
                        "SELECT run, count(*) FROM run_event WHERE kind = 'RESTART' AND at >= :since AND at < :until GROUP BY 1")
                .map((row, context) -> Map.entry(Sql.id(row, "run"), row.getInt("count")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
        ReportBuilder report = new ReportBuilder(
                since,
                until,
                now,
                now.minus(kept.alerts()),
                new InterruptionStore(handle).between(since, until, now),
                restarts);
        addRuns(handle, query.apply(OTHER_RUNS), report);
        addRuns(handle, query.apply(FAILED_RUNS), report);
        query.apply(ALERTS)
                .setFetchSize(ROWS_AT_ONCE)
                .mapTo(ReportRows.AlertRow.class)
                .forEach(report::add);
        List<Report.NotRestorable> notRestorable = query.apply(LIVE_STREAMS).map(ReportQueries::notRestorable).stream()
                .flatMap(Optional::stream)
                .toList();
        return report.build(
                jobs(handle, report.jobs()),
                categories(handle, List.copyOf(report.runsToDiagnose()), diagnoses),
                notRestorable,
                query.apply(DATA + "lost_at >= :since AND lost_at < :until ORDER BY lost_at")
                        .map((row, context) -> new Report.DataLoss(
                                Sql.id(row, "id"),
                                Masking.ofName(row.getString("name")),
                                row.getString("source"),
                                Sql.time(row, "lost_at"),
                                requireNonNull(Sql.json(row, "facts", RunData.class))
                                        .lostRecords()))
                        .list(),
                query.apply(DATA + "safe_until IS NOT NULL ORDER BY safe_until LIMIT 10")
                        .map((row, context) -> new Report.TimeToSpare(
                                Sql.id(row, "id"),
                                Masking.ofName(row.getString("name")),
                                row.getString("source"),
                                Sql.time(row, "safe_until")))
                        .list());
    }

    private static void addRuns(Handle handle, Query query, ReportBuilder report) {
        query.setFetchSize(ROWS_AT_ONCE).map(ReportQueries::run).useIterator(runs -> {
            List<ReportRows.RunRow> some = new ArrayList<>();
            while (runs.hasNext()) {
                some.add(runs.next());
                if (some.size() == ROWS_AT_ONCE || !runs.hasNext()) {
                    addRuns(handle, some, report);
                    some.clear();
                }
            }
        });
    }

    /** On YARN each run has a cluster of its own, so clusters are not kept either. */
    private static void addRuns(Handle handle, List<ReportRows.RunRow> runs, ReportBuilder report) {
        Map<String, ReportRows.ClusterRow> clusters = handle.select(
                        CLUSTERS,
                        Sql.texts(runs.stream().map(ReportRows.RunRow::cluster).collect(toSet())))
                .mapTo(ReportRows.ClusterRow.class)
                .collectToMap(ReportRows.ClusterRow::id, cluster -> cluster);
        // Retention may have deleted a cluster since its run was read.
        runs.forEach(
                run -> Optional.ofNullable(clusters.get(run.cluster())).ifPresent(cluster -> report.add(run, cluster)));
    }

    /** By position, since looking up a column's name would take most of the time. */
    private static ReportRows.RunRow run(ResultSet row, StatementContext unused) throws SQLException {
        return new ReportRows.RunRow(
                row.getObject(1, UUID.class),
                row.getObject(2, UUID.class),
                row.getString(3),
                row.getLong(4),
                row.getObject(5, Long.class),
                row.getBoolean(6),
                row.getBoolean(7),
                row.getInt(8),
                row.getBoolean(9),
                row.getObject(10, Long.class),
                row.getString(11));
    }

    private static List<ReportRows.JobRow> jobs(Handle handle, Set<UUID> ids) {
        return handle.select("SELECT * FROM job WHERE id = ANY(?) ORDER BY name COLLATE names, id", Sql.uuids(ids))
                .map((row, context) -> new ReportRows.JobRow(
                        Sql.id(row, "id"),
                        Sql.id(row, "newest_run"),
                        Masking.ofName(row.getString("name")),
                        row.getString("source"),
                        Masking.ofName(row.getString("scope")),
                        Sql.labels(row, "labels")))
                .list();
    }

    private static Map<UUID, Diagnosis.Category> categories(Handle handle, List<UUID> runs, Diagnoses diagnoses) {
        Map<UUID, Diagnosis.Category> categories = new HashMap<>();
        for (int from = 0; from < runs.size(); from += TRACES_AT_ONCE) {
            for (Run run :
                    new RunStore(handle).byId(runs.subList(from, Math.min(runs.size(), from + TRACES_AT_ONCE)))) {
                diagnoses.of(run).ifPresent(found -> categories.put(run.id(), found.category()));
            }
        }
        return categories;
    }

    private static Optional<Report.NotRestorable> notRestorable(ResultSet row, StatementContext unused)
            throws SQLException {
        Snapshots snapshots = requireNonNullElse(Sql.json(row, "snapshots", Snapshots.class), Snapshots.NONE);
        String reason = RestorePoints.whyNoCheckpointStays(
                        requireNonNull(Sql.json(row, "checkpointing", Vitals.Checkpointing.class)),
                        snapshots.checkpoint())
                .map(state -> "Its checkpoints are " + state + ".")
                .orElse(snapshots.restored() == null ? "It has not completed a checkpoint." : null);
        return reason == null
                ? Optional.empty()
                : Optional.of(new Report.NotRestorable(
                        Sql.id(row, "id"), Masking.ofName(row.getString("name")), row.getString("source"), reason));
    }
}
