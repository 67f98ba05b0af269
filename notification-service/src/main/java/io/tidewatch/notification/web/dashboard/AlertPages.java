package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.database.Database;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Cause;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.logs.LogRequests;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.alerting.rules.Rule;
import io.tidewatch.notification.alerting.rules.Rules;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.restore.RestoreChecks;
import io.tidewatch.notification.web.KeptLogs;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.Permissions;
import io.tidewatch.notification.web.query.AlertFilter;
import io.tidewatch.notification.web.query.AlertQueries;
import io.tidewatch.notification.web.query.JobHistory;
import io.tidewatch.notification.web.query.Page;
import io.tidewatch.notification.web.query.Paging;
import io.tidewatch.notification.web.query.SettingsQueries;
import io.tidewatch.notification.web.query.SilenceWarnings;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/")
@Produces(MediaType.TEXT_HTML)
public final class AlertPages {
    /** Set after an acknowledgement or a close that someone else's came before. */
    static final String LATE = "late";

    private static final Paging DELIVERIES = Paging.first(100);

    public enum Tab {
        FIRING,
        ADVICE,
        RESOLVED,
        ALL
    }

    public record Row(Alert alert, AlertQueries.Handling handling) {}

    /** {@code card} is set for an alert about exactly one run. {@code failure} is what its diagnosis is of. {@code match} is what a new silence would mute. {@code jobPage} is the run that needs a person. */
    public record View(
            Row row,
            @Nullable RunCard card,
            @Nullable Cause failure,
            @Nullable StormView storm,
            @Nullable UUID jobPage,
            List<Silence> silences,
            Silence.Match match,
            @Nullable UUID silence,
            boolean mayAct,
            boolean late,
            ShownTimeline timeline,
            Page<AlertQueries.DeliveryJson> deliveries) {
        public boolean awaitsAcknowledgement() {
            return storm == null ? row.alert().acknowledgedAt() == null : storm.unacknowledgedWithEarlier() > 0;
        }
    }

    private final Database database;
    private final Layouts layouts;
    private final AlertQueries queries;
    private final RestoreChecks checks;
    private final Supplier<PublicUrls> urls;
    private final Recoveries recoveries;
    private final Permissions permissions;
    private final KeptLogs logs;
    private final SettingsQueries settings;
    private final SilenceWarnings warnings;

    AlertPages(
            Database database,
            Layouts layouts,
            AlertQueries queries,
            RestoreChecks checks,
            Supplier<PublicUrls> urls,
            Recoveries recoveries,
            Permissions permissions,
            KeptLogs logs,
            SettingsQueries settings,
            SilenceWarnings warnings) {
        this.warnings = warnings;
        this.recoveries = recoveries;
        this.permissions = permissions;
        this.logs = logs;
        this.settings = settings;
        this.database = database;
        this.layouts = layouts;
        this.queries = queries;
        this.checks = checks;
        this.urls = urls;
    }

    @GET
    @Path("alerts")
    @Operation(hidden = true)
    public Response alerts(
            @QueryParam("state") @Nullable String state,
            @QueryParam(StableList.PARAMETER) @Nullable String shown,
            @BeanParam AlertFilter filter,
            @BeanParam Paging paging,
            RoutingContext request) {
        Layout layout = layouts.of(request);
        Tab tab = Tab.valueOf(requireNonNullElse(Params.choice("state", state, Tab.class), "FIRING"));
        List<Silence> silences = warnings.concerning(
                layout.labels(),
                queries.silencesNotEnded().stream()
                        .filter(silence -> !silence.startsAt().isAfter(layout.now()))
                        .toList());
        Map<String, String> errors = new HashMap<>();
        BiConsumer<String, @Nullable String> check = (field, typed) -> errors.put(
                field,
                Params.errorOf(() -> Params.time(field, Params.withZone(field, typed, layout.zone()), layout.now())));
        check.accept("since", filter.since());
        check.accept("until", filter.until());
        errors.values().removeIf(String::isEmpty);
        StableList<Row> list = !errors.isEmpty() || layout.labels().isWrong()
                ? new StableList<>(List.of(), null, false)
                : StableList.of(
                        Params.ids(StableList.PARAMETER, shown),
                        find(tab, filter.in(layout.zone()), paging),
                        ids -> rows(queries.byId(ids)),
                        row -> row.alert().id(),
                        row -> true);
        return layout.respond(
                Templates.alerts(layout, tab, filter, new WrongForm("search", Map.of(), errors), list, silences),
                !errors.isEmpty());
    }

