package io.tidewatch.notification.fleet.health;

import static io.tidewatch.events.Cause.Finding.KAFKA_UNREACHABLE;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.events.Flow;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.runs.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A live run's recent history, for the rules. It does not depend on any threshold. Times are by a poller's clock.
 *
 * @param idleSince since when it has been live without working
 * @param quietSince when its last checkpoint was seen, or else when it first worked
 * @param idleMs how long it has not worked since then, without the time since {@code idleSince}
 * @param slotsAwaitedSince since when it has waited for slots, through all the attempts that got none
 * @param kafkaReachedAt when a report last stopped saying that it cannot reach Kafka
 * @param sizes of its checkpoints, a few hours apart and oldest first. Only the first is over a day old.
 */
public record Health(
        Restarts restarts,
        @Nullable Instant idleSince,
        @Nullable Instant quietSince,
        long idleMs,
        @JsonProperty("strain") @Nullable LoadHistory loadHistory,
        List<Size> sizes,
        FlowHistory flowHistory,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant slotsAwaitedSince,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant kafkaReachedAt) {
    public static final Health UNKNOWN =
            new Health(Restarts.NONE, null, null, 0, null, List.of(), FlowHistory.NONE, null, null);

    private static final Duration DAY = Duration.ofHours(24);
    private static final Duration BETWEEN_SIZES = Duration.ofHours(4);

    public record Size(Instant at, long bytes) {}

    public static Health first(JobReport report, Observation seen) {
        return report.state().isLive()
                ? new Health(
                                Restarts.first(report),
                                null,
                                null,
                                0,
                                null,
                                List.of(),
                                FlowHistory.first(report.vitals().flow()),
                                null,
                                null)
                        .after(report, report, seen.at(), seen)
                : UNKNOWN;
    }

    /** {@code before} was still true at {@code lastSeen}. */
    public Health after(JobReport before, JobReport next, Instant lastSeen, Observation seen) {
        if (!next.state().isLive()) {
            return UNKNOWN;
        }
        Instant now = seen.at();
        Snapshot had = checkpointOf(before);
        Snapshot has = checkpointOf(next);
        boolean completed = has != null && (had == null || has.completedAt().isAfter(had.completedAt()));
        // A new checkpoint shows that it worked meanwhile, though no poll saw it.
        boolean idleAllAlong = idleSince != null && !completed;
        boolean reset = completed || (quietSince == null && next.works());
        long idleUntilNow = idleSince != null && next.works()
                ? Duration.between(idleSince, now).toMillis()
                : 0;
        return new Health(
                restarts.after(before, next, lastSeen, seen),
                next.works() ? null : idleAllAlong ? idleSince : now,
                reset ? now : quietSince,
                reset ? 0 : idleMs + idleUntilNow,
                loadHistoryAfter(
                        before.vitals().load(),
                        next.vitals().load(),
                        next.vitals().flow()),
                completed && next.vitals().checkpoints() != null
                        ? sizesAfter(next.vitals().checkpoints().bytes(), now)
                        : sizes,
                flowHistoryAfter(before.vitals().flow(), next),
                slotsAwaitedSinceAfter(next, completed, now),
                before.vitals().isStalledBy(KAFKA_UNREACHABLE) && !next.vitals().isStalledBy(KAFKA_UNREACHABLE)
                        ? now
                        : kafkaReachedAt);
    }

    public Health withReadings(@Nullable Instant checkpointedAt, @Nullable LoadHistory load, FlowHistory flow) {
        return new Health(
                restarts, idleSince, checkpointedAt, idleMs, load, sizes, flow, slotsAwaitedSince, kafkaReachedAt);
    }

    private @Nullable Instant slotsAwaitedSinceAfter(JobReport next, boolean completed, Instant now) {
        Instant since = completed ? null : slotsAwaitedSince;
        if (next.vitals().waitsForSlots()) {
            return since == null ? now : since;
        }
        return next.state() == JobState.RESTARTING ? since : null;
    }

    /** Empty for a run that has not been watched for that long. */
    public Optional<Size> sizeADayAgo() {
        return sizes.stream()
                .findFirst()
                .filter(size -> quietSince != null && !size.at().plus(DAY).isAfter(quietSince));
    }

    private @Nullable LoadHistory loadHistoryAfter(
            Vitals.@Nullable Load before, Vitals.@Nullable Load next, @Nullable Flow flow) {
        if (next == null || (loadHistory != null && next.equals(before))) {
            return loadHistory;
        }
        return loadHistory == null ? LoadHistory.first(next, flow) : loadHistory.after(next, flow);
    }

    private FlowHistory flowHistoryAfter(@Nullable Flow before, JobReport next) {
        Flow flow = next.vitals().flow();
        if (!next.works()) {
            return flowHistory.interrupted();
        }
        return flow == null || flow.equals(before) ? flowHistory : flowHistory.after(flow);
    }

    private List<Size> sizesAfter(long bytes, Instant now) {
        List<Size> kept = new ArrayList<>(sizes);
        if (kept.isEmpty() || !now.isBefore(kept.get(kept.size() - 1).at().plus(BETWEEN_SIZES))) {
            kept.add(new Size(now, bytes));
        }
        while (kept.size() > 1 && !kept.get(1).at().plus(DAY).isAfter(now)) {
            kept.remove(0);
        }
        return kept;
    }

    private static @Nullable Snapshot checkpointOf(JobReport report) {
        return report.snapshots() == null ? null : report.snapshots().checkpoint();
    }
}
