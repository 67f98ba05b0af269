package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.database.Database;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Streaming;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.history.FailureStore;
import io.tidewatch.notification.fleet.history.JobGraphStore;
import io.tidewatch.notification.fleet.history.RunEventStore;
import io.tidewatch.notification.fleet.jobs.JobKey;
import io.tidewatch.notification.fleet.jobs.JobStore;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.fleet.runs.Deploy;
import io.tidewatch.notification.fleet.runs.DeployStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.restore.RestoreChecks;
import io.tidewatch.notification.web.KeptLogs;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.Permissions;
import io.tidewatch.notification.web.query.AlertQueries;
import io.tidewatch.notification.web.query.FlowQueries;
import io.tidewatch.notification.web.query.JobHistory;
import io.tidewatch.notification.web.query.RecoveryQueries;
import io.tidewatch.notification.web.query.RunJson;
import io.tidewatch.notification.web.query.RunQueries;
import io.tidewatch.settings.JobAttributes;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

@Path("/")
@Produces(MediaType.TEXT_HTML)
public final class JobPage {
    private static final int RUNS = 20;
    private static final int ALERTS = 10;
    private static final int CHECKPOINTS = 240;
    private static final int BATCHES = 60;
    private static final int READINGS = 2_000;
    private static final int MARKS = 300;

    /** How far back the flow is charted. */
    public enum Span {
        HOURS("3 hours", Duration.ofHours(3)),
        DAY("1 day", Duration.ofDays(1)),
        WEEK("7 days", Duration.ofDays(7));

        public final String title;
        private final Duration length;

        Span(String title, Duration length) {
            this.title = title;
            this.length = length;
        }
    }

    /**
     * What the page shows.
     *
     * @param timesBefore how often the job had the run's latest failure before
     * @param later the job's newest run, unless that is the one shown
     * @param match what a silence of the job would mute
     * @param silences the active ones that name the job
     */
    public record View(
            JobKey job,
            RunCard card,
            RunJson json,
            int timesBefore,
            @Nullable UUID later,
            List<RunBar> bars,
            Span span,
            List<Chart> flow,
            List<Chart> charts,
            @Nullable GraphDrawing graph,
            List<AlertRecord> alerts,
            List<AlertRecord> advice,
            Silence.Match match,
            List<Silence> silences,
            List<RecoveryQueries.RecoveryJson> recoveries,
            List<Deploy> deploys,
            @Nullable String runbook) {
        public List<Span> spans() {
            return List.of(Span.values());
        }
    }

    private final Database database;
    private final Layouts layouts;
    private final RestoreChecks checks;
    private final RunQueries runs;
    private final AlertQueries alertQueries;
    private final Supplier<PublicUrls> urls;
    private final Recoveries recoveries;
    private final Permissions permissions;
    private final KeptLogs logs;
    private final Supplier<LabelResolver> labels;

    JobPage(
            Database database,
            Layouts layouts,
            RestoreChecks checks,
            RunQueries runs,
            AlertQueries alertQueries,
            Supplier<PublicUrls> urls,
            Recoveries recoveries,
            Permissions permissions,
            KeptLogs logs,
            Supplier<LabelResolver> labels) {
        this.permissions = permissions;
        this.logs = logs;
        this.labels = labels;
        this.database = database;
        this.layouts = layouts;
        this.checks = checks;
        this.runs = runs;
        this.alertQueries = alertQueries;
        this.urls = urls;
        this.recoveries = recoveries;
    }

    /** The page of a run's job, with that run in front. */
    @GET
    @Path("runs/{id}")
    @Operation(hidden = true)
    public String job(@PathParam("id") String id, @QueryParam("span") @Nullable String span, RoutingContext request) {
        Span chosen = Span.valueOf(requireNonNullElse(Params.choice("span", span, Span.class), "HOURS"));
        return render(layouts.of(request), Params.idOf("run", id), chosen);
    }

