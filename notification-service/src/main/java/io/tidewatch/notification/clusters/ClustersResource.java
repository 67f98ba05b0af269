package io.tidewatch.notification.clusters;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.database.Database;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Uploads;
import io.tidewatch.notification.api.Cursor;
import io.tidewatch.notification.api.Listing;
import io.tidewatch.notification.api.Page;
import io.tidewatch.notification.api.Paging;
import io.tidewatch.notification.api.Params;
import io.tidewatch.notification.tracking.ClusterState;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/clusters")
public final class ClustersResource {
    private static final String CLUSTERS = """
            SELECT *, (SELECT count(*) FROM run WHERE run.cluster = cluster.id AND ended_at IS NULL) AS live_runs
            FROM cluster
            """;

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
            @Nullable Integer containers,
            @Nullable Uploads uploads,
            @Nullable Deployment deployment) {}

    enum State {
        @JsonProperty("reachable")
        REACHABLE,
        @JsonProperty("unreachable")
        UNREACHABLE
    }

    private final Database database;

    ClustersResource(Database database) {
        this.database = database;
    }

    @GET
    @Operation(
            summary =
                    "The clusters that are being watched, by id. q is part of an id, a source or an application's name")
    public Page<ClusterJson> clusters(
            @QueryParam("q") @Nullable String text,
            @QueryParam("state") @Nullable String state,
            @BeanParam Paging paging) {
        Listing listing = new Listing(CLUSTERS)
                .where(
                        "strpos(lower(concat_ws(' ', id, source, application ->> 'name')), lower(:text)) > 0",
                        "text",
                        Params.name(text))
                .where(
                        "(unreachable_since IS NULL) = (:state = 'REACHABLE')",
                        "state",
                        Params.choice("state", state, State.class))
                .where("ending IS NULL AND NOT removed AND shard <> :archives", "archives", Stamp.ARCHIVES);
        return database.read(handle -> listing.byName(
                handle, paging, "id", "id", ClustersResource::read, cluster -> new Cursor(cluster.id(), cluster.id())));
    }

    private static ClusterJson read(ResultSet row, StatementContext context) throws SQLException {
        ClusterState state = ClusterStore.read(row, context);
        Cluster cluster = state.cluster();
        ClusterState.Silence silence = state.silence();
        return new ClusterJson(
                cluster.id(),
                cluster.source(),
                cluster.engine(),
                cluster.address(),
                state.isReachable(),
                silence == null ? null : silence.since(),
                silence == null ? null : silence.cause(),
                row.getInt("live_runs"),
                cluster.application(),
                state.containers() == null ? null : state.containers().count(),
                state.shelf() == null ? null : state.shelf().uploads(),
                cluster.deployment());
    }
}
