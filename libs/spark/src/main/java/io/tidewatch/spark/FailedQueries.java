package io.tidewatch.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Streaming.FailedQuery;
import io.tidewatch.replies.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Structured Streaming queries whose latest start ended with an error. */
public final class FailedQueries {

    /** More could make the event too large for Kafka. */
    private static final int MAX_TRACES = 3;

    private static final Pattern DESCRIPTION =
            Pattern.compile("\\A(?:(.*+)\\n)?id = ([\\w-]{36})\\nrunId = ([\\w-]{36})\\n");

    private FailedQueries() {}

    public static List<FailedQuery> fromPage(List<QueryRow> rows, Instant now) {
        List<FailedQuery> failed = new ArrayList<>();
        for (QueryRow row : rows) {
            Cause error = row.error();
            if (error != null) {
                failed.add(new FailedQuery(
                        row.name(),
                        row.runId(),
                        error.summary(),
                        now,
                        failed.size() < MAX_TRACES ? error.trace() : null));
            }
        }
        return failed;
    }

    /**
     * From the reply to {@link Queries#JOBS_ROUTE}, for a driver without the page of Structured Streaming. It shows only the failures of tasks.
     * Stopping a query also fails its job, but no task.
     */
    public static List<FailedQuery> fromJobs(byte[] body, Instant now) {
        List<JsonNode> newestFirst = Reply.list(body, "jobs")
                .valueStream()
                .sorted(Comparator.comparingLong(
                                (JsonNode job) -> job.path("jobId").asLong())
                        .reversed())
                .toList();
        Set<String> seen = new HashSet<>();
        List<FailedQuery> failed = new ArrayList<>();
        for (JsonNode job : newestFirst) {
            Matcher query = DESCRIPTION.matcher(job.path("description").asText());
            if (!query.find()) {
                continue;
            }
            String name = query.group(1) == null || query.group(1).isEmpty() ? query.group(2) : query.group(1);
            if (seen.add(name)
                    && job.path("status").asText().equals("FAILED")
                    && job.path("numFailedTasks").asInt() > 0) {
                String error = "Its Spark job " + job.path("jobId").asLong() + " failed. The driver's log says why.";
                failed.add(new FailedQuery(name, query.group(3), error, now, null));
            }
        }
        return failed;
    }
}
