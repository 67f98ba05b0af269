package io.tidewatch.notification.delivery;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.notification.tracking.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The delivery table, which is the outbox. */
public record DeliveryStore(Handle handle) {
    public enum State {
        @JsonProperty("pending")
        PENDING,
        @JsonProperty("delivered")
        DELIVERED,
        @JsonProperty("failed")
        FAILED
    }

    /** {@code round} counts the repeats. */
    public record Order(UUID alert, String receiver, Alert.State state, int round, Instant dueAt) {}

    /**
     * @param payload null until the first attempt fixes it
     * @param refresh it has been sent before, and is only said again
     */
    record Claim(
            UUID id,
            UUID alert,
            Alert.State alertState,
            int attempts,
            Instant createdAt,
            @Nullable Alert payload,
            boolean refresh) {}

    /** Only the oldest of an alert and receiver can be claimed, so that "resolved" never overtakes "firing". */
    private static final String CLAIM = """
            WITH due AS MATERIALIZED (
                SELECT delivery.id FROM delivery JOIN alert ON alert.id = delivery.alert
                WHERE receiver = :receiver AND state = 'PENDING' AND due_at <= :now AND delivery.id <> ALL(:busy)
                    AND (alert.held_until IS NULL OR alert.held_until <= :now)
                    AND NOT EXISTS (
                        SELECT FROM delivery earlier
                        WHERE earlier.alert = delivery.alert AND earlier.receiver = delivery.receiver
                            AND earlier.state = 'PENDING' AND earlier.number < delivery.number)
                ORDER BY due_at, number LIMIT :limit
                FOR UPDATE OF delivery SKIP LOCKED)
            UPDATE delivery SET due_at = :leaseEnd, attempts = attempts + 1 FROM due WHERE delivery.id = due.id
            RETURNING delivery.*
            """;

    public void enqueue(List<Order> orders, Instant now) {
        Sql.batch(
                handle,
                """
                INSERT INTO delivery (id, alert, receiver, alert_state, round, created_at, due_at)
                VALUES (:id, :alert, :receiver, :state, :round, :now, :dueAt)
                """,
                orders,
                (row, order) -> row.bindMethods(order)
                        .bind("id", Ids.of("delivery", order.alert(), order.receiver(), order.state(), order.round()))
                        .bind("now", now));
    }

    public boolean isPending(UUID alert, String receiver) {
        return exists("SELECT 1 FROM delivery WHERE alert = ? AND receiver = ? AND state = 'PENDING'", alert, receiver);
    }

    /** Whether a message waits whose text is not fixed yet. It then stays so until the transaction ends. */
    public boolean holdUnwritten(UUID alert, String receiver) {
        return exists(
                "SELECT 1 FROM delivery WHERE alert = ? AND receiver = ? AND state = 'PENDING' AND payload IS NULL FOR UPDATE",
                alert,
                receiver);
    }

    private boolean exists(String query, UUID alert, String receiver) {
        return handle.select(query, alert, receiver)
                .mapTo(Integer.class)
                .findFirst()
                .isPresent();
    }

    /** Makes the last message of each open alert due again, if it went before {@code before}. */
    void refresh(String receiver, Instant before, Instant now) {
        handle.createUpdate("""
                        UPDATE delivery SET state = 'PENDING', due_at = :now, revived_at = :now, attempts = 0
                        FROM alert
                        WHERE alert.id = delivery.alert AND resolved_at IS NULL
                          AND receiver = :receiver AND state = 'DELIVERED' AND ended_at < :before
                          AND NOT EXISTS (SELECT FROM delivery later
                                          WHERE later.alert = delivery.alert AND later.receiver = :receiver AND later.number > delivery.number)
                        """)
                .bind("receiver", receiver)
                .bind("before", before)
                .bind("now", now)
                .execute();
    }

    /** Later notices of its alert follow it again, or a receiver's last word would be "firing". */
    void revive(UUID id, Instant now) {
        handle.createUpdate("""
                        UPDATE delivery SET state = 'PENDING', due_at = :now, revived_at = :now, ended_at = NULL
                        FROM delivery failed
                        WHERE failed.id = :id AND delivery.alert = failed.alert AND delivery.receiver = failed.receiver
                          AND (delivery.id = :id OR (delivery.alert_state = 'RESOLVED' AND delivery.state <> 'PENDING'))
                        """).bind("id", id).bind("now", now).execute();
    }

    /** Whether it is this receiver's turn. The row stays locked until the transaction ends. */
    boolean isAtPace(String receiver, Instant now) {
        handle.execute("INSERT INTO pace VALUES (?, ?) ON CONFLICT DO NOTHING", receiver, now);
        return handle.select("SELECT 1 FROM pace WHERE receiver = ? AND next_at <= ? FOR UPDATE", receiver, now)
                .mapTo(Integer.class)
                .findOne()
                .isPresent();
    }

    void pause(String receiver, Instant until) {
        handle.execute("UPDATE pace SET next_at = greatest(next_at, ?) WHERE receiver = ?", until, receiver);
    }

    /** {@code busy} are those that this process is still working on, though their lease may be over. */
    List<Claim> claim(String receiver, int limit, Collection<UUID> busy, Instant now, Duration lease) {
        return handle.createQuery(CLAIM)
                .bind("receiver", receiver)
                .bind("limit", limit)
                .bindArray("busy", UUID.class, busy)
                .bind("now", now)
                .bind("leaseEnd", now.plus(lease))
                .map((row, context) -> new Claim(
                        Sql.id(row, "id"),
                        Sql.id(row, "alert"),
                        Alert.State.valueOf(row.getString("alert_state")),
                        row.getInt("attempts"),
                        requireNonNullElse(Sql.optionalTime(row, "revived_at"), Sql.time(row, "created_at")),
                        Sql.json(row, "payload", Alert.class),
                        Sql.optionalTime(row, "ended_at") != null))
                .list();
    }

    /** So that every attempt under one id says the same. */
    Claim fix(Claim claim, Alert payload) {
        handle.execute("UPDATE delivery SET payload = ? WHERE id = ?", Json.write(payload), claim.id());
        return new Claim(
                claim.id(),
                claim.alert(),
                claim.alertState(),
                claim.attempts(),
                claim.createdAt(),
                payload,
                claim.refresh());
    }

    int end(UUID id, State state, String answer, Instant now) {
        return handle.execute(
                "UPDATE delivery SET state = ?, last_answer = ?, ended_at = ? WHERE id = ? AND state <> 'DELIVERED'",
                state.name(),
                answer,
                now,
                id);
    }

    int postpone(UUID id, String answer, Instant dueAt) {
        return handle.execute(
                "UPDATE delivery SET last_answer = ?, due_at = ? WHERE id = ? AND state = 'PENDING'",
                answer,
                dueAt,
                id);
    }

    /** Not at once: the receiver may come back, or be known to a replica with newer settings. */
    int abandonUnless(Collection<String> receivers, Instant now) {
        return handle.createUpdate("""
                        UPDATE delivery SET state = 'FAILED', last_answer = 'the receiver left the settings', ended_at = :now
                        WHERE state = 'PENDING' AND receiver <> ALL(:receivers) AND created_at < :createdBefore
                        """)
                .bindArray("receivers", String.class, receivers)
                .bind("now", now)
                .bind("createdBefore", now.minus(RetrySchedule.LIFE))
                .execute();
    }
}
