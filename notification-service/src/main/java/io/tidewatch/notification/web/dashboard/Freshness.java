package io.tidewatch.notification.web.dashboard;

import io.tidewatch.events.Durations;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.ReceivedHeartbeat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How current the data on a page is.
 *
 * @param asOf up to when every cluster's state is known; null before any poller was heard
 * @param trouble why no job's state is current, if so
 * @param blind the open alerts of monitor-blind
 */
public record Freshness(@Nullable Instant asOf, List<String> trouble, List<AlertRecord> blind) {
    /** Sooner than monitor-blind, since a banner wakes nobody. */
    private static final Duration STALE = Heartbeat.INTERVAL.multipliedBy(4);

    static Freshness of(List<ReceivedHeartbeat> heard, List<AlertRecord> blind, Instant now) {
        // When it was sent and not when it came, so that a backlog in Kafka shows.
        Instant asOf = heard.stream()
                .map(ReceivedHeartbeat::heartbeat)
                .filter(heartbeat -> heartbeat.service().equals(Heartbeat.POLLER))
                .map(Heartbeat::observedAt)
                .min(Comparator.naturalOrder())
                .orElse(null);
        List<String> trouble = new ArrayList<>();
        if (asOf == null) {
            trouble.add("Tidewatch is blind: no poller has been heard yet. Is poller-service running?");
        } else if (now.isAfter(asOf.plus(STALE))) {
            trouble.add("Tidewatch is blind: the last heartbeat of a poller is "
                    + Durations.brief(Duration.between(asOf, now)) + " old. Jobs may have changed since.");
        }
        return new Freshness(asOf, trouble, blind);
    }

    /** For a page about something that was last seen at that time. */
    Freshness until(Instant lastSeen) {
        return new Freshness(asOf == null || lastSeen.isBefore(asOf) ? lastSeen : asOf, trouble, blind);
    }
}
