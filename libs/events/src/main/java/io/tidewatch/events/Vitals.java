package io.tidewatch.events;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How well a live job works. A part is null while the cluster has not said.
 *
 * @param starved it counts as RUNNING, but its tasks wait for slots or are still starting: some of a streaming
 *     job's, or all of a batch job's
 * @param changedAt its last change of state, by the engine's clock
 * @param checkpointing null for a batch job too
 * @param streaming only for Spark, once it is seen streaming
 * @param failures when its tasks failed, by the engine's clock, oldest first, as far as the engine remembers
 * @param flow the latest reading
 * @param labels those that the job gives itself
 * @param waitsForSlots it does not work, because Flink has no TaskManager for some of its tasks
 * @param stall why it makes no progress, though it has not failed. Its time is when a poller first found that.
 */
@RecordBuilder
public record Vitals(
        boolean starved,
        @Nullable Instant changedAt,
        @Nullable Checkpointing checkpointing,
        @Nullable Checkpoints checkpoints,
        @Nullable Load load,
        @Nullable Streaming streaming,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Failure> failures,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JobType type,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Flow flow,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, String> labels,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JobDefinition definition,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean waitsForSlots,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Cause stall)
        implements VitalsBuilder.With {
    public static final int MAX_FAILURES = 20;
    public static final Vitals UNKNOWN = VitalsBuilder.builder().build();

    /**
     * A streaming job's checkpoint settings.
     *
     * @param intervalMs with the least pause taken into account; null if it takes no periodic checkpoints
     * @param changelog its state backend writes a changelog
     */
    public record Checkpointing(
            @Nullable Long intervalMs,
            long timeoutMs,
            boolean retained,
            boolean inMemory,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean changelog) {
        private static final long LONGEST_MS = Duration.ofDays(3_650).toMillis();

        /** People write the largest number to mean "never", and sums of it overflow. */
        public Checkpointing {
            intervalMs = intervalMs == null || intervalMs <= 0 || intervalMs >= LONGEST_MS ? null : intervalMs;
            timeoutMs = Math.max(0, Math.min(timeoutMs, LONGEST_MS));
        }
    }

    /**
     * How its checkpoints go.
     *
     * @param bytes of the last that completed, as is {@code durationMs}
     * @param failure why the last of those in a row failed
     * @param overdueAt when the poller last saw that none had completed for two intervals
     */
    public record Checkpoints(
            long bytes,
            long durationMs,
            int failedInARow,
            @Nullable String failure,
            @Nullable Instant overdueAt) {
        public Checkpoints {
            failure = failure == null ? null : Text.message(failure);
            overdueAt = overdueAt == null ? null : Times.checked(overdueAt, "overdueAt");
        }
    }

    /**
     * A reading at its sources.
     *
     * @param backpressure the share of its time, 0 to 100, that the worst subtask waits for those after it
     * @param pendingRecords of all sources that tell
     */
    public record Load(Instant at, int backpressure, long pendingRecords) {
        public Load {
            at = Times.checked(requireNonNull(at, "at"), "at");
        }
    }

    /** A task failed. It is {@code repeated} if it had just been restarted after a failure, and its own code failed again. */
    public record Failure(Instant at, boolean repeated) {
        /** One incident, such as a lost TaskManager, fails all the regions that it hits within this time. */
        public static final Duration ONE_INCIDENT = Duration.ofSeconds(2);

        public Failure {
            at = Times.checked(at, "at");
        }
    }

    public Vitals {
        changedAt = changedAt == null ? null : Times.checked(changedAt, "changedAt");
        failures = failures == null
                ? null
                : failures.stream()
                        .sorted(comparing(Failure::at))
                        .skip(Math.max(0, failures.size() - MAX_FAILURES))
                        .toList();
        labels = labels == null ? null : JobLabels.bounded(labels);
    }

    /** Keeps the earlier values that a poller which has just taken over the job has not read yet. */
    public Vitals updatedBy(Vitals later) {
        return new Vitals(
                later.starved,
                later.changedAt == null ? changedAt : later.changedAt,
                later.checkpointing == null ? checkpointing : later.checkpointing,
                later.checkpoints == null ? checkpoints : later.checkpoints,
                later.load == null ? load : later.load,
                later.streaming == null
                        ? streaming
                        : streaming == null ? later.streaming : streaming.updatedBy(later.streaming),
                // Not kept: a JobManager that has taken over has had none of them.
                later.failures,
                later.type == null ? type : later.type,
                later.flow == null ? flow : later.flow,
                later.labels == null ? labels : later.labels,
                later.definition == null
                        ? definition
                        : definition == null ? later.definition : definition.updatedBy(later.definition),
                later.waitsForSlots,
                later.stall);
    }

    public boolean isStalledBy(Cause.Finding finding) {
        return stall != null && stall.finding() == finding;
    }
}
