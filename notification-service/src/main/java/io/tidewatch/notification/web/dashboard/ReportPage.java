package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Durations;
import io.tidewatch.messages.Report;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.query.ReportQueries;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/report")
@Produces(MediaType.TEXT_HTML)
public final class ReportPage {
    private static final String USUAL_SINCE = "7d";

    /** {@code jobs} and {@code notRestorable} are the first of the report's, which may have thousands. */
    public record View(
            Report report,
            List<Chart> charts,
            List<Share> categories,
            List<Report.Item> jobs,
            List<Report.NotRestorable> notRestorable) {}

    /** {@code width} is in percent of the largest. */
    public record Share(String category, int failures, int width) {}

    private final Layouts layouts;
    private final ReportQueries reports;

    ReportPage(Layouts layouts, ReportQueries reports) {
        this.layouts = layouts;
        this.reports = reports;
    }

    @GET
    @Operation(hidden = true)
    public Response report(
            @QueryParam("since") @Nullable String since,
            @QueryParam("until") @Nullable String until,
            RoutingContext request) {
        Layout layout = layouts.of(request);
        String from = requireNonNullElse(Params.search(since), USUAL_SINCE);
        String to = requireNonNullElse(Params.search(until), "");
        try {
            View view = layout.labels().isWrong()
                    ? null
                    : view(reports.report(
                            Params.withZone("since", from, layout.zone()),
                            Params.withZone("until", to, layout.zone()),
                            layout.labels()));
            return layout.respond(Templates.report(layout, from, to, "", view), false);
        } catch (ProblemException wrong) {
            return layout.respond(
                    Templates.report(layout, from, to, wrong.problem().detail(), null), true);
        }
    }

    private static View view(Report report) {
        Map<String, Integer> categories = report.totals().categories();
        return new View(
                report,
                List.of(
                        chart("failures", "Failures", report, Report.Step::failures),
                        chart("pages", "Pages", report, Report.Step::pages)),
                categories.entrySet().stream()
                        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                        .map(each -> new Share(
                                each.getKey(),
                                each.getValue(),
                                Math.max(1, 100 * each.getValue() / Collections.max(categories.values()))))
                        .toList(),
                report.items().stream()
                        .sorted(Report.WORST_FIRST)
                        .limit(StableList.ROWS)
                        .toList(),
                report.notRestorable().stream().limit(StableList.ROWS).toList());
    }

    private static Chart chart(String id, String title, Report report, ToIntFunction<Report.Step> count) {
        List<Report.Step> steps = report.series();
        Chart.Series bars = new Chart.Series(
                title,
                true,
                steps.stream().<@Nullable Number>map(count::applyAsInt).toList());
        Instant firstEnd = steps.size() > 1 ? steps.get(1).at() : report.until();
        return new Chart(
                id,
                title,
                "count",
                steps.stream().map(step -> step.at().getEpochSecond()).toList(),
                List.of(bars),
                List.of(),
                steps.stream().mapToInt(count).sum() + " in all. Each bar covers "
                        + Durations.brief(Duration.between(report.since(), firstEnd)) + " from its time");
    }
}