    private Page<UUID> find(Tab tab, AlertFilter filter, Paging paging) {
        String state = tab == Tab.ALL ? null : tab == Tab.RESOLVED ? "resolved" : "firing";
        List<UUID> beforeStorm =
                queries
                        .byId(Stream.ofNullable(queries.idOf("storm", filter.storm()))
                                .toList())
                        .stream()
                        .flatMap(storm -> database.read(handle -> queries.sentBefore(handle, storm)).stream())
                        .map(AlertRecord::id)
                        .toList();
        Page<AlertRecord> found = queries.find(
                state, tab == Tab.ALL ? null : tab == Tab.ADVICE, filter, beforeStorm, paging.atMost(StableList.ROWS));
        return new Page<>(found.items().stream().map(AlertRecord::id).toList(), found.next());
    }

    private List<Row> rows(List<AlertRecord> stored) {
        Map<UUID, AlertQueries.Handling> handling =
                queries.handling(stored.stream().map(AlertRecord::id).toList());
        return queries.present(stored).stream()
                .map(alert -> new Row(alert, requireNonNull(handling.get(alert.id()))))
                .toList();
    }

    @GET
    @Path("alerts/{id}")
    @Operation(hidden = true)
    public String alert(@PathParam("id") String id, @QueryParam(LATE) boolean late, RoutingContext request) {
        return render(layouts.of(request), queries.stored(id), late);
    }

    String render(Layout layout, AlertRecord stored, boolean late) {
        Row row = rows(List.of(stored)).get(0);
        List<UUID> runs = row.alert().runs().stream().map(Alert.AffectedRun::id).toList();
        if (layout.isFirstLoad()) {
            checks.request(runs);
        }
        RunCard card = runs.size() == 1
                ? database.read(handle -> RunCard.of(handle, runs.get(0), urls.get(), recoveries))
                : null;
        StormView storm = stored.isStorm() ? storm(stored, layout) : null;
        List<AlertRecord> open = (storm == null ? List.of(stored) : storm.alerts())
                .stream().filter(alert -> alert.resolvedAt() == null).toList();
        UUID job = stored.job();
        View view = new View(
                row,
                card,
                stored.failureAmong(card == null ? Map.of() : Map.of(card.run().id(), card.run()))
                        .orElse(null),
                storm,
                job == null
                        ? Optional.ofNullable(card)
                                .map(shown -> shown.run().id())
                                .orElse(null)
                        : database.read(handle -> new JobHistory(handle).newestRun(job))
                                .orElse(null),
                queries.silencesNotEnded().stream()
                        .filter(silence ->
                                open.stream().anyMatch(silence.match().predicate()))
                        .toList(),
                AlertForms.matchOf(stored),
                stored.silence(),
                permissions.mayActOn(layout.caller(), stored),
                late,
                ShownTimeline.of(Paging.all(paging -> queries.timeline(stored.id(), paging))),
                queries.deliveries(stored.id(), null, null, DELIVERIES));
        KeptLogs.LogsJson kept = logs.of(layout.caller(), stored).logs();
        return Templates.alert(
                        layout,
                        view,
                        LogRequests.areWantedFor(stored) || !kept.items().isEmpty() ? kept : null)
                .render();
    }

    private StormView storm(AlertRecord storm, Layout layout) {
        List<AlertRecord> earlier = database.read(handle -> queries.sentBefore(handle, storm));
        return new StormView(
                database.read(handle -> new AlertStore(handle).inStorm(storm.id(), null)),
                earlier,
                earlier.stream()
                        .filter(alert -> permissions.mayActOn(layout.caller(), alert))
                        .toList());
    }

    @GET
    @Path("silences")
    @Operation(hidden = true)
    public String silences(@BeanParam Paging paging, RoutingContext request) {
        return renderSilences(layouts.of(request), paging);
    }

    String renderSilences(Layout layout, Paging paging) {
        List<String> rules = Rules.ALL.stream().map(Rule::name).sorted().toList();
        List<Silence> active = warnings.concerning(layout.labels(), queries.silencesNotEnded());
        Page<Silence> ended =
                queries.silences(EnumSet.of(AlertQueries.SilenceState.ENDED), paging.atMost(StableList.ROWS));
        return Templates.silences(
                        layout,
                        active,
                        warnings.of(active),
                        new Page<>(warnings.concerning(layout.labels(), ended.items()), ended.next()),
                        settings.maintenance(),
                        rules)
                .render();
    }
}
