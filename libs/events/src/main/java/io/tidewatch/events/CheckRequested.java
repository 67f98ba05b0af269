package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Asks the archive service what a run can be restored from.
 *
 * @param source whose Hadoop profile to use
 * @param earlier counts only if {@code run} turns out never to have had a snapshot
 * @param survey one of many, for a list of leftovers: it waits apart from alerts, and measures the run's directory
 * @param deadline after which nobody needs the answer
 * @param brokers the names of those in the settings that match the job
 * @param watch set if no alert or person waits for it. For a live run, the answer is then a {@link DataChecked}.
 */
@RecordBuilder
public record CheckRequested(
        UUID id,
        String source,
        Traces run,
        @Nullable Traces earlier,
        boolean survey,
        Instant requestedAt,
        Instant deadline,
        List<String> brokers,
        @Nullable Watch watch)
        implements Event, CheckRequestedBuilder.With {

    /**
     * What is known of where a run's snapshots are.
     *
     * @param from the run's start by the JobManager's clock. {@code until} is a little after its end.
     * @param checkpointRoot from the cluster's settings
     * @param endSeenAt when it had surely ended, by Tidewatch's clock
     * @param queries null unless it is a Spark stream
     */
    public record Traces(
            UUID runId,
            String jobId,
            JobState state,
            @Nullable Instant endedAt,
            Instant from,
            @Nullable Instant until,
            Snapshots snapshots,
            @Nullable String checkpointRoot,
            @Nullable Instant endSeenAt,
            @Nullable DirectoryUse use,
            @Nullable List<Query> queries) {
        public Traces {
            requireNonNull(runId, "runId");
            requireNonNull(jobId, "jobId");
            requireNonNull(state, "state");
            requireNonNull(from, "from");
            requireNonNull(snapshots, "snapshots");
            checkpointRoot = checkpointRoot == null ? null : Masking.ofPath(checkpointRoot);
        }

        /** Where its checkpoints go: beside the last one that it reported, or else where its cluster's settings say. */
        public Optional<String> directory() {
            return CheckpointPaths.directoryOf(jobId, snapshots, checkpointRoot, use != null && use.flat());
        }
    }

    /** A query of Structured Streaming. {@code resumedAfter} is the last batch before its latest start. */
    public record Query(
            String name,
            String id,
            @Nullable String location,
            @Nullable Long resumedAfter) {
        public Query {
            requireNonNull(name, "name");
            requireNonNull(id, "id");
            location = location == null ? null : Masking.ofPath(location);
        }
    }

    /** {@code origin} is the path that the run was restored from, until that has been read. For Spark it is empty: each query has its own. */
    public record Watch(@Nullable String origin, boolean operators) {}

    public CheckRequested {
        brokers = brokers == null ? List.of() : brokers;
        requireNonNull(id, "id");
        requireNonNull(source, "source");
        requireNonNull(run, "run");
        requestedAt = Times.checked(requestedAt, "requestedAt");
        deadline = Times.checked(deadline, "deadline");
    }

    @Override
    public String key() {
        return run.jobId();
    }

    @Override
    public Instant time() {
        return requestedAt;
    }
}
