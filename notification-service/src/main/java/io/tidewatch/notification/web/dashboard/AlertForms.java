package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tidewatch.access.Caller;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.web.AlertActions;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.SilenceRequest;
import io.tidewatch.notification.web.query.AlertQueries;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.settings.NamePattern;
import io.tidewatch.settings.RuleDefinition;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** What the pages' buttons do. Each redirects to a page, or shows its page again if a field is wrong. */
@Path("/")
public final class AlertForms {
    private final AlertQueries alerts;
    private final AlertActions actions;
    private final Layouts layouts;
    private final AlertPages alertPages;
    private final JobPage jobPage;

    AlertForms(AlertQueries alerts, AlertActions actions, Layouts layouts, AlertPages alertPages, JobPage jobPage) {
        this.alerts = alerts;
        this.actions = actions;
        this.layouts = layouts;
        this.alertPages = alertPages;
        this.jobPage = jobPage;
    }

    /** The narrowest match that mutes this alert. */
    static Silence.Match matchOf(AlertRecord alert) {
        Labels labels = alert.labels();
        String job = labels.jobs().size() == 1 ? labels.jobs().get(0) : null;
        String pattern = labels.jobs().stream()
                .map(name -> NamePattern.exactly(name).regex().pattern())
                .collect(joining("|"));
        // A longer one would be cut when it is stored.
        boolean fits = pattern.equals(Params.name(pattern));
        return new Silence.Match(
                Params.name(labels.source()),
                job,
                job == null && fits ? pattern : null,
                Params.name(labels.user()),
                null,
                null,
                alert.rule(),
                null,
                Map.of(),
                List.of());
    }

    @POST
    @Path("alerts/{id}/acknowledge")
    @Operation(hidden = true)
    public Response acknowledge(@PathParam("id") String id, String body, RoutingContext request) {
        return act(AlertActions.Action.ACKNOWLEDGE, id, new FormFields(body), request);
    }

    @POST
    @Path("alerts/{id}/close")
    @Operation(hidden = true)
    public Response close(@PathParam("id") String id, String body, RoutingContext request) {
        return act(AlertActions.Action.CLOSE, id, new FormFields(body), request);
    }

    private Response act(AlertActions.Action action, String id, FormFields form, RoutingContext request) {
        AlertRecord alert = alerts.stored(id);
        String comment = form.text("comment");
        var reach = new AlertActions.Reach(
                requireNonNullElse(
                        Params.time("until", form.text("until"), actions.clock().instant()), Instant.MAX),
                form.text("earlier") != null);
        String page = "alerts/" + alert.id();
        return form.wrong(TemplateHelpers.word(action))
                .map(wrong -> showAgain(wrong, page, layout -> alertPages.render(layout, alert, false), request))
                .orElseGet(() -> redirect(
                        request,
                        actions.take(action, alert.id(), reach, Caller.of(request), null, comment)
                                ? page + "?" + AlertPages.LATE + "=true"
                                : page));
    }

    @POST
    @Path("alerts/{id}/silence")
    @Operation(hidden = true)
    public Response silenceAlert(@PathParam("id") String id, String body, RoutingContext request) {
        AlertRecord alert = alerts.stored(id);
        return silence(
                new FormFields(body),
                matchOf(alert),
                "alerts/" + alert.id(),
                layout -> alertPages.render(layout, alert, false),
                request);
    }

    @POST
    @Path("runs/{id}/silence")
    @Operation(hidden = true)
    public Response silenceJob(@PathParam("id") String id, String body, RoutingContext request) {
        UUID run = Params.idOf("run", id);
        return silence(
                new FormFields(body),
                jobPage.matchOf(run),
                "runs/" + run,
                layout -> jobPage.render(layout, run, JobPage.Span.HOURS),
                request);
    }

    @POST
    @Path("silences")
    @Operation(hidden = true)
    public Response silenceAny(String body, RoutingContext request) {
        FormFields form = new FormFields(body);
        String source = form.text("source");
        String job = form.text("job");
        String rule = form.text("rule");
        LabelFilter label = LabelFilter.of(Stream.ofNullable(form.text("label")).toList());
        if (label.isWrong()) {
            form.reject("label", "Give a key and a value, such as team=payments.");
        }
        if (rule != null && RuleDefinition.named(rule).isEmpty()) {
            form.reject("rule", "There is no rule of this name.");
        }
        if (source == null && job == null && rule == null && label.typed().isEmpty()) {
            form.reject("job", "Give a job, a source, a label or a rule.");
        }
        var match = Silence.Match.of(source, job, null, rule, label.wanted());
        return silence(
                form,
                match,
                "silences",
                layout -> alertPages.renderSilences(layout, Paging.first(StableList.ROWS)),
                request);
    }

    private Response silence(
            FormFields form,
            Silence.Match match,
            String page,
            Function<Layout, String> render,
            RoutingContext request) {
        SilenceRequest silence = form.silence(match, actions.clock().instant().atZone(Layouts.zoneOf(request)));
        if (form.wrong("silence").isEmpty()) {
            try {
                actions.startSilence(silence, Caller.of(request));
                return redirect(request, page);
            } catch (ProblemException refused) {
                form.reject(
                        Stream.of("job", "source", "label")
                                .filter(field -> form.text(field) != null)
                                .findFirst()
                                .orElse("reason"),
                        refused.problem().detail());
            }
        }
        return showAgain(form.wrong("silence").orElseThrow(), page, render, request);
    }

    @POST
    @Path("silences/{id}/end")
    @Operation(hidden = true)
    public Response endSilence(@PathParam("id") String id, RoutingContext request) {
        actions.endSilence(id, Caller.of(request));
        return redirect(request, "silences");
    }

    @POST
    @Path("deliveries/{id}/resend")
    @Operation(hidden = true)
    public Response resend(@PathParam("id") String id, RoutingContext request) {
        return redirect(
                request,
                "alerts/" + actions.resend(id, Caller.of(request)).delivery().alertId());
    }

    private Response showAgain(WrongForm form, String page, Function<Layout, String> render, RoutingContext request) {
        return Response.status(Response.Status.BAD_REQUEST)
                .type("text/html; charset=UTF-8")
                .entity(render.apply(
                        layouts.of(request, Layouts.labelsOf(request).addedTo(page), form)))
                .build();
    }

    static Response redirect(RoutingContext request, String page) {
        return Response.status(Response.Status.SEE_OTHER)
                .header(
                        "Location",
                        Params.root(request.normalizedPath())
                                + Layouts.labelsOf(request).addedTo(page))
                .build();
    }
}
