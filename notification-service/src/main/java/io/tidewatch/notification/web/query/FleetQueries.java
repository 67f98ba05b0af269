package io.tidewatch.notification.web.query;

import static java.util.stream.Collectors.toMap;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.fleet.Diagnoses;
import io.tidewatch.notification.web.LabelFilter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the fleet page. Each job has a row for its newest run, and one for each other run that is live or has an open
 * alert. Rows with an alert come first, the newest alert on top. Ended jobs come last. Only the few jobs whose state does not say
 * it all are ranked for a request. The others are read in the order of the index job_by_rank.
 */
public record FleetQueries(Handle handle) {
    /** A state to filter by, besides the engines' own. */
    public static final String LIVE = "LIVE";

    private static final int MAX_SOURCES = 50;
    private static final String ENDED = "state IN ('FINISHED', 'CANCELED', 'FAILED', 'LOST')";

    private static final String RANK_OF_STATE =
            "CAST(CASE WHEN %1$s = 'RUNNING' THEN 3 WHEN %1$s IN ('FINISHED', 'CANCELED', 'FAILED', 'LOST') THEN 4 ELSE 2 END AS bigint)";

    /** An alert about a start has the run before it, for its restore point. It is the job's newest run that needs a person. */
    private static final String MARKS_THE_NEWEST_RUN = "(alert.job IS NOT NULL AND rule <> 'job-duplicated')";

    /**
     * A row's id is its job's, or its run's if that is not the newest. An alert's rank is its time, made negative. The many jobs
     * of a cluster's alert have the rank 1, so that they hide no job that has failed.
     */
    private static final String TABLES = """
        WITH alerted AS (
            SELECT run, min(CASE WHEN rule IN ('cluster-unreachable', 'jobmanager-failing') AND cardinality(runs) > 1 THEN 1
                                 ELSE -CAST(extract(epoch FROM started_at) * 1000 AS bigint) END) AS rank
            FROM alert, unnest(CASE WHEN %s THEN ARRAY(SELECT newest_run FROM job WHERE id = alert.job) ELSE runs END) AS run
            WHERE resolved_at IS NULL AND severity <> 'INFO' GROUP BY 1),
        unreachable AS (
            SELECT live.id AS run FROM cluster, LATERAL (SELECT id FROM run WHERE run.cluster = cluster.id AND ended_at IS NULL OFFSET 0) live
            WHERE unreachable_since IS NOT NULL),
        special AS MATERIALIZED (
            SELECT found.*, unreachable.run IS NOT NULL AS unreachable,
                coalesce(alerted.rank, CASE WHEN unreachable.run IS NULL THEN %s ELSE 2 END) AS rank
            FROM (SELECT run FROM alerted UNION SELECT run FROM unreachable
                  UNION SELECT unnest(other_live_runs) FROM job WHERE other_live_runs IS NOT NULL) wanted
            LEFT JOIN alerted USING (run) LEFT JOIN unreachable USING (run),
            LATERAL (SELECT CASE run.id WHEN job.newest_run THEN job.id ELSE run.id END AS id, run.job, job.name, job.scope, job.source,
                         job.labels, run.state, run.cluster
                     FROM run JOIN job ON job.id = run.job WHERE run.id = wanted.run OFFSET 0) found),
        plain AS (
            SELECT id, id AS job, name, scope, source, labels, newest_state AS state, newest_cluster AS cluster, %s AS rank
            FROM job WHERE newest_run IS NOT NULL AND id NOT IN (SELECT id FROM special))
        """.formatted(
                    MARKS_THE_NEWEST_RUN, RANK_OF_STATE.formatted("state"), RANK_OF_STATE.formatted("newest_state"));

    /** With :together, one job of an unreachable cluster stands for all that have no alert of their own. */
    private static final String RANKED = "SELECT * FROM (" + TABLES + """
        (SELECT id, rank, name, CASE WHEN together THEN on_its_cluster ELSE 1 END AS jobs FROM (
            SELECT *, count(*) FILTER (WHERE unreachable) OVER (PARTITION BY cluster) AS on_its_cluster,
                row_number() OVER (PARTITION BY cluster, together ORDER BY rank, id) AS place
            FROM (SELECT *, :together AND unreachable AND rank > 0 AS together FROM special WHERE {filters}) found) counted
         WHERE (place = 1 OR NOT together) {page})
        UNION ALL (SELECT id, rank, name, 1 FROM plain WHERE {filters} {page})) ranked
        """;

    /** The jobs are counted by their state, and the special ones are then moved to their rank. One of the next two completes it. */
    private static final String COUNTS = TABLES + """
            SELECT greatest(rank, 1) AS rank, count(*) FROM special WHERE {filters} GROUP BY 1
            UNION ALL SELECT %1$s, -count(*) FROM special WHERE id = job AND {filters} GROUP BY state
            UNION ALL SELECT %1$s,
            """.formatted(RANK_OF_STATE.formatted("state"));

    private static final String OF_ALL_JOBS = "CAST(sum(jobs) AS bigint) FROM job_count GROUP BY state";

    private static final String OF_SOME_JOBS = """
            count(*) FROM (SELECT id AS job, name, scope, source, labels, newest_state AS state, newest_cluster AS cluster FROM job) newest
            WHERE state IS NOT NULL AND {filters} GROUP BY state
            """;

