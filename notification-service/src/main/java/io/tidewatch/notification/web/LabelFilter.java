package io.tidewatch.notification.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tidewatch.events.JobLabels;
import io.tidewatch.events.Json;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code label} parameters of a request, each such as team=payments. A job must have all of them.
 *
 * @param typed as they were given, without the empty ones
 * @param error empty if they are right
 */
public record LabelFilter(List<String> typed, Map<String, String> wanted, String error) {
    public static final LabelFilter NONE = of(List.of());

    public static LabelFilter of(List<String> parameters) {
        List<String> typed =
                parameters.stream().map(Params::search).filter(Objects::nonNull).toList();
        Map<String, String> wanted = new TreeMap<>();
        for (String text : typed) {
            List<String> pair = Stream.of(text.split("=", 2)).map(String::strip).toList();
            if (pair.size() < 2 || !JobLabels.isKey(pair.get(0)) || !JobLabels.isValue(pair.get(1))) {
                return new LabelFilter(typed, Map.of(), "label must be a key and a value, such as team=payments.");
            }
            if (!wanted.computeIfAbsent(pair.get(0), key -> pair.get(1)).equals(pair.get(1))) {
                return new LabelFilter(
                        typed, Map.of(), "label names " + pair.get(0) + " twice, and a job has only one value for it.");
            }
        }
        return new LabelFilter(typed, wanted, "");
    }

    /** Throws a problem if they are wrong. */
    public static LabelFilter checked(List<String> parameters) {
        LabelFilter filter = of(parameters);
        if (filter.isWrong()) {
            throw ProblemException.badRequest(filter.error);
        }
        return filter;
    }

    public boolean isWrong() {
        return !error.isEmpty();
    }

    public boolean matches(Map<String, String> labels) {
        return labels.entrySet().containsAll(wanted.entrySet());
    }

    /** For PostgreSQL's {@code @>} on a job's labels. Null if it selects all. */
    public @Nullable String ofJob() {
        return wanted.isEmpty() ? null : Json.write(wanted);
    }

    /** The same on an alert's labels. One of its jobs is enough. */
    public @Nullable String ofAlert() {
        return wanted.isEmpty() ? null : Json.write(Map.of("byJob", List.of(Map.of("all", wanted))));
    }

    /** For a link: empty, or a query that starts with {@code first}. */
    public String query(String first) {
        return wanted.isEmpty()
                ? ""
                : wanted.entrySet().stream()
                        .map(label -> "label=" + URLEncoder.encode(label.getKey() + "=" + label.getValue(), UTF_8))
                        .collect(joining("&", first, ""));
    }

    /** The address with these labels in its query. */
    public String addedTo(String address) {
        int end = address.contains("#") ? address.indexOf('#') : address.length();
        return address.substring(0, end) + query(address.contains("?") ? "&" : "?") + address.substring(end);
    }
}
