package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.qute.TemplateInstance;
import io.tidewatch.database.Database;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.fleet.Diagnoses;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.query.ClusterQueries;
import io.tidewatch.notification.web.query.FleetQueries;
import io.tidewatch.notification.web.query.GrantQueries;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** The lists of jobs, clusters and grants. */
@Path("/")
@Produces(MediaType.TEXT_HTML)
public final class FleetPages {
    private final Database database;
    private final Layouts layouts;
    private final ClusterQueries clusterQueries;
    private final GrantQueries grantQueries;
    private final Supplier<Diagnoses> diagnoses;

    FleetPages(
            Database database,
            Layouts layouts,
            ClusterQueries clusterQueries,
            GrantQueries grantQueries,
            Supplier<Diagnoses> diagnoses) {
        this.database = database;
        this.layouts = layouts;
        this.clusterQueries = clusterQueries;
        this.grantQueries = grantQueries;
        this.diagnoses = diagnoses;
    }

    @GET
    @Operation(hidden = true)
    public Response fleet(
            @QueryParam("q") @Nullable String text,
            @QueryParam("show") @Nullable String show,
            @QueryParam("state") @Nullable String state,
            @QueryParam("source") @Nullable String source,
            @QueryParam("cluster") @Nullable String cluster,
            @QueryParam(StableList.PARAMETER) @Nullable String shown,
            @BeanParam Paging paging,
            RoutingContext request) {
        Layout layout = layouts.of(request);
        var search = new FleetQueries.Search(
                Params.search(text),
                Params.choice("show", show, FleetQueries.Group.class),
                FleetQueries.LIVE.equalsIgnoreCase(state)
                        ? FleetQueries.LIVE
                        : Params.choice("state", state, JobState.class),
                Params.search(source),
                Params.search(cluster),
                layout.labels());
        TemplateInstance page = database.read(handle -> {
            FleetQueries fleet = new FleetQueries(handle);
            FleetQueries.Found found = fleet.find(search, paging.atMost(StableList.ROWS));
            Page<UUID> fresh = layout.labels().isWrong() ? new Page<>(List.of(), null) : found.ids();
            StableList<FleetQueries.Row> list = StableList.of(
                    Params.ids(StableList.PARAMETER, shown),
                    fresh,
                    ids -> fleet.rows(ids, layout.now(), diagnoses.get()),
                    FleetQueries.Row::id,
                    FleetQueries.Row::isAlerting);
            return Templates.fleet(layout, search, list, found, fleet.sources(), List.of(JobState.values()));
        });
        return layout.respond(page, false);
    }

    @GET
    @Path("clusters")
    @Operation(hidden = true)
    public String clusters(
            @QueryParam("q") @Nullable String text,
            @QueryParam("state") @Nullable String state,
            @QueryParam("jobs") @Nullable String jobs,
            @BeanParam Paging paging,
            RoutingContext request) {
        Layout layout = layouts.of(request);
        var search =
                new ClusterQueries.Search(text, state, null, layout.labels(), FleetQueries.LIVE.equalsIgnoreCase(jobs));
        var list = clusterQueries.clusters(search, paging.atMost(StableList.ROWS));
        boolean unreachable = "unreachable".equalsIgnoreCase(state);
        return Templates.clusters(
                        layout,
                        list,
                        clusterQueries.blindSpots(),
                        clusterQueries.emptyDirectories(),
                        requireNonNullElse(Params.search(text), ""),
                        unreachable,
                        search.withLiveJobs())
                .render();
    }

    @GET
    @Path("tokens")
    @Operation(hidden = true)
    public String tokens(@BeanParam Paging paging, RoutingContext request) {
        return Templates.tokens(layouts.of(request), grantQueries.grants(paging))
                .render();
    }
}
