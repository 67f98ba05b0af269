package io.tidewatch.notification.delivery;

import io.quarkus.scheduler.Scheduled;
import io.tidewatch.database.Database;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Ids;
import io.tidewatch.notification.delivery.receivers.Outcome;
import io.tidewatch.notification.delivery.receivers.Receiver;
import io.tidewatch.notification.delivery.receivers.Receivers;
import io.tidewatch.service.Outages;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/** Sends each digest when its time has come. A replica claims one for a while, so that only one sends it. */
@Singleton
public record Digests(
        Supplier<Map<String, Settings.Digest>> settings,
        Supplier<Receivers> receivers,
        Author author,
        Database database,
        Outages outages,
        Clock clock) {
    private static final Logger LOG = Logger.getLogger(Digests.class);

    /** Also the pause after a failed attempt. */
    private static final Duration LEASE = Duration.ofMinutes(2);

    /** The reports implement it. */
    public interface Author {
        Alert write(UUID id, Settings.Digest digest, Instant until);
    }

    @Scheduled(every = "10s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void sendDue() {
        settings.get()
                .forEach((name, digest) -> digest.cron()
                        .last(clock.instant(), digest.zone())
                        .filter(at -> !RetrySchedule.isOver(at, clock.instant()))
                        .ifPresent(at -> digest.receivers()
                                .forEach(receiver ->
                                        outages.tryOnce("send digests", () -> send(name, digest, receiver, at)))));
    }

    private void send(String name, Settings.Digest digest, String to, Instant at) {
        Receiver receiver = receivers.get().byName().get(to);
        if (receiver == null || !database.transaction(handle -> claim(handle, name, to, at, clock.instant()))) {
            return;
        }
        UUID id = Ids.of(Receiver.DIGEST, name, to, at);
        try {
            Outcome outcome = receiver.send(id, author.write(id, digest, at));
            if (!(outcome instanceof Outcome.Delivered)) {
                LOG.warnf("Cannot send digest %s to %s: %s", name, to, outcome.answer());
            }
            if (!(outcome instanceof Outcome.Failed)) {
                database.transaction(handle -> end(handle, name, to, at));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static boolean claim(Handle handle, String name, String receiver, Instant at, Instant now) {
        String sql = """
                INSERT INTO digest VALUES (?, ?, ?, ?) ON CONFLICT (name, receiver) DO UPDATE SET at = excluded.at, due_at = excluded.due_at
                WHERE digest.at < excluded.at OR (digest.at = excluded.at AND digest.due_at <= ?)
                """;
        return handle.execute(sql, name, receiver, at, now.plus(LEASE), now) > 0;
    }

    static int end(Handle handle, String name, String receiver, Instant at) {
        return handle.execute(
                "UPDATE digest SET due_at = NULL WHERE name = ? AND receiver = ? AND at = ?", name, receiver, at);
    }
}
