package io.tidewatch.notification.web.api;

import io.tidewatch.events.JobState;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.query.ClusterQueries;
import io.tidewatch.notification.web.query.FlowQueries;
import io.tidewatch.notification.web.query.GrantQueries;
import io.tidewatch.notification.web.query.JobFilter;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.notification.web.query.RunJson;
import io.tidewatch.notification.web.query.RunQueries;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The fleet: jobs, runs, clusters and grants. */
@Path("/api/v1")
public final class RunsResource {
    private final RunQueries runQueries;
    private final FlowQueries flowQueries;
    private final ClusterQueries clusterQueries;
    private final GrantQueries grantQueries;

    RunsResource(
            RunQueries runQueries, FlowQueries flowQueries, ClusterQueries clusterQueries, GrantQueries grantQueries) {
        this.runQueries = runQueries;
        this.flowQueries = flowQueries;
        this.clusterQueries = clusterQueries;
        this.grantQueries = grantQueries;
    }

    @GET
    @Path("jobs")
    @Operation(summary = "Each job with its newest run, by name. label is such as team=payments")
    public Page<RunQueries.JobJson> jobs(
            @QueryParam("state") @Nullable String state, @BeanParam JobFilter filter, @BeanParam Paging paging) {
        return runQueries.jobs(filter, Params.choice("state", state, JobState.class), paging);
    }

    @GET
    @Path("runs")
    @Operation(summary = "Runs, newest first. job is a name or the engine's job id")
    public Page<RunJson> runs(
            @BeanParam JobFilter filter,
            @QueryParam("state") @Nullable String state,
            @QueryParam("cluster") @Nullable String cluster,
            @BeanParam Paging paging) {
        return runQueries.runs(filter, Params.choice("state", state, JobState.class), Params.name(cluster), paging);
    }

    @GET
    @Path("runs/{id}")
    @Operation(summary = "One run, with the stack trace of its latest failure")
    public RunJson run(@PathParam("id") String id) {
        return runQueries.run(Params.idOf("run", id));
    }

    @GET
    @Path("runs/{id}/batches")
    @Operation(
            summary =
                    "A Spark run's batches, newest first, with each operation's time on the driver and on the executors")
    public Page<Streaming.Batch> batches(@PathParam("id") String id, @BeanParam Paging paging) {
        return runQueries.batches(run(id).id(), paging);
    }

    @GET
    @Path("runs/{id}/flow")
    @Operation(
            summary =
                    "A run's throughput, backlog, watermark lag and bottleneck, newest first. since is a time, or an age such as 2h")
    public Page<FlowQueries.FlowJson> flow(
            @PathParam("id") String id, @QueryParam("since") @Nullable String since, @BeanParam Paging paging) {
        return flowQueries.flow(run(id).id(), since, paging);
    }

    @GET
    @Path("clusters")
    @Tag(name = "Clusters Resource")
    @Operation(
            summary =
                    "The clusters that are being watched, by id. q is part of an id, a source or an application's name")
    public Page<ClusterQueries.ClusterJson> clusters(
            @QueryParam("q") @Nullable String text,
            @QueryParam("state") @Nullable String state,
            @QueryParam("plugin") @Nullable String plugin,
            @QueryParam("label") List<String> labels,
            @BeanParam Paging paging) {
        return clusterQueries.clusters(
                new ClusterQueries.Search(text, state, plugin, LabelFilter.checked(labels), false), paging);
    }

    @GET
    @Path("tokens")
    @Tag(name = "Tokens Resource")
    @Operation(summary = "Each grant, with the times of its tokens and the settings with which a job uses it")
    public Page<GrantQueries.GrantJson> tokens(@BeanParam Paging paging) {
        return grantQueries.grants(paging);
    }
}
