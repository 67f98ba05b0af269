package io.tidewatch.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Flow;
import io.tidewatch.events.Streaming;
import io.tidewatch.replies.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What a driver tells of Structured Streaming, which has no route of its own. */
public final class Queries {
    public static final String JOBS_ROUTE = "/jobs";
    public static final String METRICS_PATH = "/metrics/json/";

    private static final Pattern OF_A_QUERY = Pattern.compile("(?m)^runId = [\\w-]{36}\\s+batch = ");
    private static final String PREFIX = ".driver.spark.streaming.";
    private static final String LATENCY = ".latency";

    private Queries() {}

    /** From the reply to {@link #JOBS_ROUTE}. */
    public static boolean anyRan(byte[] jobs) {
        return Reply.list(jobs, "jobs")
                .valueStream()
                .anyMatch(job ->
                        OF_A_QUERY.matcher(job.path("description").asText()).find());
    }

    /** From the reply to {@link #METRICS_PATH}. */
    public static List<Streaming.Query> read(byte[] metrics) {
        JsonNode gauges = Reply.field(Reply.parse(metrics), "gauges", JsonNode::isObject);
        return gauges.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> key.endsWith(LATENCY))
                .map(key -> key.substring(0, key.length() - LATENCY.length()))
                .filter(query -> query.contains(PREFIX))
                .sorted()
                .map(query -> new Streaming.Query(
                        query.substring(query.indexOf(PREFIX) + PREFIX.length()),
                        rate(gauges.path(query + ".inputRate-total")),
                        rate(gauges.path(query + ".processingRate-total")),
                        Reply.count(gauges.path(query + LATENCY).path("value"))))
                .toList();
    }

    /**
     * The gauges show only each query's last batch. A rate of 0 there does not prove that nothing was read between two
     * readings, so it never counts as a source that ran dry.
     */
    public static Flow flow(List<Streaming.Query> queries, Instant at) {
        if (queries.isEmpty()) {
            return Flow.unknown(at);
        }
        double rate = queries.stream().mapToDouble(Streaming.Query::inputRate).sum();
        long delayMs =
                queries.stream().mapToLong(Streaming.Query::latencyMs).max().orElseThrow();
        return Flow.unknown(at).withRecordsPerSecond(rate).withWatermarkLagMs(delayMs);
    }

    /** It is NaN for a batch that took no time. */
    private static double rate(JsonNode gauge) {
        double value = gauge.path("value").asDouble();
        return Double.isFinite(value) ? value : 0;
    }
}
