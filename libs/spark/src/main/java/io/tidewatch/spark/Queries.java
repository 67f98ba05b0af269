package io.tidewatch.spark;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Streaming;
import io.tidewatch.replies.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a driver tells of Structured Streaming, which has no route of its own. */
public final class Queries {
    public static final String JOBS_ROUTE = "/jobs";
    public static final String METRICS_PATH = "/metrics/json/";

    private static final Pattern OF_A_QUERY = Pattern.compile("(?m)^runId = [\\w-]{36}\\s+batch = ");
    private static final String PREFIX = ".driver.spark.streaming.";
    private static final String LATENCY = ".latency";

    private static final String LOCATIONS = ".CheckpointPlugin.locations";

    /** A wrong timestamp can put a watermark past the times that an event takes. */
    private static final long LAST_WATERMARK =
            Instant.parse("9000-01-01T00:00:00Z").toEpochMilli();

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
                        Reply.count(gauges.path(query + LATENCY).path("value")),
                        watermark(gauges.path(query + ".eventTime-watermark")),
                        Reply.count(gauges.path(query + ".states-usedBytes").path("value"))))
                .toList();
    }

    /** From the same reply: the checkpoint locations that the Spark plugin tells, by the query's id. */
    public static Map<String, String> locations(byte[] metrics) {
        return Reply.parse(metrics)
                .path("gauges")
                .propertyStream()
                .filter(gauge -> gauge.getKey().endsWith(LOCATIONS))
                .flatMap(gauge -> gauge.getValue().path("value").asText().lines())
                .map(line -> line.split(" ", 2))
                .filter(pair -> pair.length == 2)
                .collect(toMap(pair -> pair[0], pair -> pair[1], (first, again) -> first));
    }

    /** It is 0 for a query without one. */
    private static @Nullable Instant watermark(JsonNode gauge) {
        long millis = gauge.path("value").asLong();
        return millis > 0 ? Instant.ofEpochMilli(Math.min(millis, LAST_WATERMARK)) : null;
    }

    /** It is NaN for a batch that took no time. */
    private static double rate(JsonNode gauge) {
        double value = gauge.path("value").asDouble();
        return Double.isFinite(value) ? value : 0;
    }
}
