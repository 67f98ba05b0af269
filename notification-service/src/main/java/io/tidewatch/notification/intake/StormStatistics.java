package io.tidewatch.notification.intake;

import io.tidewatch.database.Database;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Threads;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/**
 * Tells PostgreSQL that a storm has begun. On a calm fleet the indexes of open alerts and waiting messages are nearly empty,
 * so its plans read them whole. Autovacuum would correct that only after up to a minute.
 */
@Singleton
final class StormStatistics {
    private static final int ALERTS = 50;
    private static final Duration WINDOW = Duration.ofMinutes(1);

    private final Database database;
    private final Outages outages;
    private final Clock clock;
    private Instant windowEnd = Instant.EPOCH;
    private int opened;

    StormStatistics(Database database, Outages outages, Clock clock) {
        this.database = database;
        this.outages = outages;
        this.clock = clock;
    }

    synchronized void alertsOpened(int count) {
        if (count > 0 && clock.instant().isAfter(windowEnd)) {
            windowEnd = clock.instant().plus(WINDOW);
            opened = 0;
        }
        if (opened < ALERTS && opened + count >= ALERTS) {
            Threads.start(
                    "analyze",
                    () -> outages.tryOnce(
                            "update the statistics",
                            () -> database.transaction(
                                    handle -> handle.execute(
                                            "ANALYZE (SKIP_LOCKED) alert (cluster, rule, resolved_at), delivery (state), audience (alert)"))));
        }
        opened += count;
    }
}
