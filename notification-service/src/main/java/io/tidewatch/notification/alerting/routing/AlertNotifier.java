package io.tidewatch.notification.alerting.routing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.TimelineStore;
import io.tidewatch.notification.alerting.TimelineStore.Kind;
import io.tidewatch.notification.alerting.TimelineStore.NewEntry;
import io.tidewatch.notification.alerting.messages.UpdateStore;
import io.tidewatch.notification.alerting.rules.Rules;
import io.tidewatch.notification.alerting.rules.RunRule;
import io.tidewatch.notification.alerting.silences.Muter;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.alerting.silences.SilenceStore;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.delivery.DeliveryStore.NewDelivery;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.settings.AlertSettings;
import io.tidewatch.settings.RuleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Opens, reviews and resolves alerts at one moment, and puts their messages in the outbox. Its caller has locked their sources. */
final class AlertNotifier {
    /** A storm's first message waits this long, so that it lists most of the storm's alerts. */
    private static final Duration GROUP_WAIT = Duration.ofSeconds(10);

    private final Handle handle;
    private final AlertPolicy policy;
    private final Instant now;
    private final AlertStore alerts;
    private final NotificationLog log;
    private final List<NewEntry> timeline = new ArrayList<>();
    private final List<NewDelivery> deliveries = new ArrayList<>();
    private final List<Notified> notified = new ArrayList<>();
    private final Map<NotificationLog.StormKey, UUID> storms = new HashMap<>();
    private final Map<NotificationLog.StormKey, Long> recentCounts = new HashMap<>();

    AlertNotifier(Handle handle, AlertPolicy policy, Instant now) {
        this.handle = handle;
        this.policy = policy;
        this.now = now;
        this.alerts = new AlertStore(handle);
        this.log = new NotificationLog(handle);
    }

    AlertPolicy policy() {
        return policy;
    }

    /** Returns those that did not exist yet. */
    List<AlertRecord> open(List<AlertRecord> fired) {
        Duration more = AlertHolds.extension(alerts, fired.size(), now);
        AlertRoutes routes = AlertRoutes.of(handle, policy, fired, now);
        List<AlertRecord> opened = alerts.add(fired.stream()
                .map(alert -> asNew(alert.heldLonger(more), routes))
                .toList());
        for (AlertRecord alert : opened) {
            announce(alert, now);
            noteIfUnrouted(alert, routes);
        }

        review(opened, routes);
        opened.forEach(this::reviewMutedBy);
        return opened;
    }

    /** With the time of its next review as it is unless the alert is muted, so that its first review need not write it again. */
    private AlertStore.NewAlert asNew(AlertRecord alert, AlertRoutes routes) {
        return new AlertStore.NewAlert(
                alert,
                routes.awaitsCause(alert) ? alert.startedAt().plus(AlertRecord.MAX_HOLD) : null,
                NotificationPlan.of(policy, alert, routes.receivers(alert), Map.of(), now)
                        .next());
    }

    private void noteIfUnrouted(AlertRecord alert, AlertRoutes routes) {
        if (!routes.awaitsCause(alert) && routes.receivers(alert).isEmpty()) {
            timeline.add(new NewEntry(alert.id(), Kind.UNROUTED, null, null, "no route matches it"));
        }
    }

    /** For alerts whose cause has come or changed, or is no longer waited for. Returns the open ones of which someone is notified. */
    List<AlertRecord> route(List<AlertRecord> changed) {
        AlertRoutes routes = AlertRoutes.of(handle, policy, changed, now);
        alerts.stopAwaitingCause(changed).forEach(alert -> noteIfUnrouted(alert, routes));
        sendResolvedMeanwhile(
                changed.stream().filter(alert -> alert.resolvedAt() != null).toList(), routes);
        return review(
                changed.stream().filter(alert -> alert.resolvedAt() == null).toList(), routes);
    }

    /** A job that runs again at once resolves its alert before the cause is there. Its team must still hear of the failure. */
    private void sendResolvedMeanwhile(List<AlertRecord> resolved, AlertRoutes routes) {
        if (resolved.isEmpty()) {
            return;
        }
        Muter muter = new SilenceStore(handle).muter(policy, now);
        countRecentOnesLike(resolved);
        Set<UUID> notClosed = alerts.resolvedByRule(resolved);
        Map<UUID, Map<String, Notified>> before = log.of(notClosed);
        for (AlertRecord alert : resolved) {
            if (notClosed.contains(alert.id())
                    && policy.isEnabled(alert)
                    && muter.of(alert).isEmpty()) {
                // It no longer fires, so no route with a delay counts.
                receivers(alert, routes).entrySet().stream()
                        .filter(receiver -> policy.delays(receiver.getValue()).contains(Duration.ZERO))
                        .map(Map.Entry::getKey)
                        .filter(receiver ->
                                !before.getOrDefault(alert.id(), Map.of()).containsKey(receiver))
                        .forEach(receiver -> sendFirst(alert, receiver));
            }
        }
        Map<UUID, String> sources = resolved.stream().collect(toMap(AlertRecord::id, AlertRecord::source));
        notified.stream()
                .filter(row -> row.storm() == null && policy.sendsResolved(row.receiver()))
                .forEach(row -> deliveries.add(new NewDelivery(
                        row.alert(),
                        requireNonNull(sources.get(row.alert())),
                        row.receiver(),
                        Alert.State.RESOLVED,
                        0,
                        now)));
        save();
    }

