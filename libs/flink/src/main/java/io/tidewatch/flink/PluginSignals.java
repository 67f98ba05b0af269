package io.tidewatch.flink;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Cause;
import io.tidewatch.events.JobState;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.events.Snapshot;
import io.tidewatch.replies.BadReplyException;
import io.tidewatch.replies.Reply;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what the JobManager plugin posts. It is trusted no more than a cluster's reply. */
public final class PluginSignals {
    private PluginSignals() {}

    public static PluginSignalled read(String cluster, byte[] body, Instant now) {
        JsonNode signal = Reply.parse(body);
        if (!signal.isObject()) {
            throw new BadReplyException("the signal is not an object");
        }
        if (!signal.has("jobId")) {
            return new PluginSignalled(cluster, null, null, null, now, completed(signal.path("snapshots")));
        }
        Cause failure = signal.has("trace")
                ? Cause.of(Reply.text(signal, "trace"), Reply.requiredTime(signal, "failedAt"))
                : null;
        return new PluginSignalled(
                cluster,
                Reply.text(signal, "jobId"),
                failure,
                signal.has("state") ? end(signal) : null,
                now,
                List.of());
    }

    private static List<PluginSignalled.Completed> completed(JsonNode snapshots) {
        return snapshots
                .valueStream()
                .flatMap(item -> Stream.ofNullable(snapshot(item, Reply.requiredTime(item, "snapshotAt")))
                        .map(snapshot -> new PluginSignalled.Completed(
                                Reply.text(item, "jobId"),
                                snapshot,
                                item.path("snapshotBytes").asLong(),
                                item.path("snapshotDurationMs").asLong())))
                .toList();
    }

    private static PluginSignalled.End end(JsonNode signal) {
        JobState state = Stream.of(JobState.FAILED, JobState.CANCELED, JobState.FINISHED)
                .filter(end -> end.name().equals(signal.path("state").textValue()))
                .findFirst()
                .orElseThrow(() -> new BadReplyException("the signal has no usable \"state\""));
        Instant at = Reply.requiredTime(signal, "endedAt");
        return new PluginSignalled.End(
                state,
                at,
                Reply.time(signal, "failingAt").orElse(null),
                snapshot(signal, Reply.time(signal, "snapshotAt").orElse(at)));
    }

    /** Flink gives words in place of a path for one in the JobManager's memory. */
    private static @Nullable Snapshot snapshot(JsonNode signal, Instant at) {
        String path = signal.path("snapshotPath").asText();
        if (!path.contains(":/")) {
            return null;
        }
        Snapshot.Kind kind = Checkpoints.isCheckpointPath(path) ? Snapshot.Kind.CHECKPOINT : Snapshot.Kind.SAVEPOINT;
        return new Snapshot(kind, Reply.number(signal, "snapshotId"), path, at, false);
    }
}
