package io.tidewatch.notification.restore;

import static java.util.Comparator.naturalOrder;

import io.tidewatch.events.DirectoryUse;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Works out which checkpoints a run, and each other run in its directory, may have written. */
final class DirectoryUses {
    private static final int MAX_OTHERS = 50;

    /** For a job whose settings were never read. */
    private static final long SHORTEST_INTERVAL_MS = 100;

    /** How old a live job's last report of its checkpoints may have been when it was sent. */
    private static final Duration REPORT_AGE = Duration.ofSeconds(60);

    /** A restore this soon after the start, with no restart, is from the snapshot that the job was submitted with. */
    private static final Duration SUBMISSION_TIME = Duration.ofSeconds(60);

    private DirectoryUses() {}

    static DirectoryUse of(Run run, boolean flat, List<Run> others, Instant now) {
        Vitals.Checkpointing settings = run.report().vitals().checkpointing();
        return new DirectoryUse(
                flat,
                settings == null || settings.retained(),
                ids(run, now),
                others.stream()
                        .filter(other -> !isTheSameRun(run, other))
                        .limit(MAX_OTHERS)
                        .map(other -> new DirectoryUse.OtherRun(
                                other.name(), order(other, run), ids(other, now), other.snapshots()))
                        .toList());
    }

    /** A run is stored twice if two sources lead to its cluster, or if its source was renamed. */
    private static boolean isTheSameRun(Run one, Run other) {
        return one.report().jobId().equals(other.report().jobId())
                && one.name().equals(other.name())
                && one.report().startedAt().equals(other.report().startedAt());
    }

    /** From what it reported, and from how many checkpoints fit in the time that no poll saw. */
    static DirectoryUse.Ids ids(Run run, Instant now) {
        if (run.report().snapshots() == null) {
            return DirectoryUse.Ids.ANY;
        }
        List<Snapshot> reported = run.snapshots().newestFirst();
        long highest = reported.stream().mapToLong(Snapshot::checkpointId).max().orElse(0);
        Instant last =
                reported.stream().map(Snapshot::completedAt).max(naturalOrder()).orElse(run.startedAt());
        Instant end = Objects.requireNonNullElse(run.report().endedAt(), now);
        // Both ends of each span are on one clock: the JobManager's for an outcome, and ours otherwise.
        Duration unseen = run.state().isOutcome()
                ? Duration.between(last, end)
                : Duration.between(run.lastSeenAt(), end).plus(REPORT_AGE);
        long more = checkpointsIn(unseen, run);
        return new DirectoryUse.Ids(firstAfter(run), Math.min(highest, Long.MAX_VALUE - more) + more);
    }

    private static long firstAfter(Run run) {
        Snapshot restored = run.snapshots().restored();
        if (restored == null) {
            return 0;
        }
        Duration before = Duration.between(run.startedAt(), restored.completedAt());
        boolean atSubmission = run.report().restarts() == 0 && before.compareTo(SUBMISSION_TIME) < 0;
        return Math.max(0, restored.checkpointId() - (atSubmission ? 0 : checkpointsIn(before, run)));
    }

    /** At most. One more may have been under way, and a savepoint takes an id too. */
    private static long checkpointsIn(Duration time, Run run) {
        Vitals.Checkpointing settings = run.report().vitals().checkpointing();
        long intervalMs = settings == null
                ? SHORTEST_INTERVAL_MS
                : Objects.requireNonNullElse(settings.intervalMs(), Long.MAX_VALUE);
        return Math.max(0, time.toMillis()) / intervalMs + 2;
    }

    static DirectoryUse.Order order(Run other, Run run) {
        if (endedBefore(other, run)) {
            return DirectoryUse.Order.EARLIER;
        }
        return endedBefore(run, other) ? DirectoryUse.Order.LATER : DirectoryUse.Order.CONCURRENT;
    }

    /** Two JobManagers have two clocks, so their times count only if our polls saw the same order, or are far apart. */
    private static boolean endedBefore(Run first, Run second) {
        Instant end = first.report().endedAt();
        if (end == null) {
            return false;
        }
        if (first.cluster().equals(second.cluster())) {
            return second.follows(first);
        }
        return second.startedAt().isAfter(end.plus(DirectoryUse.MAX_CLOCK_DIFFERENCE))
                || (first.lastSeenAt().isBefore(second.firstSeenAt())
                        && (second.follows(first) || continues(second, first)));
    }

    private static boolean continues(Run second, Run first) {
        Snapshot restored = second.snapshots().restored();
        Snapshot last = first.snapshots().checkpoint();
        return restored != null
                && last != null
                && last.path() != null
                && last.path().equals(restored.path());
    }

    /**
     * When the run had surely ended by our clock. It was first seen no sooner than it started, which limits how far the
     * JobManager's clock can be behind ours.
     */
    static Instant endByOurClock(Run run, Instant end) {
        Duration behind = Duration.between(run.startedAt(), run.firstSeenAt());
        return end.plus(
                behind.compareTo(DirectoryUse.MAX_CLOCK_DIFFERENCE) < 0 ? behind : DirectoryUse.MAX_CLOCK_DIFFERENCE);
    }
}
