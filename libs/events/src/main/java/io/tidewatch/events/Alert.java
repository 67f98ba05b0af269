package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An alert as the API, the webhooks and the alerts topic show it.
 *
 * @param job null for an alert about Tidewatch itself
 * @param cause of a run that has failed several times in a row, the failure that began it
 * @param latestCause the last of those failures, if it is another
 * @param restorePoint that of the run, for an alert about exactly one
 * @param storm the storm alert that was sent to a receiver in place of this one
 * @param muted why no receiver is notified
 * @param runs the first {@value #MAX_RUNS} of the {@code runCount} runs that it is about
 * @param update this message follows an earlier "firing", because a cause or a restore point came late
 * @param diagnosis null where there is no failure. A storm has one if all its jobs have the same.
 * @param groups the jobs of a storm by their diagnosis, the largest group first
 * @param recovery null unless a recovery policy covers its run
 * @param downtimeMs from its run's failure to the start of the next run, once job-failed has resolved
 * @param labels those that all its jobs have
 * @param changes how its run differs from the run before it, if it started in the hour before the alert
 * @param acknowledgedBy null also for someone who gave no name, as is {@code closedBy}
 * @param message only in a delivery to a receiver that has a template or mentions
 */
@RecordBuilder
public record Alert(
        UUID id,
        String rule,
        Severity severity,
        State state,
        String summary,
        Instant startedAt,
        @Nullable Instant resolvedAt,
        @Nullable Job job,
        @Nullable String cause,
        @Nullable RestorePoint restorePoint,
        List<AffectedRun> runs,
        int runCount,
        String url,
        List<Link> links,
        @Nullable String source,
        @Nullable UUID storm,
        @Nullable String muted,
        @Nullable Instant acknowledgedAt,
        boolean update,
        @Nullable Diagnosis diagnosis,
        List<StormGroup> groups,
        @Nullable RecoveryStatus recovery,
        @Nullable Long downtimeMs,
        Map<String, String> labels,
        List<RunChange> changes,
        @Nullable String latestCause,
        @Nullable String acknowledgedBy,
        @Nullable String closedBy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Message message)
        implements Event, AlertBuilder.With {
    public static final int MAX_RUNS = 25;

    public Alert {
        requireNonNull(id, "id");
        requireNonNull(state, "state");
        requireNonNull(startedAt, "startedAt");
        // A message that an earlier release has stored is sent again as it is.
        summary = summary == null ? "" : Masking.ofName(summary);
        cause = cause == null ? null : Masking.of(cause);
        groups = groups == null ? List.of() : groups;
        changes = changes == null ? List.of() : changes;
        labels = JobLabels.masked(labels);
    }

    public enum State {
        @JsonProperty("firing")
        FIRING,
        @JsonProperty("resolved")
        RESOLVED
    }

    /** The name and the job id are null for an alert about several runs of the cluster. */
    public record Job(@Nullable String name, @Nullable String jobId, String cluster) {
        public Job {
            name = name == null ? null : Text.name(name);
        }
    }

    /** A page that helps with it. */
    public record Link(String title, String url) {}

    public record AffectedRun(
            UUID id, String name, String jobId, RestorePoint restorePoint, Map<String, String> labels) {
        public AffectedRun {
            name = Text.name(name);
            labels = JobLabels.masked(labels);
        }
    }

    /** What a receiver's template made of the alert, and whom its routes mention. A null part is the usual one. */
    public record Message(@Nullable String title, @Nullable String text, List<String> mentions) {
        public Message {
            title = title == null ? null : Masking.of(title);
            text = text == null ? null : Masking.of(text);
        }
    }

    @Override
    public EventType type() {
        return state == State.FIRING ? EventType.ALERT_FIRED : EventType.ALERT_RESOLVED;
    }

    @Override
    public String key() {
        return id.toString();
    }

    @Override
    public Instant time() {
        return resolvedAt == null ? startedAt : resolvedAt;
    }
}
