package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Ids;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.ReceivedHeartbeat;
import io.tidewatch.settings.RuleKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** A service's heartbeats have stopped, or it reports that it cannot read something. The only rule on the wall clock. */
public final class MonitorBlind extends Rule {
    private static final Duration TWO_HEARTBEATS = Heartbeat.INTERVAL.multipliedBy(2);
    /** A service that has been silent for this long was retired. Nothing works without a poller, so that one never is. */
    private static final Duration RETIRED_AFTER = Duration.ofHours(24);

    /** {@code listeningSince} is since when we could have received a heartbeat: our own downtime does not count. */
    public AlertChanges evaluate(List<ReceivedHeartbeat> received, Instant listeningSince, GeneralContext context) {
        Instant now = context.now();
        Duration after = requireNonNull(context.policy().rules().forAllJobs().get(name()))
                .get(RuleKey.AFTER);
        List<ReceivedHeartbeat> heartbeats = received.stream()
                .filter(last -> last.heartbeat().service().equals(Heartbeat.POLLER)
                        || now.isBefore(last.at().plus(RETIRED_AFTER)))
                // It watches nothing. An order that it does not take raises recovery-failed.
                .filter(last -> !last.heartbeat().service().equals(Heartbeat.RECOVERY))
                // Without a grant the token service has no work, and up does not start it.
                .filter(last -> !last.heartbeat().service().equals(Heartbeat.TOKEN)
                        || !context.policy().grants().isEmpty())
                .toList();

        // Services that stop at nearly the same time, as all do when Kafka is down, share one alert.
        Duration nearly = Collections.max(List.of(after.minus(TWO_HEARTBEATS), Heartbeat.INTERVAL.plusSeconds(1)));
        Map<String, Instant> stopped = new TreeMap<>();
        heartbeats.stream()
                .filter(last -> !now.isBefore(last.at().plus(nearly)))
                .forEach(last ->
                        stopped.merge(last.heartbeat().service(), last.at(), BinaryOperator.minBy(naturalOrder())));
        Map<String, Instant> unreported = new TreeMap<>(stopped);
        context.open().forEach(alert -> stillStopped(alert, stopped).forEach(unreported::remove));

        List<AlertRecord> fired = new ArrayList<>();
        while (!unreported.isEmpty()) {
            Instant since = Collections.min(unreported.values());
            List<String> together = unreported.keySet().stream()
                    .filter(service -> !requireNonNull(unreported.get(service)).isAfter(since.plus(TWO_HEARTBEATS)))
                    .toList();
            together.forEach(unreported::remove);
            if (!now.isBefore(since.plus(after)) && !now.isBefore(listeningSince.plus(after))) {
                String cause = "The heartbeats have stopped. The service is down, or Kafka is.";
                fired.add(alert(context, together, "nothing from ", since, cause));
            }
        }

        Set<String> failing = new HashSet<>();
        Set<String> alerted = context.open().stream()
                .flatMap(alert -> alert.blindSpots().stream())
                .collect(toSet());
        for (ReceivedHeartbeat last : heartbeats) {
            for (Heartbeat.BlindSpot spot : last.heartbeat().blindSpots()) {
                String what = spot.subject();
                failing.add(what);
                if (!last.heartbeat().observedAt().isBefore(spot.since().plus(after)) && alerted.add(what)) {
                    fired.add(alert(context, List.of(what), "cannot read ", spot.since(), spot.cause()));
                }
            }
        }
        return changes(
                fired.stream(),
                context.open(),
                alert -> alert.blindSpots().stream().anyMatch(failing::contains)
                        || stillStopped(alert, stopped).findAny().isPresent());
    }

    /** One that has been heard since the alert began is a new case if it stops again. */
    private static Stream<String> stillStopped(AlertRecord alert, Map<String, Instant> stopped) {
        return alert.blindSpots().stream()
                .filter(service -> stopped.getOrDefault(service, Instant.MAX).isBefore(alert.startedAt()));
    }

    private AlertRecord alert(
            GeneralContext context, List<String> blindSpots, String problem, Instant since, String cause) {
        String subject = String.join(", ", blindSpots);
        String summary = "Tidewatch is blind: " + problem + subject + " since " + Wording.time(since);
        return context.alert(this, Ids.of(name(), subject, since), subject, summary, cause)
                .withBlindSpots(blindSpots);
    }
}
