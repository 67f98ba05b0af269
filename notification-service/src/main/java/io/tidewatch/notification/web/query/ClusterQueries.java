package io.tidewatch.notification.web.query;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.database.Database;
import io.tidewatch.events.Application;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Uploads;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.service.Topics;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ColumnName;
import org.jspecify.annotations.Nullable;

/** The clusters that are being watched. */
@Singleton
public record ClusterQueries(Database database, Topics topics) {
    private static final String CLUSTERS = """
            SELECT *, unreachable_since IS NULL AS reachable, unreachable_cause AS cause, CAST(containers ->> 'count' AS integer) AS count,
                setup ->> 'plugin' AS plugin, shelf -> 'uploads' AS uploads, ARRAY(SELECT jsonb_array_elements_text(shelf -> 'lost')) AS lost_jars,
                (SELECT count(*) %s) AS live_runs
            FROM cluster
            """;

    /** {@code uploads} is null while they are not known. {@code lostJars} are names. {@code plugin} is null without one. */
    public record ClusterJson(
            String id,
            String source,
            String engine,
            String address,
            boolean reachable,
            @Nullable Instant unreachableSince,
            @Nullable String cause,
            int liveRuns,
            @Nullable Application application,
            @ColumnName("count") @Nullable Integer containers,
            @Nullable Uploads uploads,
            @Nullable Deployment deployment,
            List<String> lostJars,
            @Nullable String plugin) {}

    enum State {
        @JsonProperty("reachable")
        REACHABLE,
        @JsonProperty("unreachable")
        UNREACHABLE
    }

    /** The sources and archive directories that cannot be listed, by name. */
    public List<Heartbeat.BlindSpot> blindSpots() {
        Map<String, Heartbeat.BlindSpot> bySubject = new TreeMap<>();
        database.read(handle -> new HeartbeatStore(handle).all(topics)).stream()
                .flatMap(received -> received.heartbeat().blindSpots().stream())
                .forEach(spot -> bySubject.put(spot.subject(), spot));
        return List.copyOf(bySubject.values());
    }

    /** The names of the archive directories that have never had a file. */
    public List<String> emptyDirectories() {
        return database.read(handle -> new HeartbeatStore(handle).all(topics)).stream()
                .flatMap(received -> received.heartbeat().emptyDirectories().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** {@code text} is part of an id, a source or an application's name. With labels, only their jobs count. */
    public record Search(
            @Nullable String text,
            @Nullable String state,
            @Nullable String plugin,
            LabelFilter labels,
            boolean withLiveJobs) {}

    /** Of those that have live runs. */
    public static int countUnreachable(Handle handle, LabelFilter labels) {
        return listing(new Search(null, "unreachable", null, labels, true)).count(handle);
    }

    public Page<ClusterJson> clusters(Search search, Paging paging) {
        return database.read(
                handle -> listing(search).byName("id COLLATE names", "id").page(handle, paging, ClusterJson.class));
    }

    private static Listing listing(Search search) {
        String labels = search.labels().ofJob();
        String labelled = "labels @> CAST(:labels AS jsonb)";
        String liveRuns = "FROM run WHERE run.cluster = cluster.id AND ended_at IS NULL"
                + (labels == null ? "" : " AND EXISTS (SELECT FROM job WHERE id = run.job AND " + labelled + ")");
        String hasLiveRuns = "EXISTS (SELECT " + liveRuns + " OFFSET 0)";
        String hasJobs = labels == null
                ? "true"
                : "(id IN (SELECT newest_cluster FROM job WHERE " + labelled + ") OR " + hasLiveRuns + ")";
        return new Listing(CLUSTERS.formatted(liveRuns))
                .with("labels", labels)
                .where(
                        Listing.contains("concat_ws(' ', id, source, application ->> 'name')"),
                        Params.search(search.text()))
                .where(
                        "(unreachable_since IS NULL) = (? = 'REACHABLE')",
                        Params.choice("state", search.state(), State.class))
                .where("setup ->> 'plugin' = lower(?)", Params.choice("plugin", search.plugin(), Setup.Plugin.class))
                .where("ending IS NULL AND NOT removed AND shard <> " + Stamp.ARCHIVES)
                .where(search.withLiveJobs() ? hasLiveRuns : hasJobs);
    }
}
