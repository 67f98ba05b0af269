package io.tidewatch.notification.fleet.clusters;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a cluster has come and gone of late. Times are by a poller's clock.
 *
 * @param outages the last few that are over, oldest first
 * @param upSince when it last began to answer
 * @param listedAJob since then
 * @param failingToStartSince since when it has come up and soon gone again without a job, as an application does whose {@code main()} throws
 */
public record Reachability(
        List<Outage> outages,
        Instant upSince,
        boolean listedAJob,
        @Nullable Instant failingToStartSince) {
    static final Reachability UNKNOWN = new Reachability(List.of(), Instant.EPOCH, false, null);

    /** A cluster that stays up this long has started, even if it has no job. */
    public static final Duration START_UP = Duration.ofMinutes(2);

    private static final int MAX_OUTAGES = 10;

    public record Outage(Instant since, Instant until) {}

    /** {@code downSince} is null if it has not been seen down. */
    Reachability cameUp(@Nullable Instant downSince, Instant now) {
        List<Outage> all = Stream.concat(
                        outages.stream(), Stream.ofNullable(downSince).map(since -> new Outage(since, now)))
                .toList();
        return new Reachability(
                all.subList(Math.max(0, all.size() - MAX_OUTAGES), all.size()), now, listedAJob, failingToStartSince);
    }

    Reachability withAJob() {
        return new Reachability(outages, upSince, true, null);
    }

    Reachability wentDown(Instant now) {
        boolean failed = !listedAJob && now.isBefore(upSince.plus(START_UP));
        return new Reachability(outages, upSince, false, failed ? requireNonNullElse(failingToStartSince, now) : null);
    }

    /** The outages that led up to the one that began at {@code downSince}, with less than {@code gap} between two. Oldest first. */
    public List<Outage> leadingUpTo(Instant downSince, Duration gap) {
        int first = outages.size();
        Instant next = downSince;
        while (first > 0 && outages.get(first - 1).until().plus(gap).isAfter(next)) {
            next = outages.get(--first).since();
        }
        return outages.subList(first, outages.size());
    }
}
