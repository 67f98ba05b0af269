package io.tidewatch.notification.web.query;

import io.tidewatch.database.Database;
import io.tidewatch.events.Flow;
import io.tidewatch.notification.web.Params;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A run's flow over time. */
@Singleton
public record FlowQueries(Database database, Clock clock) {
    /**
     * One reading. What is not known is null.
     *
     * @param bottleneck the operator that limits the job
     * @param bottleneckReason skew, garbage-collection or load
     */
    public record FlowJson(
            Instant at,
            @Nullable Double recordsPerSecond,
            @Nullable Long backlog,
            @Nullable Long watermarkLagMs,
            @Nullable String bottleneck,
            @Nullable String bottleneckReason) {
        static FlowJson of(Flow flow) {
            Optional<Flow.Bottleneck> bottleneck = Optional.ofNullable(flow.bottleneck());
            return new FlowJson(
                    flow.at(),
                    flow.recordsPerSecond(),
                    flow.backlog(),
                    flow.watermarkLagMs(),
                    bottleneck.map(Flow.Bottleneck::operator).orElse(null),
                    bottleneck
                            .map(Flow.Bottleneck::reason)
                            .map(Flow.Reason::toString)
                            .orElse(null));
        }
    }

    /** Newest first. */
    public Page<FlowJson> flow(UUID run, @Nullable String since, Paging paging) {
        Listing listing = new Listing("SELECT * FROM flow")
                .where("run = ?", run)
                .where("at >= ?", Params.time("since", since, clock.instant()))
                .newestFirst("at", "run");
        return database.read(handle -> listing.page(handle, paging, FlowJson.class));
    }
}