    /** The alerts topic gets every alert, muted or not. */
    private void announce(AlertRecord alert, Instant dueAt) {
        timeline.add(new NewEntry(alert.id(), Kind.FIRED, null, null, null));
        send(alert, TopicReceiver.NAME, 0, dueAt);
    }

    private void send(AlertRecord alert, String receiver, int repeat, Instant dueAt) {
        Instant afterHold = Collections.max(List.of(dueAt, requireNonNullElse(alert.heldUntil(), dueAt)));
        deliveries.add(new NewDelivery(alert.id(), alert.source(), receiver, Alert.State.FIRING, repeat, afterHold));
    }

    /** Returns those that were open. Whoever was notified gets the end, even in a silence: a pager would otherwise stay open. */
    List<AlertRecord> resolve(List<AlertRecord> ended, Kind kind, @Nullable String by, @Nullable String comment) {
        List<AlertRecord> resolved = alerts.resolve(ended, now);
        if (resolved.isEmpty()) {
            return resolved;
        }
        Map<UUID, Map<String, Notified>> before =
                log.of(resolved.stream().map(AlertRecord::id).toList());
        for (AlertRecord alert : resolved) {
            Stream<String> receivers = before.getOrDefault(alert.id(), Map.of()).values().stream()
                    .filter(row -> row.storm() == null && policy.sendsResolved(row.receiver()))
                    .map(Notified::receiver)
                    .sorted();
            Stream.concat(Stream.of(TopicReceiver.NAME), receivers)
                    .forEach(receiver -> deliveries.add(
                            new NewDelivery(alert.id(), alert.source(), receiver, Alert.State.RESOLVED, 0, now)));
            timeline.add(new NewEntry(alert.id(), kind, null, by, comment));
            reviewMutedBy(alert);
        }
        save();
        return resolved;
    }

    /** One heartbeat later, so that after an outage the cluster's jobs can first report how they are. */
    private void reviewMutedBy(AlertRecord alert) {
        if (alert.isOf(RuleDefinition.CLUSTER_UNREACHABLE) && alert.cluster() != null) {
            alerts.reviewAt(
                    alerts.openOnClusters(List.of(alert.cluster()), Rules.ofKind(RunRule.class)),
                    now.plus(Heartbeat.INTERVAL));
        }
    }

    /** Carries out each alert's {@link NotificationPlan}. Returns those of which someone is notified. */
    List<AlertRecord> review(List<AlertRecord> open) {
        return review(open, AlertRoutes.of(handle, policy, open, now));
    }

    private List<AlertRecord> review(List<AlertRecord> open, AlertRoutes routes) {
        if (open.isEmpty()) {
            return open;
        }
        Muter muter = new SilenceStore(handle).muter(policy, now);
        Map<UUID, Map<String, Notified>> before =
                log.of(open.stream().map(AlertRecord::id).toList());
        countRecentOnesLike(open);
        List<AlertStore.Review> reviews = new ArrayList<>();
        List<AlertRecord> sent = new ArrayList<>();
        for (AlertRecord alert : open) {
            Optional<Muter.Mute> mute = muter.of(alert);
            String reason = mute.map(Muter.Mute::reason).orElse(null);
            if (!Objects.equals(reason, alert.muted())) {
                timeline.add(mute.map(muted ->
                                new NewEntry(alert.id(), Kind.MUTED, null, muted.by(), reason, muted.silence()))
                        .orElseGet(() -> unmuted(alert)));
                if (reason == null) {
                    // What came while it was muted has not been sent.
                    new UpdateStore(handle).runsChanged(alert.shownRuns());
                }
            }
            NotificationPlan plan = mute.map(muted -> NotificationPlan.nothingUntil(muted.until()))
                    .orElseGet(() -> NotificationPlan.of(
                                    policy,
                                    alert,
                                    receivers(alert, routes),
                                    before.getOrDefault(alert.id(), Map.of()),
                                    now)
                            .orSooner(muter.nextStart(alert)));
            plan.first().forEach(receiver -> sendFirst(alert, receiver));
            plan.again().forEach(receiver -> repeat(alert, receiver));
            reviews.add(new AlertStore.Review(
                    alert.id(),
                    reason,
                    mute.map(Muter.Mute::silence).orElse(null),
                    alert.isStorm() ? now.plus(Heartbeat.INTERVAL) : plan.next()));
            if (!plan.first().isEmpty() || !plan.again().isEmpty()) {
                sent.add(alert);
            }
        }
        alerts.saveReviews(reviews);
        save();
        return sent;
    }

