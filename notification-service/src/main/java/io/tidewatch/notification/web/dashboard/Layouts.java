package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tidewatch.access.Caller;
import io.tidewatch.access.Logins;
import io.tidewatch.database.Database;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.query.AlertQueries;
import io.tidewatch.notification.web.query.ClusterQueries;
import io.tidewatch.service.Topics;
import io.tidewatch.settings.RuleDefinition;
import io.vertx.core.http.Cookie;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.function.Supplier;

/** Makes each page's {@link Layout}. */
@Singleton
record Layouts(Database database, Topics topics, Supplier<AlertPolicy> policy, Clock clock) {
    /** With it a refresh says when its page was opened. */
    private static final String LOADED = "loaded";

    Layout of(RoutingContext request) {
        String query = request.queryParams().entries().stream()
                .filter(parameter -> !Set.of(StableList.PARAMETER, LOADED).contains(parameter.getKey())
                        && !parameter.getValue().isEmpty())
                .map(parameter -> TemplateHelpers.encoded(parameter.getKey()) + "="
                        + TemplateHelpers.encoded(parameter.getValue()))
                .collect(joining("&"));
        return of(
                request, request.normalizedPath().substring(1) + (query.isEmpty() ? "" : "?" + query), WrongForm.NONE);
    }

    /** {@code page} is the address of the page that is shown, from the root. */
    Layout of(RoutingContext request, String page, WrongForm form) {
        Instant now = clock.instant();
        Instant loadedAt =
                requireNonNullElse(Params.time(LOADED, request.queryParams().get(LOADED), now), now);
        LabelFilter labels = labelsOf(request);
        return database.read(handle -> new Layout(
                Params.root(request.normalizedPath()),
                "./" + page,
                Caller.of(request),
                Freshness.of(
                        new HeartbeatStore(handle).all(topics),
                        new AlertStore(handle).openOf(RuleDefinition.MONITOR_BLIND),
                        now),
                AlertQueries.countFiring(handle, labels, now),
                AlertQueries.newestFiring(handle, labels, now).orElse(null),
                ClusterQueries.countUnreachable(handle, labels),
                policy.get().settings().receivers().keySet().stream().sorted().toList(),
                Logins.hasSession(request.request()),
                form,
                labels,
                zoneOf(request),
                loadedAt,
                now));
    }

    /** The page's scope. Every count, list, link and redirect takes it from here. */
    static LabelFilter labelsOf(RoutingContext request) {
        return LabelFilter.of(request.queryParams().getAll("label"));
    }

    /** The zone in which the page shows times. Its script sets the cookie, and without a script they are in UTC. */
    static ZoneId zoneOf(RoutingContext request) {
        Cookie zone = request.request().getCookie("tidewatch-zone");
        try {
            return zone == null ? ZoneOffset.UTC : ZoneId.of(zone.getValue());
        } catch (DateTimeException unknown) {
            return ZoneOffset.UTC;
        }
    }
}
