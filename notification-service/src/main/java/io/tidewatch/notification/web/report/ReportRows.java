package io.tidewatch.notification.web.report;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a report is made from. Times are milliseconds since the epoch, by our clock. */
public final class ReportRows {
    /** A job that is not started again within this time has been given up. */
    public static final Duration LONGEST_DOWNTIME = Duration.ofDays(7);

    private ReportRows() {}

    public record JobRow(
            UUID id, UUID newestRun, String name, String source, String scope, Map<String, String> labels) {}

    /** {@code watchedSince} is null for an archive directory, whose runs were never seen live. */
    public record ClusterRow(String id, int shard, @Nullable Instant watchedSince, boolean removed) {}

    /**
     * A run that matters for the report.
     *
     * @param end null while it is live
     * @param leftItsJobDown it is a stream that failed or was lost
     * @param nextStart of its job's next run that worked, if it left its job down
     * @param kind of its failure, if it failed with a cause
     */
    public record RunRow(
            UUID id,
            UUID job,
            String cluster,
            long start,
            @Nullable Long end,
            boolean ran,
            boolean failed,
            int restarts,
            boolean leftItsJobDown,
            @Nullable Long nextStart,
            @Nullable String kind) {}

    /** {@code paged} means that a receiver took a message about it. */
    public record AlertRow(
            String rule, Instant startedAt, @Nullable Instant acknowledgedAt, boolean paged, List<UUID> jobs) {}
}
