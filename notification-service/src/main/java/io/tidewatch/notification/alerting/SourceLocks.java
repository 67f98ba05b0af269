package io.tidewatch.notification.alerting;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/**
 * Only one transaction at a time changes the alerts and recoveries of a source, since storms and turns are counted by source.
 * A lock lasts until the transaction ends.
 */
public record SourceLocks(Handle handle) {
    /** PostgreSQL has room for only a few thousand locks, so a transaction that needs more takes one for the whole fleet. */
    private static final int MAX_LOCKS = 1_024;

    private static final String FLEET = "hashtext('dispatch')";
    private static final String SOURCE = "hashtext('source'), hashtext(source)";

    public void lock(String source) {
        lock(List.of(source));
    }

    public void lock(Collection<String> sources) {
        Set<String> distinct = Set.copyOf(sources);
        if (distinct.size() > MAX_LOCKS) {
            handle.execute("SELECT pg_advisory_xact_lock(%s)".formatted(FLEET));
        } else if (!distinct.isEmpty()) {
            handle.execute(
                    "SELECT pg_advisory_xact_lock_shared(%s), pg_advisory_xact_lock(%s) FROM (SELECT unnest(?) AS source ORDER BY 1) sorted"
                            .formatted(FLEET, SOURCE),
                    Sql.texts(distinct));
        }
    }

    /** Locks the sources of what {@code query} finds, and asks again, since another transaction may have changed that meanwhile. */
    public <T> List<T> lockAndRead(Supplier<List<T>> query, Function<T, String> sourceOf) {
        Set<String> locked = Set.of();
        while (true) {
            List<T> found = query.get();
            Set<String> needed = found.stream().map(sourceOf).collect(toSet());
            if (locked.containsAll(needed)) {
                return found;
            }
            lock(needed);
            locked = needed;
        }
    }

    /** The same for work that is scheduled again. It leaves out the sources that are locked, so that the others do not wait. */
    public <T> List<T> tryLockAndRead(Supplier<List<T>> query, Function<T, String> sourceOf) {
        List<String> wanted =
                query.get().stream().map(sourceOf).distinct().limit(MAX_LOCKS).toList();
        if (wanted.isEmpty()) {
            return List.of();
        }
        Set<String> locked = handle.select(
                        "SELECT source FROM unnest(?) AS source WHERE pg_try_advisory_xact_lock_shared(%s) AND pg_try_advisory_xact_lock(%s)"
                                .formatted(FLEET, SOURCE),
                        Sql.texts(wanted))
                .mapTo(String.class)
                .set();
        return query.get().stream()
                .filter(found -> locked.contains(sourceOf.apply(found)))
                .toList();
    }
}
