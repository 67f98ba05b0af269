package io.tidewatch.notification.web.stream;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Topic;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.ProblemException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which events a subscriber wants. Every part that is set must match. */
public record EventFilter(
        Set<EventType> types,
        @Nullable String source,
        @Nullable String cluster,
        @Nullable String job,
        LabelFilter labels) {
    private static final String PREFIX = "io.tidewatch.";

    /** The optional topics may not exist. */
    private static final List<EventType> STREAMED = Stream.of(EventType.values())
            .filter(type -> !type.topic().isOptional())
            .toList();

    /** A type may lack its prefix, and its verb. None means all. */
    public static Set<EventType> types(List<String> given) {
        Set<EventType> types = given.stream()
                .flatMap(list -> Stream.of(list.split(",")))
                .filter(name -> !name.isBlank())
                .flatMap(name -> typesNamed(name.strip()).stream())
                .collect(toSet());
        return types.isEmpty() ? Set.copyOf(STREAMED) : types;
    }

    private static List<EventType> typesNamed(String name) {
        String start = (name.startsWith(PREFIX) ? name : PREFIX + name) + ".";
        List<EventType> named = STREAMED.stream()
                .filter(type -> (type.wireName() + ".").startsWith(start))
                .toList();
        if (named.isEmpty()) {
            throw ProblemException.badRequest("type must be one of "
                    + STREAMED.stream()
                            .map(type -> type.wireName().substring(PREFIX.length()))
                            .collect(joining(", "))
                    + ", or the part before the dot.");
        }
        return named;
    }

    Set<Topic> topics() {
        return types.stream().map(EventType::topic).collect(toSet());
    }

    boolean passes(EventBatch.Item item) {
        JsonNode data = item.data();
        return types.contains(item.type())
                && has(data, source, "/cluster/source", "/directory/source", "/source")
                && has(data, cluster, "/cluster/id", "/job/cluster")
                && (has(data, job, "/job/name", "/job/jobId", "/run/jobId", "/jobId")
                        || data.path("runs").valueStream().anyMatch(run -> has(run, job, "/name", "/jobId")))
                && (labels.wanted().isEmpty() || item.labels().get().stream().anyMatch(labels::matches));
    }

    private static boolean has(JsonNode data, @Nullable String wanted, String... places) {
        return wanted == null
                || Stream.of(places)
                        .anyMatch(place -> place.endsWith("jobId")
                                ? wanted.equalsIgnoreCase(data.at(place).textValue())
                                : wanted.equals(data.at(place).textValue()));
    }
}
