package io.tidewatch.notification.web.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.messages.Report;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.notification.web.query.ReportQueries;
import io.tidewatch.notification.web.query.SettingsQueries;
import io.tidewatch.notification.web.query.UnroutedQueries;
import io.tidewatch.notification.web.report.ReportCsv;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jspecify.annotations.Nullable;

/** What those who run Tidewatch for many teams ask. */
@Path("/api/v1")
public final class TeamsResource {
    enum Format {
        @JsonProperty("json")
        JSON,
        @JsonProperty("csv")
        CSV
    }

    private final ReportQueries reports;
    private final UnroutedQueries unrouted;
    private final SettingsQueries settings;

    TeamsResource(ReportQueries reports, UnroutedQueries unrouted, SettingsQueries settings) {
        this.reports = reports;
        this.unrouted = unrouted;
        this.settings = settings;
    }

    @GET
    @Path("report")
    @Operation(
            summary =
                    "Each job's availability, failures, restarts and pages. since and until are times, or ages such as 7d. format is json or csv")
    @APIResponse(
            responseCode = "200",
            description = "The report",
            content = {
                @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(implementation = Report.class)),
                @Content(mediaType = "text/csv")
            })
    public Response report(
            @QueryParam("since") @Nullable String since,
            @QueryParam("until") @Nullable String until,
            @QueryParam("label") List<String> labels,
            @QueryParam("format") @Nullable String format,
            RoutingContext request) {
        String chosen = Params.choice("format", format, Format.class);
        boolean csv = chosen == null
                ? String.valueOf(request.request().getHeader("Accept")).startsWith("text/csv")
                : Format.valueOf(chosen) == Format.CSV;
        Report report = reports.report(since, until, LabelFilter.checked(labels));
        return csv
                ? Response.ok(ReportCsv.of(report), "text/csv; charset=UTF-8")
                        .header("Content-Disposition", "attachment; filename=report.csv")
                        .build()
                : Response.ok(report, MediaType.APPLICATION_JSON).build();
    }

    @GET
    @Path("unrouted-jobs")
    @Operation(summary = "The jobs whose failure would reach nobody, or only the fallback, by name")
    public Page<UnroutedQueries.UnroutedJob> unrouted(
            @QueryParam("label") List<String> labels, @BeanParam Paging paging) {
        return unrouted.jobs(LabelFilter.checked(labels), paging);
    }

    @GET
    @Path("settings")
    @Operation(
            summary = "When each service loaded the settings file, what is wrong with it, and the maintenance windows")
    public SettingsQueries.SettingsJson settings() {
        return settings.settings();
    }
}