    private static final String FOUND = "(" + Listing.contains("name || ' ' || scope || ' ' || cluster")
            + " OR job IN (SELECT job FROM run WHERE engine_job_id IN (?, lower(?))))";

    private static final String ROWS = "SELECT " + RunJson.COLUMNS + """
            , wanted.id AS row_id, job.name AS job_name, job.scope, cluster.unreachable_since, open.*
            FROM unnest(:ids) AS wanted (id) LEFT JOIN job own ON own.id = wanted.id
            JOIN run ON run.id = coalesce(own.newest_run, wanted.id) JOIN job ON job.id = run.job JOIN cluster ON cluster.id = run.cluster,
            LATERAL (SELECT coalesce(array_agg(DISTINCT rule), '{}') AS rules, max(started_at) AS alerted_at FROM alert
                WHERE resolved_at IS NULL AND severity <> 'INFO' AND (
                         (runs && ARRAY[run.id] AND NOT %1$s) OR (alert.job = run.job AND run.id = job.newest_run AND %1$s))) open
            """.formatted(MARKS_THE_NEWEST_RUN);

    public enum Group {
        ALERTING(1, "bad", "Alerting"),
        UNSETTLED(2, "warn", "Unsettled"),
        RUNNING(3, "good", "Running"),
        ENDED(4, "over", "Ended");

        private final int rank;
        public final String tone;
        public final String title;

        Group(int rank, String tone, String title) {
            this.rank = rank;
            this.tone = tone;
            this.title = title;
        }
    }

    public record Count(Group group, int jobs) {}

    /** {@code rules} are those of its run's open alerts, of which the newest fired at {@code alertedAt}. */
    public record Row(
            UUID id,
            RunQueries.JobJson job,
            List<String> rules,
            @Nullable Instant alertedAt,
            @Nullable Instant unreachableSince) {
        public RunJson run() {
            return job.run();
        }

        public boolean isAlerting() {
            return alertedAt != null;
        }

        public boolean isEarlierRun() {
            return !id.equals(job.id());
        }
    }

    public record Search(
            @Nullable String text,
            @Nullable String show,
            @Nullable String state,
            @Nullable String source,
            @Nullable String cluster,
            LabelFilter labels) {
        public boolean isEmpty() {
            return show == null && countsAllJobs();
        }

        boolean countsAllJobs() {
            return text == null
                    && state == null
                    && source == null
                    && cluster == null
                    && labels.typed().isEmpty();
        }

        /** Whoever looks for a job, or follows a count, wants each job in a row of its own. */
        boolean groupsClusters() {
            return text == null && show == null && cluster == null;
        }
    }

    /** {@code counts} are of the jobs that the search finds in any group. {@code clusters} are the rows that stand for a cluster, each with its number of jobs. */
    public record Found(Page<UUID> ids, List<Count> counts, Map<UUID, Integer> clusters) {}

    public record Ranked(UUID id, int jobs) {}

    public Found find(Search search, Paging paging) {
        Listing rows =
                filtered(search).with("together", search.groupsClusters()).byRank();
        if (search.show() != null) {
            Group group = Group.valueOf(search.show());
            rows.where(group == Group.ALERTING ? "rank <= ?" : "rank = ?", (long) group.rank);
        }
        Page<Ranked> page = rows.page(handle, paging, Ranked.class);
        Map<Integer, Integer> byRank = filtered(search)
                .query(handle, COUNTS + (search.countsAllJobs() ? OF_ALL_JOBS : OF_SOME_JOBS))
                .map((row, context) -> Map.entry(row.getInt("rank"), row.getInt("count")))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Integer::sum));
        return new Found(
                new Page<>(page.items().stream().map(Ranked::id).toList(), page.next()),
                Stream.of(Group.values())
                        .map(group -> new Count(group, byRank.getOrDefault(group.rank, 0)))
                        .toList(),
                page.items().stream().filter(row -> row.jobs() > 1).collect(toMap(Ranked::id, Ranked::jobs)));
    }

    private static Listing filtered(Search search) {
        Listing listing = new Listing(RANKED)
                .where(FOUND, search.text())
                .where("source = ?", search.source())
                .where("labels @> CAST(? AS jsonb)", search.labels().ofJob())
                .where("cluster = ?", search.cluster());
        return LIVE.equals(search.state()) ? listing.where("NOT " + ENDED) : listing.where("state = ?", search.state());
    }

    public List<Row> rows(List<UUID> ids, Instant now, Diagnoses diagnoses) {
        return handle.createQuery(ROWS)
                .bind("ids", Sql.uuids(ids))
                .map((row, context) -> new Row(
                        Sql.id(row, "row_id"),
                        RunQueries.JobJson.read(row, now, diagnoses),
                        List.of((String[]) row.getArray("rules").getArray()),
                        Sql.optionalTime(row, "alerted_at"),
                        Sql.optionalTime(row, "unreachable_since")))
                .list();
    }

    /** Empty where there are too many to choose from. */
    public List<String> sources() {
        String sql =
                "SELECT source FROM (SELECT DISTINCT source FROM cluster LIMIT ?) found ORDER BY source COLLATE names";
        List<String> all =
                handle.select(sql, MAX_SOURCES + 1).mapTo(String.class).list();
        return all.size() > MAX_SOURCES ? List.of() : all;
    }
}
