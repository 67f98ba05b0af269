package io.tidewatch.notification.web.query;

import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import jakarta.ws.rs.QueryParam;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filters that the lists of jobs and of runs share, as they were given. A null filters nothing. */
public record JobFilter(
        @QueryParam("job") @Nullable String job,
        @QueryParam("source") @Nullable String source,
        @QueryParam("since") @Nullable String since,
        @QueryParam("label") List<String> labels) {
    boolean isOnlyByLabel() {
        return job == null
                && source == null
                && since == null
                && LabelFilter.checked(labels).ofJob() != null;
    }

    /** For a query that has the tables run and job. {@code since} keeps the runs that were live at that time or later. */
    Listing applyTo(Listing listing, Instant now) {
        return listing.where(RunQueries.NAMED, Params.name(job))
                .where("job.source = ?", Params.search(source))
                .where("(run.ended_at IS NULL OR run.ended_at >= ?)", Params.time("since", since, now))
                .where(
                        "job.labels @> CAST(? AS jsonb)",
                        LabelFilter.checked(labels).ofJob());
    }
}