    String render(Layout layout, UUID id, Span span) {
        RunJson json = runs.run(id);
        List<Silence> silences = alertQueries.silencesNotEnded().stream()
                .filter(silence -> silence.match().names(json.source(), json.name(), json.labels()))
                .toList();
        View view = database.read(handle -> view(handle, json, span, silences, layout.now()));
        if (layout.isFirstLoad()) {
            checks.request(List.of(id));
        }
        ClusterState.Unreachable down = view.card().cluster().unreachable();
        Run run = view.card().run();
        KeptLogs.LogsJson kept = logs.of(layout.caller(), run).logs();
        boolean failed = run.state() == JobState.FAILED || run.failure().isPresent();
        return Templates.job(
                        down != null && json.state().isLive() ? layout.asOf(down.since()) : layout,
                        view,
                        permissions.mayActOn(layout.caller(), run),
                        failed || !kept.items().isEmpty() ? kept : null)
                .render();
    }

    Silence.Match matchOf(UUID run) {
        return matchOf(runs.run(run));
    }

    private static Silence.Match matchOf(RunJson run) {
        String user = run.application() == null ? null : run.application().user();
        return Silence.Match.of(run.source(), run.name(), user, null, Map.of());
    }

    private View view(Handle handle, RunJson json, Span span, List<Silence> silences, Instant now) {
        RunCard card = RunCard.of(handle, json.id(), urls.get(), recoveries);
        Run run = card.run();
        JobHistory history = new JobHistory(handle);
        List<RunBar> bars = RunBar.of(history.runsAround(run, RUNS / 2, RUNS * 2), RUNS, now);
        UUID newest = history.newestRun(run.job()).orElse(run.id());
        RunCharts charts = RunCharts.of(
                run, new RunEventStore(handle).of(run, MARKS), history.alerts(List.of(run.id()), MARKS), now);
        Instant since = RunCharts.endOf(run, now).minus(span.length);
        JobKey job = new JobStore(handle).byId(List.of(run.job())).get(0);
        JobAttributes attributes = JobAttributes.of(card.cluster().cluster(), job.name(), json.type())
                .withLabels(json.labels());
        return new View(
                job,
                card,
                json,
                new FailureStore(handle).timesBefore(run),
                newest.equals(run.id()) ? null : newest,
                bars,
                span,
                charts.flow(history.flow(run, since, READINGS), since),
                checkpointsOrBatches(history, charts),
                new JobGraphStore(handle)
                        .of(run)
                        .map(graph -> GraphDrawing.of(graph, notes(json)))
                        .orElse(null),
                history.alerts(bars.stream().map(bar -> bar.run().id()).toList(), ALERTS),
                history.advice(run),
                matchOf(json),
                silences,
                RecoveryQueries.ofJob(handle, run.job(), ALERTS),
                new DeployStore(handle).shownWith(run, ALERTS),
                labels.get().runbook(attributes).orElse(null));
    }

    private static List<Chart> checkpointsOrBatches(JobHistory history, RunCharts charts) {
        Streaming streaming = charts.run().report().vitals().streaming();
        if (streaming != null && streaming.batches() != null) {
            return RunCharts.batches(
                    history.batches(charts.run(), BATCHES), streaming.batches().intervalMs());
        }
        List<JobHistory.Checkpoint> checkpoints = history.checkpoints(charts.run(), CHECKPOINTS);
        return charts.checkpoints(checkpoints, checkpoints.size() < CHECKPOINTS);
    }

    /** By the name of a vertex. */
    private static Map<String, String> notes(RunJson run) {
        Map<String, String> notes = new HashMap<>();
        if (run.state() == JobState.FAILED
                && run.diagnosis() != null
                && run.diagnosis().operator() != null) {
            notes.put(run.diagnosis().operator(), "failed here");
        }
        FlowQueries.FlowJson flow = run.flow();
        if (flow != null && flow.bottleneck() != null) {
            notes.put(
                    flow.bottleneck(),
                    "bottleneck" + (flow.bottleneckReason() == null ? "" : ": " + flow.bottleneckReason()));
        }
        return notes;
    }
}
