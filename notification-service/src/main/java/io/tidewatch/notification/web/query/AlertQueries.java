package io.tidewatch.notification.web.query;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.messages.AlertPresenter;
import io.tidewatch.notification.alerting.routing.AlertRoutes;
import io.tidewatch.notification.alerting.silences.Muter;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.alerting.silences.SilenceStore;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Params;
import io.tidewatch.notification.web.ProblemException;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Alerts, with their timelines, deliveries and silences. */
@Singleton
public record AlertQueries(Database database, AlertPresenter presenter, Clock clock) {
    private static final String DELIVERIES = """
SELECT *, alert AS alert_id, CASE state WHEN 'PENDING' THEN due_at END AS next_attempt_at,
    CASE WHEN alert_state = 'RESOLVED' THEN 'resolved' WHEN update_number > 0 THEN 'update' WHEN round > 0 THEN 'repeat' ELSE 'firing' END AS message
FROM delivery
""";

    /** An entry of an alert's timeline. */
    public record Entry(
            long number,
            Instant at,
            String kind,
            @Nullable String receiver,
            @Nullable String by,
            @Nullable String detail,
            @Nullable UUID silence) {}

    /** {@code id} is the webhook-id that the receiver sees. {@code message} is firing, repeat, update or resolved. */
    public record DeliveryJson(
            UUID id,
            UUID alertId,
            Alert.State alertState,
            String receiver,
            DeliveryStore.State state,
            int attempts,
            @Nullable String lastAnswer,
            Instant createdAt,
            @Nullable Instant nextAttemptAt,
            @Nullable Instant endedAt,
            String message) {}

    public enum SilenceState {
        @JsonProperty("pending")
        PENDING,
        @JsonProperty("active")
        ACTIVE,
        @JsonProperty("ended")
        ENDED;

        public static final Set<SilenceState> NOT_ENDED = Set.of(PENDING, ACTIVE);
    }

    /** What became of an alert. {@code undelivered} are the receivers that have failed to take every message about it. */
    public record Handling(UUID id, boolean closed, boolean reachedNobody, List<String> undelivered) {}

    /** Without those that still wait for their cause and restore point. A null filters nothing. */
    public Page<AlertRecord> find(
            @Nullable String state,
            @Nullable Boolean advice,
            AlertFilter filter,
            List<UUID> alsoInStorm,
            Paging paging) {
        Listing listing = listing(Params.choice("state", state, Alert.State.class), advice, clock.instant());
        return database.read(handle -> filter.applyTo(listing, new TypedIds(handle), alsoInStorm, clock.instant())
                .page(handle, paging, AlertRecord.class));
    }

    private static Listing listing(@Nullable String state, @Nullable Boolean advice, Instant now) {
        return new Listing("SELECT * FROM alert")
                .where("(held_until IS NULL OR held_until <= ?)", now)
                .where(
                        state == null
                                ? "true"
                                : state.equals("FIRING") ? "resolved_at IS NULL" : "resolved_at IS NOT NULL")
                .where(advice == null ? "true" : advice ? "severity = 'INFO'" : "severity <> 'INFO'")
                .newestFirst("started_at", "id");
    }

    public Map<UUID, Handling> handling(List<UUID> alerts) {
        String sql = """
                SELECT wanted AS id, EXISTS (SELECT FROM alert_event WHERE alert = wanted AND kind = 'closed') AS closed,
                    EXISTS (SELECT FROM alert_event WHERE alert = wanted AND kind = 'unrouted')
                        AND NOT EXISTS (SELECT FROM audience WHERE alert = wanted) AS reached_nobody,
                    ARRAY(SELECT receiver FROM audience told WHERE alert = wanted AND NOT reached AND EXISTS (
                              SELECT FROM delivery WHERE alert = coalesce(told.storm, told.alert) AND receiver = told.receiver
                                  AND (state = 'FAILED' OR (state = 'PENDING' AND attempts > 0 AND last_answer IS NOT NULL AND NOT muted)))
                          ORDER BY 1) AS undelivered
                FROM unnest(?) AS wanted
                """;
        return database.read(handle ->
                handle.select(sql, Sql.uuids(alerts)).mapTo(Handling.class).collectToMap(Handling::id, found -> found));
    }

