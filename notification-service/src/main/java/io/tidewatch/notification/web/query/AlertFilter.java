package io.tidewatch.notification.web.query;

import io.tidewatch.database.Sql;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The filters of a list of alerts, as they were given. A null filters nothing. {@code reported} leaves out what a report does not count. */
public record AlertFilter(
        @QueryParam("rule") @Nullable String rule,
        @QueryParam("storm") @Nullable String storm,
        @QueryParam("job") @Nullable String job,
        @QueryParam("source") @Nullable String source,
        @QueryParam("since") @Nullable String since,
        @QueryParam("until") @Nullable String until,
        @QueryParam("reported") boolean reported,
        @QueryParam("label") List<String> labels) {

    /** An alert about a whole cluster has its jobs' names, but no runs. */
    private static final String OF_JOB =
            "(labels @> jsonb_build_object('jobs', ARRAY[?]) OR runs && ARRAY(SELECT id FROM run WHERE "
                    + RunQueries.NAMED + "))";

    public boolean isEmpty() {
        return Stream.of(rule, storm, job, source, since, until).allMatch(value -> Params.search(value) == null)
                && LabelFilter.of(labels).typed().isEmpty();
    }

    /** For a reader whose times without an offset are in this zone. */
    public AlertFilter in(ZoneId zone) {
        return new AlertFilter(
                rule,
                storm,
                job,
                source,
                Params.withZone("since", since, zone),
                Params.withZone("until", until, zone),
                reported,
                labels);
    }

    /** {@code alsoInStorm} count as members of the storm, if one is asked for. */
    Listing applyTo(Listing listing, TypedIds ids, List<UUID> alsoInStorm, Instant now) {
        UUID stormId = ids.alert("storm", storm);
        return listing.where("rule = ?", Params.ruleName("rule", rule))
                .where("id IN (SELECT alert FROM audience WHERE storm = ? UNION SELECT unnest(:also))", stormId)
                .with("also", stormId == null ? null : Sql.uuids(alsoInStorm))
                .where(OF_JOB, Params.search(job))
                .where("labels @> jsonb_build_object('source', ?)", Params.search(source))
                .where("labels @> CAST(? AS jsonb)", LabelFilter.checked(labels).ofAlert())
                .where("started_at >= ?", Params.time("since", since, now))
                .where("started_at < ?", Params.time("until", until, now))
                .where(reported ? ReportQueries.REPORTED_ALERTS : "true");
    }
}
