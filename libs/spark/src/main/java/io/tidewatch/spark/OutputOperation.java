package io.tidewatch.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Streaming;
import io.tidewatch.replies.BadReplyException;
import io.tidewatch.replies.Reply;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One entry of a batch's {@code /operations}. */
public record OutputOperation(int id, String name, long durationMs, List<Integer> jobIds) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'GMT'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** When a Spark job ran, in milliseconds. */
    public record Span(long start, long end) {
        public static String route(int jobId) {
            return "/jobs/" + jobId;
        }

        public static Span read(byte[] body) {
            JsonNode job = Reply.parse(body);
            return new Span(millis(job, "submissionTime"), millis(job, "completionTime"));
        }

        static long millis(JsonNode job, String field) {
            try {
                return TIME.parse(Reply.text(job, field), Instant::from).toEpochMilli();
            } catch (DateTimeException | ArithmeticException e) {
                throw new BadReplyException("the reply has no usable \"" + field + "\"", e);
            }
        }
    }

    public static String route(Instant batch) {
        return BatchList.ROUTE + "/" + batch.toEpochMilli() + "/operations";
    }

    public static List<OutputOperation> readAll(byte[] body) {
        return Reply.list(body, "operations")
                .valueStream()
                .map(operation -> new OutputOperation(
                        Reply.count(operation.path("outputOpId")),
                        Reply.text(operation, "name"),
                        Reply.count(operation.path("duration")),
                        operation.path("jobIds").valueStream().map(Reply::count).toList()))
                .sorted(Comparator.comparingInt(OutputOperation::id))
                .toList();
    }

    /** Driver time is the time in which none of the operation's jobs ran. Jobs may overlap. */
    public Streaming.Operation split(Map<Integer, Span> jobs) {
        long covered = 0;
        long until = Long.MIN_VALUE;
        for (Span span : jobIds.stream()
                .map(jobs::get)
                .sorted(Comparator.comparingLong(Span::start))
                .toList()) {
            covered += Math.max(0, span.end() - Math.max(until, span.start()));
            until = Math.max(until, span.end());
        }
        long executors = Math.min(covered, durationMs);
        return new Streaming.Operation(id, name, executors, durationMs - executors);
    }
}
