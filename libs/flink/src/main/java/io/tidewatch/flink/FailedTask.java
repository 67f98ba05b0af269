package io.tidewatch.flink;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Cause;
import io.tidewatch.events.CauseBuilder;
import io.tidewatch.events.Text;
import io.tidewatch.events.Vitals;
import io.tidewatch.replies.Reply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a failure's task, TaskManager and labels in the reply to {@code /jobs/<id>/exceptions}. */
final class FailedTask {
    /** The history can date a failure a little earlier than the reply's root does. An earlier attempt is older. */
    private static final long SAME_FAILURE_MS = 500;

    private static final int MAX_TASKS = 50;
    private static final int COMPARED_CHARACTERS = 200;

    private static final Pattern ATTEMPT = Pattern.compile(" - execution #\\d+$");

    private FailedTask() {}

    static Cause addedTo(Cause cause, JsonNode reply) {
        List<JsonNode> entries = reply.at("/exceptionHistory/entries")
                .valueStream()
                .limit(Vitals.MAX_FAILURES)
                .filter(entry -> isEntryOf(cause, entry))
                .limit(1)
                .toList();
        // A final failure's entry has no task, and neither has the history yet while the job restarts.
        Stream<JsonNode> tasks = Stream.concat(
                        entries.stream()
                                .flatMap(entry ->
                                        entry.path("concurrentExceptions").valueStream()),
                        reply.path("all-exceptions").valueStream())
                .limit(MAX_TASKS)
                .filter(task -> isPartOf(cause, task));
        Optional<JsonNode> failed = Stream.concat(entries.stream(), tasks)
                .filter(entry -> name(entry) != null)
                .findFirst();
        return CauseBuilder.builder(cause)
                .task(failed.map(FailedTask::name).orElse(null))
                .worker(failed.map(FailedTask::worker).orElse(null))
                .labels(Stream.concat(entries.stream(), failed.stream())
                        .map(FailedTask::labels)
                        .filter(labels -> !labels.isEmpty())
                        .findFirst()
                        .orElse(Map.of()))
                .build();
    }

    /** An entry of the history. */
    static Cause of(JsonNode entry) {
        return causeIn(entry)
                .withAt(Reply.time(entry, "timestamp").orElse(null))
                .withTask(name(entry))
                .withWorker(worker(entry))
                .withLabels(labels(entry));
    }

    /** In a restart loop an older entry has the same text, but may be of another task. */
    private static boolean isEntryOf(Cause cause, JsonNode entry) {
        boolean older = cause.at() != null
                && entry.path("timestamp").asLong() < cause.at().toEpochMilli() - SAME_FAILURE_MS;
        return !older && causeIn(entry).trace().equals(cause.trace());
    }

    /** Whether the task's own exception is the failure, or what the failure wraps. */
    private static boolean isPartOf(Cause cause, JsonNode task) {
        Cause own = causeIn(task);
        String firstLine = own.trace().lines().findFirst().orElse("");
        return own.summary().equals(cause.summary())
                && cause.trace().contains(firstLine.substring(0, Math.min(firstLine.length(), COMPARED_CHARACTERS)));
    }

    private static Cause causeIn(JsonNode entry) {
        return Cause.of(text(entry, "stacktrace", "exception").orElse(""), null);
    }

    /** Without the number of the attempt, which only the history has. */
    static @Nullable String name(JsonNode entry) {
        return text(entry, "taskName", "task")
                .map(name -> ATTEMPT.matcher(name).replaceFirst(""))
                .orElse(null);
    }

    /** On YARN and in Kubernetes the id names a container or a pod, and not its host. */
    private static @Nullable String worker(JsonNode entry) {
        Optional<String> address = text(entry, "endpoint", "location").map(Text::name);
        Optional<String> id = text(entry, "taskManagerId").map(Text::name);
        if (id.isEmpty() || address.isEmpty()) {
            return id.or(() -> address).orElse(null);
        }
        String host = address.get().substring(0, address.get().lastIndexOf(':') + 1);
        return id.get().startsWith(host) ? id.get() : id.get() + " @ " + address.get();
    }

    private static Map<String, String> labels(JsonNode entry) {
        return entry.path("failureLabels")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, label -> label.getValue().asText()));
    }

    /** The first of these fields that is set. */
    private static Optional<String> text(JsonNode entry, String... fields) {
        return Stream.of(fields)
                .flatMap(field -> Stream.ofNullable(entry.path(field).textValue()))
                .filter(text -> !text.isBlank() && !text.equals("(unassigned)"))
                .findFirst();
    }
}
