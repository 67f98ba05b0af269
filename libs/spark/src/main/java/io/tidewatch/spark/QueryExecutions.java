package io.tidewatch.spark;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.QueryRun;
import io.tidewatch.replies.Reply;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the driver's SQL executions show of one start of a query. Unlike its jobs, they also cover the time that a batch spends on the driver.
 *
 * @param lastFinished the id of that batch
 */
public record QueryExecutions(@Nullable Long lastFinished, QueryRun.Batches batches) {
    /** Spark keeps 1,000 by default. */
    public static final String ROUTE = "/sql?details=false&planDescription=false&length=10000";

    private static final Pattern OF_A_BATCH = Pattern.compile("(?m)^runId = ([\\w-]{36})\\nbatch = (\\d{1,18})$");

    /** One execution covers the batch. With foreachBatch there are more inside it. */
    private record Batch(long id, long startedAt, long durationMs, String status) {
        Batch orIfLonger(Batch other) {
            return other.durationMs > durationMs ? other : this;
        }
    }

    /** By the query's run id. */
    public static Map<String, QueryExecutions> read(byte[] body) {
        Map<String, Map<Long, Batch>> byRun = new HashMap<>();
        for (JsonNode execution : Reply.list(body, "executions")) {
            Matcher query = OF_A_BATCH.matcher(execution.path("description").asText());
            if (query.find()) {
                Batch batch = new Batch(
                        Long.parseLong(query.group(2)),
                        OutputOperation.Span.millis(execution, "submissionTime"),
                        Reply.count(execution.path("duration")),
                        execution.path("status").asText());
                byRun.computeIfAbsent(query.group(1), unused -> new TreeMap<>())
                        .merge(batch.id(), batch, Batch::orIfLonger);
            }
        }
        return byRun.entrySet().stream()
                .collect(toMap(
                        Map.Entry::getKey, run -> of(List.copyOf(run.getValue().values()))));
    }

    private static QueryExecutions of(List<Batch> oldestFirst) {
        Batch first = oldestFirst.get(0);
        Batch last = oldestFirst.get(oldestFirst.size() - 1);
        List<Batch> finished = oldestFirst.stream()
                .filter(batch -> batch.status().equals("COMPLETED"))
                .toList();
        return new QueryExecutions(
                last.status().equals("COMPLETED")
                        ? Long.valueOf(last.id())
                        : last.id() > 0 ? Long.valueOf(last.id() - 1) : null,
                new QueryRun.Batches(
                        first.id(),
                        Instant.ofEpochMilli(first.startedAt()),
                        last.status().equals("RUNNING") ? last.durationMs() : 0,
                        finished.stream()
                                .map(Batch::durationMs)
                                .max(Long::compare)
                                .orElse(null),
                        // The first batch starts at once, and only the later ones on the trigger.
                        IntStream.range(2, oldestFirst.size())
                                .mapToObj(index -> oldestFirst.get(index).startedAt()
                                        - oldestFirst.get(index - 1).startedAt())
                                .min(Long::compare)
                                .orElse(null)));
    }
}
