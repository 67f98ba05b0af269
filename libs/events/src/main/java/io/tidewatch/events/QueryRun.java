package io.tidewatch.events;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest start of a Structured Streaming query.
 *
 * @param name its id, if it has no name
 * @param id the same after a restart only if the query has found its checkpoint
 * @param since when a poller first saw this start with this status
 * @param batchId of the last batch that it has finished
 * @param location of its checkpoint, as the Spark plugin tells it
 * @param replacedId the id that a query of this name had in this driver before
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record QueryRun(
        String name,
        String id,
        String runId,
        Status status,
        Instant since,
        @Nullable Long batchId,
        @Nullable String location,
        @Nullable String replacedId,
        @Nullable Batches batches)
        implements QueryRunBuilder.With {
    public enum Status {
        @JsonProperty("running")
        RUNNING,
        @JsonProperty("stopped")
        STOPPED,
        @JsonProperty("failed")
        FAILED
    }

    /**
     * The batches of this start that the driver still lists.
     *
     * @param runningMs how long the unfinished one has run, or 0
     * @param longestMs of the finished ones
     * @param intervalMs the shortest time between two starts, which is at least the trigger's interval
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @RecordBuilder
    public record Batches(
            long firstId,
            Instant firstAt,
            long runningMs,
            @Nullable Long longestMs,
            @Nullable Long intervalMs) implements QueryRunBatchesBuilder.With {
        public Batches {
            firstAt = Times.checked(firstAt, "firstAt");
        }

        public boolean runsFarLongerThanUsual() {
            return runningMs > 3 * requireNonNullElse(longestMs, 0L);
        }
    }

    public QueryRun {
        name = Text.name(requireNonNull(name, "name"));
        id = Text.name(requireNonNull(id, "id"));
        runId = Text.name(requireNonNull(runId, "runId"));
        requireNonNull(status, "status");
        since = Times.checked(since, "since");
        location = location == null || !Text.isPath(location) ? null : Masking.ofPath(location);
        replacedId = replacedId == null ? null : Text.name(replacedId);
    }

    /** For a query with the same id. */
    QueryRun updatedBy(QueryRun later) {
        return later.withSince(runId.equals(later.runId) && status == later.status ? since : later.since)
                .withLocation(later.location == null ? location : later.location)
                .withReplacedId(later.replacedId == null ? replacedId : later.replacedId);
    }

    public boolean runs() {
        return status == Status.RUNNING;
    }

    public boolean hasAName() {
        return !name.equals(id);
    }
}
