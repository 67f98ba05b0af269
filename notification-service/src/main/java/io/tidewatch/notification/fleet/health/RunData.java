package io.tidewatch.notification.fleet.health;

import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.Flow;
import io.tidewatch.events.KafkaData;
import io.tidewatch.events.Vitals;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What checks have shown of one run's data. It does not depend on any threshold.
 *
 * @param askedAt when a check was last asked for
 * @param answeredAt when the request of the latest answer was made
 * @param data of its restore point
 * @param reading of its place in its topics, while it was live
 * @param restore set once the snapshot that it was restored from has been looked at
 * @param backlog by the broker. Records that retention took from it still count.
 * @param brokerFailedAt when its broker, which had answered before, stopped answering
 * @param lead the latest {@link Flow#lead}
 * @param leadFellAt when that last fell close to the log's start, while the run was behind
 */
@RecordBuilder
public record RunData(
        @Nullable Instant askedAt,
        @Nullable Instant answeredAt,
        @Nullable KafkaData data,
        @Nullable Reading reading,
        @Nullable Restore restore,
        @Nullable Overtaken overtaken,
        @Nullable LoadHistory backlog,
        @Nullable Instant brokerFailedAt,
        @Nullable Long lead,
        @Nullable Instant leadFellAt)
        implements RunDataBuilder.With {
    public static final RunData NONE = RunDataBuilder.builder().build();

    /** Later than this after a restore, the logs' starts no longer tell what the run found there. */
    public static final Duration SOON_AFTER_A_RESTORE = Duration.ofMinutes(3);
    /** What a run reads in this time is on its way, and is no backlog. */
    private static final Duration IN_FLIGHT = Duration.ofSeconds(10);

    /**
     * {@code losingSince} is set while the run is behind, and retention comes no further from it.
     *
     * @param spareMs from its snapshot until retention deletes what it had not read
     */
    public record Reading(
            Instant snapshotAt,
            long backlog,
            double rate,
            @Nullable Long spareMs,
            @Nullable Long lagMs,
            @Nullable Instant losingSince) {}

    /**
     * What it was restored with.
     *
     * @param operators those with state in that snapshot. Once they are compared, only those that the run has dropped.
     */
    public record Restore(
            Instant checkedAt, @Nullable KafkaData loss, List<DataChecked.Operator> operators, boolean compared) {}

    /** Retention deleted about so many records before it read them. {@code before} of them were counted before the snapshot of {@code since}. */
    public record Overtaken(Instant firstAt, Instant lastAt, Instant since, long before, long records) {}

    /**
     * What the run itself shows.
     *
     * @param rate the records that it reads in a second, or 0 if that is not known
     * @param stalled its next checkpoint is long overdue
     * @param restoredAt by our clock
     * @param down a query of it has ended, so its offsets stay in its checkpoint until it is started again
     */
    public record Seen(double rate, boolean stalled, Instant restoredAt, boolean down) {}

    public RunData after(DataChecked check, Seen run) {
        RunData next = withAnsweredAt(check.requestedAt()).withRestore(restoreAfter(check, run));
        DataChecked.Position position = check.position();
        if (position == null) {
            return next;
        }
        next = next.withData(position.data())
                .withBrokerFailedAt(
                        position.brokerFailed() && reading != null
                                ? requireNonNullElse(brokerFailedAt, check.checkedAt())
                                : null);
        if (position.data().status() == KafkaData.Status.UNCHECKED) {
            return next;
        }
        Reading now = read(position, check.checkedAt(), run);
        Overtaken lost = run.down() ? overtaken : next.overtakenAfter(position, now, check.checkedAt());
        long unread = now.backlog() == 0 ? 0 : now.backlog() + (lost == null ? 0 : lost.records());
        Vitals.Load load = new Vitals.Load(check.checkedAt(), 0, unread);
        return next.withReading(now)
                .withOvertaken(lost)
                .withBacklog(backlog == null ? LoadHistory.first(load, null) : backlog.after(load, null));
    }

    private Reading read(DataChecked.Position position, Instant now, Seen run) {
        long unread = requireNonNullElse(position.data().replayRecords(), 0L)
                - readBetween(position.snapshotAt(), now, run.rate());
        boolean behind = (run.stalled() || position.backlog() > run.rate() * IN_FLIGHT.toSeconds())
                && unread > run.rate() * IN_FLIGHT.toSeconds();
        Instant safeUntil = position.data().losesRecords()
                ? position.snapshotAt()
                : position.data().safeUntil();
        Long spare = safeUntil == null
                ? null
                : Duration.between(position.snapshotAt(), safeUntil).toMillis();
        Long lag = position.unreadSince() == null
                ? null
                : Duration.between(position.unreadSince(), position.snapshotAt())
                        .toMillis();
        Instant losingSince = null;
        if (behind && reading != null && reading.backlog() > 0 && spare != null && reading.spareMs() != null) {
            boolean sameSnapshot = position.snapshotAt().equals(reading.snapshotAt());
            boolean losing = sameSnapshot
                    ? (reading.losingSince() != null || run.stalled() || run.rate() == 0)
                    : (spare <= reading.spareMs() || unread > reading.backlog());
            losingSince = losing ? requireNonNullElse(reading.losingSince(), now) : null;
        }
        return new Reading(position.snapshotAt(), behind ? unread : 0, run.rate(), spare, lag, losingSince);
    }

    /** A snapshot's offsets fall behind the log's start on any short-lived topic. It is a loss only if the run cannot have read that far since. */
    private @Nullable Overtaken overtakenAfter(DataChecked.Position position, Reading now, Instant at) {
        boolean fresh = position.passedSince().plus(IN_FLIGHT).isAfter(at);
        boolean behind = (now.backlog() > 0 && position.backlog() > 0)
                || (reading != null
                        && reading.backlog() > 0
                        && position.passedSince().equals(reading.snapshotAt()));
        double rate = Math.max(now.rate(), reading == null ? 0 : reading.rate());
        // A partition keeps its restored offset until the run reads a record from it, and that loss has been counted.
        long counted = overtaken == null
                ? lostAtItsRestore().map(KafkaData::lostRecords).orElse(0L)
                : 0;
        long skipped = position.passed() - counted - readBetween(position.passedSince(), at, rate);
        if (!(behind || fresh) || skipped <= rate * IN_FLIGHT.toSeconds()) {
            return overtaken;
        }
        long before = overtaken == null
                ? 0
                : overtaken.since().equals(position.passedSince()) ? overtaken.before() : overtaken.records();
        return new Overtaken(
                overtaken == null ? at : overtaken.firstAt(), at, position.passedSince(), before, before + skipped);
    }

    private static long readBetween(Instant from, Instant to, double rate) {
        return (long) (rate * Math.max(0, Duration.between(from, to).toMillis()) / 1e3);
    }

    private @Nullable Restore restoreAfter(DataChecked check, Seen run) {
        DataChecked.Origin origin = check.origin();
        Restore known = restore;
        // A Spark query can be started again in the same run.
        if (origin != null
                && (known == null || (known.loss() == null && known.checkedAt().isBefore(run.restoredAt())))) {
            boolean soon = check.checkedAt().isBefore(run.restoredAt().plus(SOON_AFTER_A_RESTORE));
            known = new Restore(
                    check.checkedAt(),
                    Optional.ofNullable(origin.data())
                            .filter(found -> soon && found.losesRecords())
                            .orElse(null),
                    origin.operators(),
                    false);
        }
        List<String> kept = check.operators();
        return known == null || known.compared() || kept == null
                ? known
                : new Restore(
                        known.checkedAt(),
                        known.loss(),
                        known.operators().stream()
                                .filter(operator -> !kept.contains(operator.id()))
                                .toList(),
                        true);
    }

    /** A healthy job on a new topic is close to the log's start too, but it has no backlog, and its lead only grows. */
    public RunData after(Flow flow) {
        Long next = flow.lead();
        boolean close = flow.isNearTheLogStart();
        return withLead(next)
                .withLeadFellAt(
                        !close
                                ? null
                                : (leadFellAt == null && lead != null && next != null && next < lead)
                                        ? flow.at()
                                        : leadFellAt);
    }

    public List<DataChecked.Operator> droppedState() {
        return restore != null && restore.compared() ? restore.operators() : List.of();
    }

    public Optional<KafkaData> lostAtItsRestore() {
        return Optional.ofNullable(restore).map(Restore::loss);
    }

    /** When it was first known to have lost records. */
    public Optional<Instant> lostAt() {
        return Optional.ofNullable(restore)
                .filter(known -> known.loss() != null)
                .map(Restore::checkedAt)
                .or(() -> Optional.ofNullable(overtaken).map(Overtaken::firstAt));
    }

    /** As far as they could be counted. */
    public long lostRecords() {
        return lostAtItsRestore()
                        .map(loss -> requireNonNullElse(loss.lostRecords(), 0L)
                                + requireNonNullElse(loss.transactionRecords(), 0L))
                        .orElse(0L)
                + (overtaken == null ? 0 : overtaken.records());
    }
}
