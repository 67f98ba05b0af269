package io.tidewatch.notification.delivery;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Ids;
import io.tidewatch.notification.delivery.receivers.Recipients;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The delivery table, which is the outbox. */
public record DeliveryStore(Handle handle) {
    private static final Duration PAUSE_THAT_RESETS_TURNS = Duration.ofMinutes(10);

    public enum State {
        @JsonProperty("pending")
        PENDING,
        @JsonProperty("delivered")
        DELIVERED,
        @JsonProperty("failed")
        FAILED,
        /** It was no longer wanted when its turn came. */
        @JsonProperty("skipped")
        SKIPPED
    }

    /** {@code round} counts the repeats. {@code updateNumber} is 0 unless it is an update. */
    public record NewDelivery(
            UUID alert, String source, String receiver, Alert.State state, int round, int updateNumber, Instant dueAt) {
        public NewDelivery(UUID alert, String source, String receiver, Alert.State state, int round, Instant dueAt) {
            this(alert, source, receiver, state, round, 0, dueAt);
        }

        public UUID id() {
            UUID message = Ids.of("delivery", alert, receiver, state, round);
            return updateNumber == 0 ? message : Ids.of("update", message, updateNumber);
        }
    }

    /**
     * Only the oldest of an alert and receiver can be claimed, so that "resolved" never overtakes "firing". One that waits
     * for only some recipients lets later ones pass, and the receiver keeps the order for those recipients.
     * OFFSET 0 and IS NOT DISTINCT FROM keep PostgreSQL from the index of all that are pending, which it takes for empty in a storm.
     */
    private static final String CLAIM = """
            WITH due AS MATERIALIZED (
                SELECT locked.id FROM (
                    SELECT id, alert, number FROM delivery WHERE receiver = :receiver AND state = 'PENDING' AND due_at <= :now AND id <> ALL(:busy)
                    ORDER BY turn, due_at, number OFFSET 0) next,
                LATERAL (
                    SELECT id FROM delivery WHERE id = next.id AND state IS NOT DISTINCT FROM 'PENDING' AND due_at <= :now AND NOT EXISTS (
                        SELECT FROM (SELECT * FROM delivery own WHERE own.alert = next.alert OFFSET 0) earlier
                        WHERE earlier.receiver = :receiver AND earlier.state = 'PENDING' AND earlier.recipients IS NULL
                            AND earlier.number < next.number)
                    FOR UPDATE SKIP LOCKED) locked
                LIMIT :limit),
            claimed AS (
              UPDATE delivery SET due_at = :leaseEnd, attempts = attempts + 1, muted = false
              WHERE id = ANY(ARRAY(SELECT id FROM due)) RETURNING delivery.*)
            SELECT * FROM claimed ORDER BY turn, number
            """;

    /** The caller has locked their sources. */
    public void enqueue(List<NewDelivery> deliveries, Instant now) {
        if (deliveries.isEmpty()) {
            return;
        }
        Map<String, Long> turns =
                nextTurns(deliveries.stream().map(NewDelivery::source).toList(), now);
        String sql =
                "INSERT INTO delivery (id, alert, receiver, alert_state, round, update_number, created_at, due_at, turn) VALUES (:id, :alert, :receiver, :state, :round, :updateNumber, :now, :dueAt, :turn)";
        Sql.batch(
                handle,
                sql,
                deliveries,
                (row, delivery) ->
                        row.bindMethods(delivery).bind("now", now).bind("turn", turns.get(delivery.source())));
    }

