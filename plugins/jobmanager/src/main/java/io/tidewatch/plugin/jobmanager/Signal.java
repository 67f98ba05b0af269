package io.tidewatch.plugin.jobmanager;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One message to the poller: a JSON object. docs/plugin.md describes the fields. */
final class Signal {
    private static final int MAX_TRACE_PART = 8_000;
    private static final String CAUSED_BY = "\nCaused by: ";

    private final Map<String, Object> fields = new LinkedHashMap<>();

    /** Each of {@code snapshots} is about one job. */
    static Signal heartbeat(List<Signal> snapshots) {
        return snapshots.isEmpty() ? new Signal() : new Signal().with("snapshots", snapshots);
    }

    static Signal about(String jobId) {
        return new Signal().with("jobId", jobId);
    }

    /** The value is a Long, a String, a Throwable or a list of signals. */
    Signal with(String name, Object value) {
        fields.put(name, value);
        return this;
    }

    /** Printing a Throwable runs the job's own code, so do not call this on one of Flink's threads. */
    String toJson() {
        StringJoiner json = new StringJoiner(",", "{", "}");
        fields.forEach((name, value) -> json.add(quoted(name) + ":" + toJson(value)));
        return json.toString();
    }

    private static String toJson(Object value) {
        if (value instanceof List) {
            return ((List<?>) value)
                    .stream().map(item -> ((Signal) item).toJson()).collect(joining(",", "[", "]"));
        }
        return value instanceof Long
                ? value.toString()
                : quoted(value instanceof Throwable ? trace((Throwable) value) : value.toString());
    }

    /** A long one keeps its start, and the start of its root cause. */
    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        String trace = text.toString();
        int root = trace.lastIndexOf(CAUSED_BY);
        return root <= MAX_TRACE_PART
                ? part(trace, 0, 2 * MAX_TRACE_PART)
                : part(trace, 0, MAX_TRACE_PART) + part(trace, root, MAX_TRACE_PART);
    }

    private static String part(String text, int from, int length) {
        return text.substring(from, Math.min(text.length(), from + length));
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == '"' || next == '\\') {
                json.append("\\u00")
                        .append(Character.forDigit(next / 16, 16))
                        .append(Character.forDigit(next % 16, 16));
            } else {
                json.append(next);
            }
        }
        return json.append('"').toString();
    }
}
