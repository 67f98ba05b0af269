package io.tidewatch.archive.ingest;

import static java.util.Objects.requireNonNull;

import io.tidewatch.database.Sql;
import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.Event;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Json;
import io.tidewatch.events.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/** The outbox table. */
record OutboxStore(Handle handle) {
    private static final Logger LOG = Logger.getLogger(OutboxStore.class);

    record Unsent(long number, UUID id, Event event) {}

    record Row(long number, UUID id, EventType type, String data) {}

    void add(List<? extends Event> events) {
        Sql.batch(
                handle,
                "INSERT INTO outbox (id, type, data, history) VALUES (gen_random_uuid(), ?, ?, ?)",
                events,
                (row, event) -> row.bind(0, event.type().name())
                        .bind(1, Json.write(event))
                        .bind(2, isHistory(event)));
    }

    private static boolean isHistory(Event event) {
        return event instanceof ArchiveIngested archive
                && archive.job().endedAt() != null
                && archive.job().endedAt().isBefore(archive.watchedSince());
    }

    /**
     * Empty while another replica is sending, so that events stay in order. A row of an unknown type is left for a
     * replica of a newer release. A row that cannot be parsed is set aside.
     *
     * @param withHistory whether to include the jobs that ended before their directory was watched
     */
    List<Unsent> lockOldest(int limit, boolean withHistory) {
        if (!handle.select("SELECT pg_try_advisory_xact_lock(hashtext('archive outbox'))")
                .mapTo(Boolean.class)
                .one()) {
            return List.of();
        }
        List<Row> rows = handle.createQuery(
                        "SELECT * FROM outbox WHERE type = ANY(:types) %s ORDER BY number LIMIT :limit"
                                .formatted(withHistory ? "" : "AND NOT history"))
                .bindArray(
                        "types",
                        String.class,
                        Stream.of(EventType.values()).map(EventType::name).toList())
                .bind("limit", limit)
                .mapTo(Row.class)
                .list();
        List<Unsent> readable = new ArrayList<>();
        for (Row row : rows) {
            try {
                readable.add(new Unsent(
                        row.number(),
                        row.id(),
                        requireNonNull(Json.read(row.data(), row.type().data()), "its data is null")));
            } catch (RuntimeException e) {
                setAside(row.number(), e);
            }
        }
        return readable;
    }

    /** Keeps the row for inspection, under a type that is never sent. */
    void setAside(long number, Throwable failure) {
        handle.execute("UPDATE outbox SET type = 'SET_ASIDE ' || type WHERE number = ?", number);
        LOG.warnf("Row %d of the archive outbox cannot be sent, and is set aside: %s", number, Text.reason(failure));
    }

    void remove(List<Unsent> sent) {
        handle.createUpdate("DELETE FROM outbox WHERE number = ANY(:numbers)")
                .bindArray(
                        "numbers", Long.class, sent.stream().map(Unsent::number).toList())
                .execute();
    }
}
