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
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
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
        return database.read(handle -> new Layout(
                Params.root(request.normalizedPath()),
                "./" + page,
                Caller.of(request),
                Freshness.of(
                        new HeartbeatStore(handle).all(topics),
                        new AlertStore(handle).openOf(RuleDefinition.MONITOR_BLIND),
                        now),
                AlertQueries.countFiring(handle),
                AlertQueries.newestFiring(handle).orElse(null),
                ClusterQueries.countUnreachable(handle),
                policy.get().settings().receivers().keySet().stream().sorted().toList(),
                Logins.hasSession(request.request()),
                form,
                LabelFilter.of(request.queryParams().getAll("label")),
                loadedAt,
                now));
    }
}
