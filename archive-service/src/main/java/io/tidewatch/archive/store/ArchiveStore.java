package io.tidewatch.archive.store;

import io.tidewatch.archive.format.ArchiveSummary;
import io.tidewatch.database.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The archive table. Where several archives have one id, the one that ended last is shown. */
public record ArchiveStore(Handle handle) {
    private static final String IS_SHOWN = """
            NOT EXISTS (SELECT FROM archive later
                WHERE later.key = archive.key AND later.kind = archive.kind
                    AND (later.ended_at, later.id) > (archive.ended_at, archive.id))
            """;

    public record StoredArchive(UUID id, String directory, String path, ArchiveSummary summary) {}

    /** Each part is optional. The times are in milliseconds, and select what was running between them. */
    public record Filter(@Nullable String name, @Nullable String state, long from, long to) {}

    /** A row of the overview, with its place in the order. */
    public record Row(long endedAt, UUID id, String json) {
        public static final Row BEFORE_ALL = new Row(Long.MAX_VALUE, new UUID(-1, -1), "");
    }

    public void save(List<StoredArchive> copies) {
        Sql.batch(handle, """
                INSERT INTO archive VALUES (:id, :directory, :path, :summary.kind, :summary.key, :summary.name, :summary.state,
                    :summary.startedAt, :summary.endedAt, :summary.overview)
                ON CONFLICT (directory, path) DO UPDATE SET
                    id = excluded.id, kind = excluded.kind, key = excluded.key, name = excluded.name,
                    state = excluded.state, started_at = excluded.started_at, ended_at = excluded.ended_at,
                    overview = excluded.overview
                """, copies);
    }

    /** The last few archives with this id, newest first. */
    public List<UUID> find(ArchiveSummary.Kind kind, String key) {
        return handle.select(
                        "SELECT id FROM archive WHERE key = ? AND kind = ? ORDER BY ended_at DESC, id DESC LIMIT 10",
                        key,
                        kind.name())
                .mapTo(UUID.class)
                .list();
    }

    /** The archive that ended nearest to this time, in milliseconds. Empty if that is another job's. */
    public Optional<UUID> findRun(String jobId, long endedAt) {
        return handle.createQuery("""
            SELECT id FROM archive own WHERE key = :jobId AND kind = 'JOBS' AND NOT EXISTS (
                SELECT FROM archive WHERE kind = 'JOBS'
                    AND ended_at > :end - abs(own.ended_at - :end) AND ended_at < :end + abs(own.ended_at - :end))
            ORDER BY id LIMIT 1
            """)
                .bind("jobId", jobId)
                .bind("end", endedAt)
                .mapTo(UUID.class)
                .findOne();
    }

    /** Newest first. {@code loneJobs} adds the jobs that have no application, which are those in the flat layout. */
    public List<Row> overview(ArchiveSummary.Kind kind, boolean loneJobs, Filter filter, Row after, int limit) {
        return handle.createQuery("""
                        SELECT ended_at, id, overview AS json FROM archive
                        WHERE %s AND (ended_at, id) < (:endedAt, :id) AND ended_at >= :from AND started_at <= :to
                            AND state = coalesce(upper(:state), state) AND strpos(lower(name), lower(coalesce(:name, ''))) > 0
                            AND
                        """.formatted(loneJobs ? "(kind = :kind OR strpos(path, '/') = 0)" : "kind = :kind")
                        + IS_SHOWN + "ORDER BY ended_at DESC, id DESC LIMIT :limit")
                .bindMethods(filter)
                .bindMethods(after)
                .bind("kind", kind.name())
                .bind("limit", limit)
                .mapTo(Row.class)
                .list();
    }

    public int drop(String directory, Collection<String> paths) {
        return handle.createUpdate("DELETE FROM archive WHERE directory = :directory AND path = ANY(:paths)")
                .bind("directory", directory)
                .bindArray("paths", String.class, paths)
                .execute();
    }

    /** Keeps this many jobs, and as many applications. Without {@code nested}, it leaves the nested layout alone. */
    public int keepNewest(int count, boolean nested) {
        return handle.execute("""
                DELETE FROM archive WHERE id IN (
                    SELECT id FROM (
                        SELECT id, row_number() OVER (PARTITION BY kind ORDER BY ended_at DESC, id DESC) AS place
                        FROM archive WHERE ? OR strpos(path, '/') = 0) ranked
                    WHERE place > ?)
                """, nested, count);
    }

    /** An application's jobs go with it. So does a job that is read after its application was dropped. */
    public int keepNewestApplications(int count) {
        return handle.execute("""
                DELETE FROM archive WHERE (directory, substring(path FROM '^[^/]+/applications/[^/]+/')) IN (
                    SELECT directory, substring(path FROM '^[^/]+/applications/[^/]+/') FROM (
                        SELECT directory, path, row_number() OVER (ORDER BY ended_at DESC, id DESC) AS place
                        FROM archive WHERE kind = 'APPLICATIONS') ranked
                    WHERE place > ?
                    UNION
                    SELECT directory, substring(path FROM '^[^/]+/applications/[^/]+/') FROM file
                    WHERE path LIKE '%/application-summary' AND due_at IS NULL AND refusal IS NULL
                        AND NOT EXISTS (SELECT FROM archive kept WHERE (kept.directory, kept.path) = (file.directory, file.path)))
                """, count);
    }

    /** By the time of its file, as in Flink, or by its end if the file is gone. */
    public int dropOlderThan(Instant time) {
        return handle.execute("""
                DELETE FROM archive WHERE id IN (
                    SELECT id FROM archive LEFT JOIN file USING (directory, path)
                    WHERE coalesce(extract(epoch FROM modified_at) * 1000, greatest(started_at, ended_at)) < ?)
                """, time.toEpochMilli());
    }
}