    /** The alerts that were sent one by one, before there were enough for this storm. Newest first. */
    public List<AlertRecord> sentBefore(Handle handle, AlertRecord storm) {
        String sql = """
                SELECT * FROM alert WHERE rule = :rule AND severity = :severity AND labels ->> 'source' = :labels.source AND cluster IS NOT NULL
                    AND id IN (SELECT alert FROM audience WHERE storm IS NULL AND first_at BETWEEN :since AND :startedAt
                        AND receiver IN (SELECT receiver FROM audience WHERE alert = :id))
                    AND id NOT IN (SELECT alert FROM audience WHERE storm = :id)
                ORDER BY started_at DESC, summary
                """;
        Instant since = storm.startedAt()
                .minus(presenter.policy().get().settings().storm().within());
        return storm.isStorm()
                ? handle.createQuery(sql)
                        .bindMethods(storm)
                        .bind("since", since)
                        .mapTo(AlertRecord.class)
                        .list()
                : List.of();
    }

    /** For a filter. */
    public @Nullable UUID idOf(String parameter, @Nullable String value) {
        return value == null ? null : database.read(handle -> new TypedIds(handle).alert(parameter, value));
    }

    public AlertRecord stored(String id) {
        return database.read(handle -> new AlertStore(handle).byId(List.of(new TypedIds(handle).alert(id)))).stream()
                .findFirst()
                .orElseThrow(() -> ProblemException.noSuch("alert"));
    }

    public List<AlertRecord> byId(List<UUID> ids) {
        return database.read(handle -> new AlertStore(handle).byId(ids));
    }

    public List<Alert> present(List<AlertRecord> alerts) {
        return database.read(handle -> presenter.present(handle, alerts));
    }

    public Alert alert(String id) {
        return present(List.of(stored(id))).get(0);
    }

    public Page<Entry> timeline(UUID alert, Paging paging) {
        Listing listing = new Listing("SELECT *, actor AS by FROM alert_event")
                .where("alert = ?", alert)
                .highestFirst("number");
        return database.read(handle -> listing.page(handle, paging, Entry.class));
    }

    public Page<DeliveryJson> deliveries(
            @Nullable UUID alert, @Nullable String receiver, @Nullable String state, Paging paging) {
        Listing listing = new Listing(DELIVERIES)
                .where("receiver <> ?", TopicReceiver.NAME)
                .where("alert = ?", alert)
                .where("receiver = ?", receiver)
                .where("state = ?", state)
                .newestFirst("created_at", "id");
        return database.read(handle -> listing.page(handle, paging, DeliveryJson.class));
    }

    public static DeliveryJson delivery(Handle handle, String id) {
        return handle.select(DELIVERIES + " WHERE id = ?", new TypedIds(handle).delivery(id))
                .mapTo(DeliveryJson.class)
                .findOne()
                .orElseThrow(() -> ProblemException.noSuch("delivery"));
    }

    public Page<Silence> silences(Set<SilenceState> states, Paging paging) {
        Listing listing = new Listing("SELECT * FROM silence")
                .newestFirst("starts_at", "id")
                .where(
                        "CASE WHEN ends_at <= ? THEN 'ENDED' WHEN starts_at > ? THEN 'PENDING' ELSE 'ACTIVE' END = ANY(:states)",
                        clock.instant())
                .with("states", Sql.texts(states.stream().map(Enum::name).toList()));
        return database.read(handle -> listing.page(handle, paging, Silence.class));
    }

    public List<Silence> silencesNotEnded() {
        return Paging.all(paging -> silences(SilenceState.NOT_ENDED, paging));
    }

    /** What routes match the alert by. */
    public Optional<Diagnosis.Category> category(AlertRecord alert) {
        return database.read(
                handle -> AlertRoutes.categoryOf(handle, presenter.policy().get(), alert));
    }

    /** Why the alert would not be sent now. */
    public Optional<String> mutedBecause(AlertRecord alert) {
        Muter muter = database.read(
                handle -> new SilenceStore(handle).muter(presenter.policy().get(), clock.instant()));
        return muter.of(alert).map(Muter.Mute::reason);
    }

    /** As many as the list of firing alerts has. */
    public static int countFiring(Handle handle, LabelFilter labels, Instant now) {
        return firing(labels, now).count(handle);
    }

    /** Never a storm, which has no summary of its own. */
    public static Optional<AlertRecord> newestFiring(Handle handle, LabelFilter labels, Instant now) {
        return firing(labels, now)
                .where("NOT is_storm")
                .page(handle, Paging.first(1), AlertRecord.class)
                .items()
                .stream()
                .findFirst();
    }

    private static Listing firing(LabelFilter labels, Instant now) {
        return listing("FIRING", false, now).where("labels @> CAST(? AS jsonb)", labels.ofAlert());
    }
}
