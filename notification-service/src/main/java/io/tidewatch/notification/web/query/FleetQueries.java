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
 * alert. Rows with an alert come first, the newest alert on top. Ended jobs come last.
 */
public record FleetQueries(Handle handle) {
    /** A state to filter by, besides the engines' own. */
    public static final String LIVE = "LIVE";

    private static final int MAX_SOURCES = 50;
    private static final String ENDED = "state IN ('FINISHED', 'CANCELED', 'FAILED', 'LOST')";

    /** A row's id is its job's, or its run's if that is not the newest. An alert's rank is its time, made negative. */
    private static final String RANKED = """
            SELECT id, rank, name FROM (
                WITH alerted AS (
                    SELECT run, max(started_at) AS at FROM alert, unnest(runs) AS run
                    WHERE resolved_at IS NULL AND severity <> 'INFO' GROUP BY 1),
                listed AS (
                    SELECT id, id AS job, name, scope, source, newest_run AS run, newest_state AS state, newest_cluster AS cluster
                    FROM job WHERE newest_run IS NOT NULL
                    UNION ALL
                    SELECT other.* FROM (
                        SELECT run AS id FROM alerted UNION SELECT unnest(other_live_runs) FROM job WHERE other_live_runs IS NOT NULL) wanted,
                    LATERAL (SELECT run.id, run.job, job.name, job.scope, job.source, run.id, run.state, run.cluster
                        FROM run JOIN job ON job.id = run.job WHERE run.id = wanted.id AND run.id <> job.newest_run OFFSET 0) other)
                SELECT listed.*, CASE
                    WHEN alerted.at IS NOT NULL THEN -CAST(extract(epoch FROM alerted.at) * 1000 AS bigint)
                    WHEN state = 'RUNNING' AND cluster NOT IN (SELECT id FROM cluster WHERE unreachable_since IS NOT NULL) THEN 3
                    WHEN %s THEN 4 ELSE 2 END AS rank
                FROM listed LEFT JOIN alerted USING (run)) ranked
            """.formatted(ENDED);

    private static final String GROUP = "greatest(rank, 1)";
    private static final String COUNTED = "SELECT *, ARRAY(SELECT ARRAY[" + GROUP + ", count(*)] FROM found GROUP BY "
            + GROUP + ") AS counts FROM found";
    private static final String FOUND = "(" + Listing.contains("name || ' ' || scope || ' ' || cluster")
            + " OR job IN (SELECT job FROM run WHERE engine_job_id = ?))";

    private static final String ROWS = "SELECT " + RunJson.COLUMNS + """
            , wanted.id AS row_id, job.name AS job_name, job.scope, cluster.unreachable_since, open.*
            FROM unnest(:ids) AS wanted (id) LEFT JOIN job own ON own.id = wanted.id
            JOIN run ON run.id = coalesce(own.newest_run, wanted.id) JOIN job ON job.id = run.job JOIN cluster ON cluster.id = run.cluster,
            LATERAL (SELECT coalesce(array_agg(DISTINCT rule), '{}') AS rules, max(started_at) AS alerted_at FROM alert
                WHERE runs && ARRAY[run.id] AND resolved_at IS NULL AND severity <> 'INFO') open
            """;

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
            return text == null
                    && show == null
                    && state == null
                    && source == null
                    && cluster == null
                    && labels.typed().isEmpty();
        }
    }

    /** {@code counts} are of the rows that the search finds in any group. */
    public record Found(Page<UUID> ids, List<Count> counts) {}

    private record Counted(UUID id, Map<Long, Long> countByRank) {}

    /** Ranking all jobs takes most of the page's time, so one query does it for both the rows and the counts. */
    public Found find(Search search, Paging paging) {
        Page<Counted> page = page(
                counted(search).where(GROUP + " = ?", search.show() == null ? null : Group.valueOf(search.show()).rank),
                paging);
        // Each row carries the counts. An empty page has to borrow a row from another group or page.
        List<Counted> rows =
                page.items().isEmpty() ? page(counted(search), Paging.first(1)).items() : page.items();
        Map<Long, Long> byRank = rows.isEmpty() ? Map.of() : rows.get(0).countByRank();
        return new Found(
                new Page<>(page.items().stream().map(Counted::id).toList(), page.next()),
                Stream.of(Group.values())
                        .map(group -> new Count(
                                group,
                                byRank.getOrDefault((long) group.rank, 0L).intValue()))
                        .toList());
    }

    private Page<Counted> page(Listing listing, Paging paging) {
        return listing.byRank().page(handle, paging, (row, context) -> {
            Long[][] counts = (Long[][]) row.getArray("counts").getArray();
            return new Counted(Sql.id(row, "id"), Stream.of(counts).collect(toMap(pair -> pair[0], pair -> pair[1])));
        });
    }

    private static Listing counted(Search search) {
        return filtered(search).asFoundIn(COUNTED);
    }

    private static Listing filtered(Search search) {
        Listing listing = new Listing(RANKED)
                .where(FOUND, search.text())
                .where("source = ?", search.source())
                .where(
                        "job IN (SELECT id FROM job WHERE labels @> CAST(? AS jsonb))",
                        search.labels().ofJob())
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
