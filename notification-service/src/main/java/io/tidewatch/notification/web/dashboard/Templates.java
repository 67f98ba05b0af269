package io.tidewatch.notification.web.dashboard;

import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.web.KeptLogs;
import io.tidewatch.notification.web.query.AlertFilter;
import io.tidewatch.notification.web.query.ClusterQueries;
import io.tidewatch.notification.web.query.FleetQueries;
import io.tidewatch.notification.web.query.GrantQueries;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.RunJson;
import io.tidewatch.notification.web.query.SettingsQueries;
import io.tidewatch.notification.web.query.UnroutedQueries;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The pages' templates. The build checks each against these types. */
@CheckedTemplate(basePath = "")
final class Templates {
    private Templates() {}

    static native TemplateInstance fleet(
            Layout layout,
            FleetQueries.Search search,
            StableList<FleetQueries.Row> list,
            FleetQueries.Found found,
            List<String> sources,
            List<JobState> states);

    static native TemplateInstance job(
            Layout layout, JobPage.View view, boolean mayAct, KeptLogs.@Nullable LogsJson logs);

    static native TemplateInstance alerts(
            Layout layout,
            AlertPages.Tab tab,
            AlertFilter filter,
            WrongForm wrong,
            StableList<AlertPages.Row> list,
            List<Silence> silences);

    static native TemplateInstance silences(
            Layout layout,
            List<Silence> active,
            Map<UUID, String> warnings,
            Page<Silence> ended,
            List<SettingsQueries.WindowJson> windows,
            List<String> rules);

    static native TemplateInstance alert(Layout layout, AlertPages.View view, KeptLogs.@Nullable LogsJson logs);

    static native TemplateInstance clusters(
            Layout layout,
            Page<ClusterQueries.ClusterJson> list,
            List<Heartbeat.BlindSpot> blindSpots,
            List<String> emptyDirectories,
            String text,
            boolean unreachable,
            boolean withLiveJobs);

    static native TemplateInstance recover(Layout layout, RunJson run, Recoveries.Plan plan, boolean mayAct);

    static native TemplateInstance tokens(Layout layout, Page<GrantQueries.GrantJson> list);

    static native TemplateInstance report(
            Layout layout, String since, String until, String error, ReportPage.@Nullable View view);

    static native TemplateInstance settings(Layout layout, SettingsQueries.SettingsJson settings);

    static native TemplateInstance unrouted(Layout layout, Page<UnroutedQueries.UnroutedJob> list);

    static native TemplateInstance runbook(Layout layout, String text);
}
