package io.tidewatch.notification.fleet.runs;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.config.JdbiConfig;

/**
 * The runs that were last read from one database. A failed run is read seven times on its way to a receiver, and its
 * stack trace makes that slow. Each is kept with the version of its row, so none is ever out of date.
 */
public final class RecentRuns implements JdbiConfig<RecentRuns> {
    /** No two versions of a row have the same, even within one transaction. */
    static final String VERSION = "CAST(xmin AS text) || CAST(ctid AS text)";

    private static final int BYTES_WITHOUT_A_TRACE = 3_000;

    record Key(UUID id, String version) {}

    private final Cache<Key, Run> runs = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(Duration.ofSeconds(20))
            .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
            .weigher((Key key, Run run) -> BYTES_WITHOUT_A_TRACE
                    + run.failure().map(cause -> cause.trace().length()).orElse(0))
            .build();

    Optional<Run> find(Key key) {
        return Optional.ofNullable(runs.getIfPresent(key));
    }

    void add(String version, Run run) {
        runs.put(new Key(run.id(), version), run);
    }

    @Override
    public RecentRuns createCopy() {
        return this;
    }
}