    private NewEntry unmuted(AlertRecord alert) {
        Optional<Silence> ended = Optional.ofNullable(alert.silence()).flatMap(new SilenceStore(handle)::byId);
        return new NewEntry(
                alert.id(),
                Kind.UNMUTED,
                null,
                ended.map(Silence::endedBy).orElse(null),
                ended.isPresent() ? alert.muted() : null,
                alert.silence());
    }

    private void save() {
        log.add(notified);
        new DeliveryStore(handle).enqueue(deliveries, now);
        new TimelineStore(handle).add(timeline, now);
        List.of(notified, deliveries, timeline).forEach(List::clear);
    }

    private Map<String, List<String>> receivers(AlertRecord alert, AlertRoutes routes) {
        if (alert.isStorm()) {
            return log.receiversOfStorm(alert.id()).stream()
                    .collect(toMap(receiver -> receiver, receiver -> List.of()));
        }
        return alert.acknowledgedAt() == null ? routes.receivers(alert) : Map.of();
    }

    private static String stormKeyOf(AlertRecord alert) {
        return String.join(" ", alert.rule(), alert.severity().name(), alert.source());
    }

    /** Call it before {@link #sendFirst}. */
    private void countRecentOnesLike(List<AlertRecord> alerts) {
        recentCounts.putAll(log.countSince(
                alerts.stream().map(AlertNotifier::stormKeyOf).collect(toSet()),
                now.minus(policy.settings().storm().within())));
    }

    /** A storm is counted for each receiver, so that one team's storm does not hide another team's single failure. */
    private void sendFirst(AlertRecord alert, String receiver) {
        AlertSettings.Storm limits = policy.settings().storm();
        var key = new NotificationLog.StormKey(stormKeyOf(alert), receiver);
        if (alert.cluster() == null || recentCounts.merge(key, 1L, Long::sum) <= limits.after()) {
            notified.add(new Notified(
                    alert.id(), receiver, null, now, now, alert.cluster() == null ? null : key.stormKey()));
            send(alert, receiver, 0, now);
            return;
        }
        UUID storm = storms.computeIfAbsent(key, unused -> sendStorm(openStorm(alert), receiver));
        notified.add(new Notified(alert.id(), receiver, storm, now, now, key.stormKey()));
        timeline.add(new NewEntry(alert.id(), Kind.GROUPED, receiver, null, "sent as part of storm " + storm));
    }

    /** Alerts that join after a storm's message was sent cause another message, but at most one in each window. */
    private UUID sendStorm(AlertRecord storm, String receiver) {
        alerts.forgetAcknowledgement(storm);
        Notified before =
                log.of(List.of(storm.id())).getOrDefault(storm.id(), Map.of()).get(receiver);
        if (before == null) {
            log.add(List.of(new Notified(storm.id(), receiver, null, now, now, null)));
            send(storm, receiver, 0, now.plus(GROUP_WAIT));
        } else if (!new DeliveryStore(handle).lockIfNotRendered(storm.id(), receiver)) {
            Instant due = Collections.max(List.of(
                    now.plus(GROUP_WAIT),
                    before.lastAt().plus(policy.settings().storm().within())));
            send(storm, receiver, log.addRepeat(storm.id(), receiver, due), due);
        }
        return storm.id();
    }

    private AlertRecord openStorm(AlertRecord member) {
        return alerts.openStormFor(member).orElseGet(() -> {
            AlertRecord storm = Storms.beginningWith(member, now);
            alerts.add(List.of(new AlertStore.NewAlert(storm, null, now.plus(GROUP_WAIT))));
            announce(storm, now.plus(GROUP_WAIT));
            return storm;
        });
    }

    /** A repeat waits for a new check of its restore points. It is skipped while the receiver has not taken the last message. */
    private void repeat(AlertRecord alert, String receiver) {
        int number = log.addRepeat(alert.id(), receiver, now);
        if (!new DeliveryStore(handle).isPending(alert.id(), receiver)) {
            send(alert, receiver, number, alert.runs().isEmpty() ? now : now.plus(AlertRecord.MAX_HOLD));
            timeline.add(new NewEntry(alert.id(), Kind.REPEATED, receiver, null, null));
        }
    }
}
