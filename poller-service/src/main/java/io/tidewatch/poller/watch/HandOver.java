package io.tidewatch.poller.watch;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Cause;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the plugin has said of a job's end, for a JobManager that exits before it can be asked. The two parts arrive in
 * any order.
 *
 * @param inUse Flink has had its chance to answer
 */
public record HandOver(
        @Nullable Cause failure, PluginSignalled.@Nullable End end, Instant endReceivedAt, boolean inUse) {
    public static final HandOver NONE = new HandOver(null, null, Instant.MAX, false);

    /** A failure from further away than this is one that the job survived. */
    private static final Duration SAME_FAILURE = Duration.ofSeconds(2);

    public HandOver with(PluginSignalled signal, Instant now) {
        Cause latest = signal.failure() == null ? failure : signal.failure();
        return signal.end() == null
                ? new HandOver(latest, end, endReceivedAt, inUse)
                : new HandOver(latest, signal.end(), now, inUse);
    }

    public HandOver used() {
        return new HandOver(failure, end, endReceivedAt, end != null);
    }

    /** Flink's word counts: if it lists the job as live when asked after the end, that end is wrong or another run's. */
    public HandOver listedAsLive(Instant askedAt) {
        return askedAt.isAfter(endReceivedAt) ? new HandOver(failure, null, Instant.MAX, false) : this;
    }

    /** Adds only what Flink's replies lack. */
    public JobReport complete(JobReport report) {
        if (!inUse
                || end == null
                || end.at().isBefore(report.startedAt())
                || !(report.state().isLive() || report.state() == end.state())) {
            return report;
        }
        // The cause of a live job is from an earlier restart.
        boolean lacksCause = end.state() == JobState.FAILED && (report.state().isLive() || report.cause() == null);
        return new JobReport(
                report.jobId(),
                report.name(),
                end.state(),
                end.state() == JobState.FINISHED ? 100 : report.progress(),
                report.restarts(),
                report.startedAt(),
                requireNonNullElse(report.endedAt(), end.at()),
                lacksCause ? finalFailure(end) : report.cause(),
                withSnapshot(report.snapshots(), end.snapshot()),
                false,
                report.vitals());
    }

    private @Nullable Cause finalFailure(PluginSignalled.End end) {
        Instant at = failure == null ? null : failure.at();
        Instant failingAt = requireNonNullElse(end.failingAt(), end.at());
        return at != null && Duration.between(at, failingAt).abs().compareTo(SAME_FAILURE) <= 0 ? failure : null;
    }

    private static @Nullable Snapshots withSnapshot(@Nullable Snapshots reported, @Nullable Snapshot last) {
        Snapshots known = requireNonNullElse(reported, Snapshots.NONE);
        if (last == null || known.newestFirst().stream().anyMatch(seen -> Objects.equals(seen.path(), last.path()))) {
            return reported;
        }
        return known.updatedBy(
                last.kind() == Snapshot.Kind.CHECKPOINT
                        ? new Snapshots(last, null, null)
                        : new Snapshots(null, last, null));
    }
}
