package io.tidewatch.notification.fleet.clusters;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Setup;
import io.tidewatch.notification.fleet.runs.Run;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/** The cluster and source tables. */
public record ClusterStore(Handle handle) {
    private static final String SAVE = """
            INSERT INTO cluster (id, source, engine, address, shard, confirmed_by, confirmed_at, answered_at,
                unreachable_since, unreachable_cause, checkpoint_root, removed, application, setup, containers, ending, shelf, deployment, reachability)
            VALUES (:id, :cluster.source, :cluster.engine, :cluster.address, :shard, :confirmation?.by, :confirmation?.at, :answeredAt,
                :unreachable?.since, :unreachable?.cause, :checkpointRoot, :removed, :cluster.application, :setup, :containers, :ending,
                :jars, :cluster.deployment, :reachability)
            ON CONFLICT (id) DO UPDATE SET
                source = excluded.source, engine = excluded.engine, address = excluded.address, shard = excluded.shard,
                confirmed_by = excluded.confirmed_by, confirmed_at = excluded.confirmed_at,
                answered_at = excluded.answered_at, unreachable_since = excluded.unreachable_since,
                unreachable_cause = excluded.unreachable_cause, checkpoint_root = excluded.checkpoint_root,
                removed = excluded.removed, application = excluded.application, setup = excluded.setup,
                containers = excluded.containers, ending = excluded.ending, shelf = excluded.shelf,
                deployment = excluded.deployment,
                reachability = excluded.reachability
            """;

    public Map<String, ClusterState> byId(Collection<String> ids) {
        return select(ids, "");
    }

    /** By id, the clusters that these runs are on. */
    public Map<String, ClusterState> of(Collection<Run> runs) {
        return byId(runs.stream().map(Run::cluster).collect(toSet()));
    }

    public ClusterState of(Run run) {
        return requireNonNull(of(List.of(run)).get(run.cluster()));
    }

    /** Until the transaction ends. */
    public Map<String, ClusterState> lock(Collection<String> ids) {
        return select(ids, " ORDER BY id FOR NO KEY UPDATE");
    }

    private Map<String, ClusterState> select(Collection<String> ids, String locking) {
        return ids.isEmpty()
                ? Map.of()
                : handle.select("SELECT * FROM cluster WHERE id = ANY(?)" + locking, Sql.texts(ids))
                        .map(ClusterStore::read)
                        .collectToMap(ClusterState::id, cluster -> cluster);
    }

    /** The ids of a shard's clusters that are watched, have a run that needs an alert, or are among {@code also}. */
    public List<String> ofShard(int shard, Collection<String> also) {
        return handle.select("""
                SELECT id FROM cluster WHERE shard = ? AND NOT removed
                    AND (ending IS NULL OR id IN (SELECT unnest(?) UNION SELECT cluster FROM run WHERE owes_alert))
                """, shard, Sql.texts(also)).mapTo(String.class).list();
    }

    public void save(Collection<ClusterState> clusters) {
        Sql.batch(handle, SAVE, clusters);
    }

    /** Another YARN application of its source that has not ended, and has the same user and name. */
    public Optional<String> namesakeOf(Cluster cluster) {
        Application application = cluster.application();
        String sql = """
                SELECT id FROM cluster WHERE ending IS NULL AND NOT removed AND source = ? AND id <> ?
                    AND application ->> 'user' = ? AND application ->> 'name' = ? LIMIT 1
                """;
        return application == null
                ? Optional.empty()
                : handle.select(sql, cluster.source(), cluster.id(), application.user(), application.name())
                        .mapTo(String.class)
                        .findOne();
    }

    public Map<String, Instant> watchedSince(Collection<String> sources) {
        return handle.select("SELECT * FROM source WHERE name = ANY(?)", Sql.texts(sources))
                .map((row, context) -> Map.entry(row.getString("name"), Sql.time(row, "watched_since")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    public void addSources(Map<String, Instant> watchedSince) {
        watchedSince.forEach((name, since) ->
                handle.execute("INSERT INTO source VALUES (?, ?) ON CONFLICT DO NOTHING", name, since));
    }

    public static Cluster cluster(ResultSet row) throws SQLException {
        return new Cluster(
                row.getString("id"),
                row.getString("source"),
                row.getString("engine"),
                row.getString("address"),
                Sql.json(row, "application", Application.class),
                Sql.json(row, "deployment", Deployment.class));
    }

    private static ClusterState read(ResultSet row, StatementContext unused) throws SQLException {
        Instant confirmedBy = Sql.optionalTime(row, "confirmed_by");
        Instant since = Sql.optionalTime(row, "unreachable_since");
        return new ClusterState(
                cluster(row),
                row.getInt("shard"),
                confirmedBy == null ? null : new ClusterState.Confirmation(confirmedBy, Sql.time(row, "confirmed_at")),
                Sql.optionalTime(row, "answered_at"),
                since == null ? null : new ClusterState.Unreachable(since, row.getString("unreachable_cause")),
                requireNonNull(Sql.json(row, "reachability", Reachability.class)),
                row.getString("checkpoint_root"),
                Sql.json(row, "setup", Setup.class),
                Sql.json(row, "shelf", UploadedJars.class),
                Sql.json(row, "containers", Containers.class),
                Sql.json(row, "ending", Ending.class),
                row.getBoolean("removed"));
    }
}