    /** By source, how many messages it has queued with these. So a quiet source goes ahead of a storm, and each keeps its own order. */
    private Map<String, Long> nextTurns(List<String> sources, Instant now) {
        return handle.select("""
                        INSERT INTO turn AS old SELECT source, count(*), ? FROM unnest(?) AS source GROUP BY 1
                        ON CONFLICT (source) DO UPDATE SET at = excluded.at, number = excluded.number + CASE WHEN old.at > ? THEN old.number ELSE 0 END
                        RETURNING source, number
                        """, now, Sql.texts(sources), now.minus(PAUSE_THAT_RESETS_TURNS))
                .map((row, context) -> Map.entry(row.getString("source"), row.getLong("number")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /**
     * For alerts whose first messages need not wait any longer. In a storm the receivers come first, since they page people.
     * The alerts topic then gets the alerts of a source with many at the end of their hold.
     */
    public void makeDue(List<UUID> alerts, boolean inAStorm, Instant now) {
        if (!alerts.isEmpty()) {
            // Not by state = 'PENDING', whose index would have every delivery of a storm read.
            String sql = """
                    UPDATE delivery SET due_at = ? WHERE alert = ANY(?) AND round = 0 AND attempts = 0 AND ended_at IS NULL AND due_at > ?
                        AND NOT (? AND receiver = ? AND turn > ?)
                    """;
            handle.execute(sql, now, Sql.uuids(alerts), now, inAStorm, TopicReceiver.NAME, Delivery.FEW_TURNS);
        }
    }

    /** A message that some of its recipients have does not count. */
    public boolean isPending(UUID alert, String receiver) {
        return exists(
                "SELECT 1 FROM delivery WHERE alert = ? AND receiver = ? AND state = 'PENDING' AND recipients IS NULL",
                alert,
                receiver);
    }

    /** The "firing" messages of these alerts, oldest first. */
    public List<Delivery> firing(Collection<UUID> alerts) {
        return handle.select(
                        "SELECT * FROM delivery WHERE alert = ANY(?) AND alert_state = 'FIRING' ORDER BY number",
                        Sql.uuids(alerts))
                .mapTo(Delivery.class)
                .list();
    }

    public Set<UUID> alertsWithAClaimedMessage(Collection<UUID> alerts) {
        return handle.select(
                        "SELECT alert FROM delivery WHERE alert = ANY(?) AND (attempts > 0 OR payload IS NOT NULL)",
                        Sql.uuids(alerts))
                .mapTo(UUID.class)
                .set();
    }

    /** The earlier messages of the same alert to the same receiver, oldest first. */
    List<Delivery> before(Delivery delivery) {
        return handle.select(
                        "SELECT * FROM delivery WHERE alert = ? AND receiver = ? AND number < (SELECT number FROM delivery WHERE id = ?) ORDER BY number",
                        delivery.alert(),
                        delivery.receiver(),
                        delivery.id())
                .mapTo(Delivery.class)
                .list();
    }

    void saveRecipients(UUID id, @Nullable Recipients recipients) {
        handle.execute("UPDATE delivery SET recipients = ? WHERE id = ?", Sql.json(recipients), id);
    }

    /** Whether a message, other than an update, waits unrendered. No worker can render it until the transaction ends. */
    public boolean lockIfNotRendered(UUID alert, String receiver) {
        return exists(
                "SELECT 1 FROM delivery WHERE alert = ? AND receiver = ? AND state = 'PENDING' AND payload IS NULL AND update_number = 0 FOR UPDATE",
                alert,
                receiver);
    }

    public List<UUID> alertsWithPendingDeliveries() {
        return handle.select("SELECT DISTINCT alert FROM delivery WHERE state = 'PENDING'")
                .mapTo(UUID.class)
                .list();
    }

    boolean isAnyDue(String receiver, Instant now) {
        return exists(
                "SELECT 1 FROM delivery WHERE receiver = ? AND state = 'PENDING' AND due_at <= ? LIMIT 1",
                receiver,
                now);
    }

    private boolean exists(String query, Object... values) {
        return handle.select(query, values).mapTo(Integer.class).findFirst().isPresent();
    }

    /** Makes the last "firing" of each of these alerts due again, if it was delivered before {@code before}. */
    void refresh(String receiver, List<UUID> alerts, Instant before, Instant now) {
        handle.execute("""
                UPDATE delivery SET state = 'PENDING', due_at = ?, revived_at = ?, attempts = 0
                WHERE alert = ANY(?) AND receiver = ? AND alert_state = 'FIRING' AND state = 'DELIVERED' AND ended_at < ?
                    AND NOT EXISTS (SELECT FROM delivery later
                        WHERE later.alert = delivery.alert AND later.receiver = delivery.receiver AND later.number > delivery.number
                            AND (later.update_number = 0 OR later.state IN ('PENDING', 'DELIVERED')))
                """, now, now, Sql.uuids(alerts), receiver, before);
    }

    /** Its alert's "resolved" is sent again after it, so that the receiver does not end with "firing". */
    public void resend(UUID id, Instant now) {
        handle.createUpdate("""
                        UPDATE delivery SET state = 'PENDING', due_at = :now, revived_at = :now, ended_at = NULL
                        FROM delivery failed
                        WHERE failed.id = :id AND delivery.alert = failed.alert AND delivery.receiver = failed.receiver
                          AND (delivery.id = :id OR (delivery.alert_state = 'RESOLVED' AND delivery.state <> 'PENDING'))
                        """).bind("id", id).bind("now", now).execute();
    }

    /** Whether the receiver's rate limit allows a message now. Its row stays locked until the transaction ends. */
    boolean maySend(String receiver, Instant now) {
        handle.execute("INSERT INTO pace VALUES (?, ?) ON CONFLICT DO NOTHING", receiver, now);
        return exists("SELECT 1 FROM pace WHERE receiver = ? AND next_at <= ? FOR UPDATE", receiver, now);
    }

    void pause(String receiver, Instant until) {
        handle.execute("UPDATE pace SET next_at = greatest(next_at, ?) WHERE receiver = ?", until, receiver);
    }

    /** {@code busy} are those that this process is still working on, though their lease may be over. */
    List<Delivery> claim(String receiver, int limit, Collection<UUID> busy, Instant now, Duration lease) {
        return handle.createQuery(CLAIM)
                .bind("receiver", receiver)
                .bind("limit", limit)
                .bind("busy", Sql.uuids(busy))
                .bind("now", now)
                .bind("leaseEnd", now.plus(lease))
                .mapTo(Delivery.class)
                .list();
    }

    /** So that only one replica renders each. It waits for a single one. Waiting for one of several could deadlock. */
    List<Delivery> lock(List<UUID> ids) {
        String sql = "SELECT * FROM delivery WHERE id = ANY(?) FOR UPDATE" + (ids.size() > 1 ? " SKIP LOCKED" : "");
        return handle.select(sql, Sql.uuids(ids)).mapTo(Delivery.class).list();
    }

    void savePayloads(Map<UUID, Alert> byDelivery) {
        Sql.batch(
                handle,
                "UPDATE delivery SET payload = :payload WHERE id = :id",
                byDelivery.entrySet(),
                (row, each) -> row.bind("id", each.getKey()).bind("payload", each.getValue()));
    }

    /** Deletes some, and returns how many. */
    public int deleteEnded(Instant before) {
        return Sql.deleteSome(
                handle, "delivery", "created_at < ? AND ended_at < ? AND state <> 'PENDING'", before, before);
    }

    void end(List<AttemptResult> results, Instant now) {
        Sql.batch(
                handle,
                "UPDATE delivery SET state = ?, last_answer = ?, ended_at = ? WHERE id = ? AND state <> 'DELIVERED'",
                results,
                (row, result) -> row.bind(0, result.state().name())
                        .bind(1, result.answer())
                        .bind(2, now)
                        .bind(3, result.delivery().id()));
    }

    /** Takes back a claim that led to no attempt, unless another replica has claimed it since. */
    void unclaim(Delivery claimed, Instant now) {
        handle.execute(
                "UPDATE delivery SET due_at = ?, attempts = attempts - 1 WHERE id = ? AND state = 'PENDING' AND attempts = ?",
                now,
                claimed.id(),
                claimed.attempts());
    }

    /** As {@link #unclaim}, for one that has to wait. That time does not count towards its {@link RetrySchedule#LIFE}. */
    void mute(Delivery claimed, String answer, Instant until) {
        handle.execute(
                "UPDATE delivery SET muted = true, last_answer = ?, due_at = ?, revived_at = ?, attempts = attempts - 1 WHERE id = ? AND state = 'PENDING' AND attempts = ?",
                answer,
                until,
                until,
                claimed.id(),
                claimed.attempts());
    }

    public List<Delivery> muted() {
        return handle.select("SELECT * FROM delivery WHERE muted AND state = 'PENDING'")
                .mapTo(Delivery.class)
                .list();
    }

    /** One that another transaction has locked waits for the next call. */
    public void unmute(List<UUID> ids, Instant now) {
        if (!ids.isEmpty()) {
            handle.execute(
                    "UPDATE delivery SET muted = false, due_at = ?, revived_at = ? WHERE id IN (SELECT id FROM delivery WHERE id = ANY(?) AND muted FOR UPDATE SKIP LOCKED)",
                    now,
                    now,
                    Sql.uuids(ids));
        }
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
        return handle.execute("""
                UPDATE delivery SET state = 'FAILED', last_answer = 'the receiver left the settings', ended_at = ?
                WHERE state = 'PENDING' AND receiver <> ALL(?) AND created_at < ?
                """, now, Sql.texts(receivers), now.minus(RetrySchedule.LIFE));
    }
}
