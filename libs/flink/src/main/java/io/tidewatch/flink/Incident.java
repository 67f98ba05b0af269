package io.tidewatch.flink;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The failures that led up to a job's latest one, with no recovery in between. Times are by the JobManager's clock.
 *
 * @param since the oldest of them that Flink lists
 * @param earlier the first few, oldest first. Of equal ones in a row, only the newest.
 */
public record Incident(Instant since, List<Cause> earlier) {
    public static final Incident NONE = new Incident(Instant.MAX, List.of());

    /** Flink waits up to 1 min before a restart by default, and the job must then restore its state. */
    private static final Duration LONGEST_GAP = Duration.ofMinutes(2);

    /** Flink waits 5 min for a slot by default. */
    private static final Duration LONGEST_WAIT_FOR_SLOTS = Duration.ofMinutes(10);

    /** A checkpoint that is seen late can show that the first ones were an incident of their own. */
    private static final int MAX_EARLIER = 8;

    /** Until it misses its heartbeats, Flink deploys tasks to a TaskManager that has died. */
    private static final List<String> NO_SLOT = List.of(
            "NoResourceAvailableException",
            "TaskSubmissionException",
            "[RemoteRpcInvocation(TaskExecutorGateway.submitTask");

    private static final Pattern NUMBERS = Pattern.compile("\\d+");

    /** Whether the attempt failed before its tasks ran, since it got no slot on a live TaskManager. */
    public static boolean gotNoSlot(String trace) {
        return NO_SLOT.stream().anyMatch(trace::contains);
    }

    static Incident before(Cause latest, List<JsonNode> newestFirst) {
        Instant since = latest.at();
        if (since == null) {
            return NONE;
        }
        String next = latest.trace();
        List<JsonNode> others = new ArrayList<>();
        for (JsonNode entry : newestFirst) {
            Instant at = Instant.ofEpochMilli(entry.path("timestamp").asLong());
            String trace = entry.path("stacktrace").asText();
            if (at.isBefore(since)) {
                if (at.plus(gapBefore(next)).isBefore(since)) {
                    break;
                }
                if (!isSameKind(trace, next)) {
                    others.add(0, entry);
                }
                since = at;
                next = trace;
            }
        }
        return new Incident(
                since, others.stream().limit(MAX_EARLIER).map(FailedTask::of).toList());
    }

    private static Duration gapBefore(String trace) {
        return gotNoSlot(trace) ? LONGEST_WAIT_FOR_SLOTS : LONGEST_GAP;
    }

    private static boolean isSameKind(String trace, String other) {
        return NUMBERS.matcher(Cause.rootCause(trace))
                .replaceAll("")
                .equals(NUMBERS.matcher(Cause.rootCause(other)).replaceAll(""));
    }

    /** Flink lists only 16 failures, so the first of a long loop is known only from an earlier reply, which ended with {@code last}. */
    public Incident continuing(Incident known, Cause last, Cause latest) {
        Instant lastAt = last.at();
        if (lastAt == null || since.isAfter(lastAt.plus(gapBefore(latest.trace())))) {
            return this;
        }
        Stream<Cause> newer = earlier.stream()
                .filter(cause -> cause.at() != null && cause.at().isAfter(lastAt));
        List<Cause> all = Stream.of(known.earlier.stream(), Stream.of(last), newer)
                .flatMap(part -> part)
                .toList();
        return new Incident(
                since,
                IntStream.range(0, all.size())
                        .filter(i -> i == all.size() - 1
                                || !isSameKind(
                                        all.get(i).trace(), all.get(i + 1).trace()))
                        .mapToObj(all::get)
                        .limit(MAX_EARLIER)
                        .toList());
    }

    /** A checkpoint before the latest failure shows that the job had recovered from those before it. */
    public Incident after(Instant checkpoint, @Nullable Instant latest) {
        return latest == null || checkpoint.isAfter(latest)
                ? this
                : new Incident(
                        since,
                        earlier.stream()
                                .filter(cause ->
                                        cause.at() != null && cause.at().isAfter(checkpoint))
                                .toList());
    }

    /** Empty if the latest is like it. */
    public Optional<Cause> first(Cause latest) {
        return earlier.stream().findFirst().filter(first -> !isSameKind(first.trace(), latest.trace()));
    }
}
