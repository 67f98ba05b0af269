package io.tidewatch.notification.intake;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Stamp;
import io.tidewatch.notification.intake.ReadRecord.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The records that are read and not yet stored. It decides which are stored next: usually the oldest. But a source with few
 * changes goes ahead of a storm, and all go ahead of a source that another transaction has locked. Records with one key keep their order.
 */
final class Backlog<T> {
    static final Duration RETRY_AFTER = Duration.ofMillis(200);

    /** A batch has at most this many changes of state, since a failure of another source waits until it is stored. */
    static final int MAX_CHANGES = 50;

    /** A source with more changes than this has a storm of its own. */
    private static final int FEW_CHANGES = 6;
    /** One failure is at most this many: FAILING, FAILED, and its cause. Sources with more go ahead together, in fuller batches. */
    private static final int ONE_FAILURE = 3;

    /** The records of one transaction. Those that go {@code ahead} come again in their turn, to move the position. */
    record Batch<T>(List<ReadRecord<T>> records, boolean ahead) {}

    private final int batchWeight;
    private final List<ReadRecord<T>> waiting = new ArrayList<>();
    private final Set<ReadRecord<T>> storedAhead = Collections.newSetFromMap(new IdentityHashMap<>());

    /** By source, since the backlog was last empty. */
    private final Map<String, Integer> changes = new HashMap<>();

    /** By locked source, when to try it again. */
    private final Map<String, Instant> locked = new HashMap<>();

    private long bytes;

    /** Since the oldest records last had their turn. */
    private int weightAhead;

    Backlog(int batchWeight) {
        this.batchWeight = batchWeight;
    }

    int size() {
        return waiting.size();
    }

    long bytes() {
        return bytes;
    }

    void add(ReadRecord<T> record) {
        waiting.add(record);
        bytes += record.bytes();
        if (record.origin().kind() == Kind.STATE_CHANGE) {
            changes.merge(record.origin().source(), record.origin().changes(), Integer::sum);
        }
    }

    /** Empty if nothing can be stored now. The oldest records get at least half of the time, so that they never starve. */
    Optional<Batch<T>> next(Instant now) {
        List<ReadRecord<T>> oldest = oldest(now);
        boolean onlyOldest = oldest.size() == waiting.size() || (weightAhead >= batchWeight && !oldest.isEmpty());
        List<ReadRecord<T>> ahead = onlyOldest ? List.of() : ahead(ofTheQuietestSources(), now);
        if (ahead.isEmpty() && !onlyOldest && !locked.isEmpty()) {
            ahead = ahead(record -> !locked.containsKey(record.origin().source()), now);
        }
        if (ahead.isEmpty()) {
            weightAhead = 0;
            return oldest.isEmpty() ? Optional.empty() : Optional.of(new Batch<>(oldest, false));
        }
        // Even a transaction for one record costs about a fifth of a full one.
        weightAhead += Math.max(
                batchWeight / 5, ahead.stream().mapToInt(this::weightOf).sum());
        return Optional.of(new Batch<>(ahead, true));
    }

    /** The first {@code count} records of the batch are stored. If there is one more, it waited too long for a lock. */
    void stored(Batch<T> batch, int count, Instant now) {
        Set<ReadRecord<T>> stored = Collections.newSetFromMap(new IdentityHashMap<>());
        stored.addAll(batch.records().subList(0, count));
        stored.stream()
                .filter(record -> !storedAhead.contains(record))
                .forEach(record -> locked.remove(record.origin().source()));
        if (batch.ahead()) {
            storedAhead.addAll(stored);
        } else {
            waiting.removeIf(stored::contains);
            stored.forEach(storedAhead::remove);
            bytes -= stored.stream().mapToLong(ReadRecord::bytes).sum();
        }
        if (count < batch.records().size()) {
            locked.put(batch.records().get(count).origin().source(), now.plus(RETRY_AFTER));
        }
        if (waiting.isEmpty()) {
            changes.clear();
            locked.clear();
        }
    }

    /** A locked source's record is tried alone, and until it is stored its partition's position stays before it. */
    private List<ReadRecord<T>> oldest(Instant now) {
        List<ReadRecord<T>> batch = new ArrayList<>();
        Set<Integer> stopped = new HashSet<>();
        int weight = 0;
        for (ReadRecord<T> record : waiting) {
            if (weight >= batchWeight) {
                break;
            }
            if (stopped.contains(record.record().partition())) {
                continue;
            }
            Instant retryAt = storedAhead.contains(record)
                    ? null
                    : locked.get(record.origin().source());
            if (retryAt == null) {
                batch.add(record);
                weight += weightOf(record);
            } else if (batch.isEmpty() && !now.isBefore(retryAt)) {
                return List.of(record);
            } else {
                stopped.add(record.record().partition());
            }
        }
        return batch;
    }

    /** The records with a key for which a change waits, of the sources that have had the fewest. */
    private Predicate<ReadRecord<T>> ofTheQuietestSources() {
        List<ReadRecord<T>> changed = waiting.stream()
                .filter(record -> record.origin().kind() == Kind.STATE_CHANGE && !storedAhead.contains(record))
                .toList();
        int fewest = changed.stream().mapToInt(this::changesOfItsSource).reduce(FEW_CHANGES, Math::min);
        Set<String> keys = changed.stream()
                .filter(record -> changesOfItsSource(record) <= (fewest <= ONE_FAILURE ? fewest : FEW_CHANGES))
                .map(ReadRecord::key)
                .collect(toSet());
        return record -> keys.contains(record.key());
    }

    private int changesOfItsSource(ReadRecord<T> record) {
        return changes.getOrDefault(record.origin().source(), 0);
    }

    private List<ReadRecord<T>> ahead(Predicate<ReadRecord<T>> wanted, Instant now) {
        List<ReadRecord<T>> batch = new ArrayList<>();
        Set<String> stopped = new HashSet<>();
        Map<Integer, Stamp> latest = new HashMap<>();
        int weight = 0;
        for (ReadRecord<T> record : waiting) {
            Stamp stamp = record.origin().stamp();
            // Only in its turn is a late event of a replaced poller seen to be late.
            boolean outdated =
                    stamp != null && latest.containsKey(stamp.shard()) && stamp.isOutdatedBy(latest.get(stamp.shard()));
            if (stamp != null && !outdated) {
                latest.put(stamp.shard(), stamp);
            }
            if (weight >= batchWeight || storedAhead.contains(record) || !wanted.test(record)) {
                continue;
            }
            Instant retryAt = locked.get(record.origin().source());
            if (outdated || record.origin().kind() == Kind.IN_ORDER || stopped.contains(record.key())) {
                stopped.add(record.key());
            } else if (retryAt == null) {
                batch.add(record);
                weight += weightOf(record);
            } else if (batch.isEmpty() && !now.isBefore(retryAt)) {
                return List.of(record);
            } else {
                stopped.add(record.key());
            }
        }
        return batch;
    }

    private int weightOf(ReadRecord<T> record) {
        return record.origin().kind() == Kind.STATE_CHANGE && !storedAhead.contains(record)
                ? record.origin().changes() * batchWeight / MAX_CHANGES
                : 1;
    }
}
