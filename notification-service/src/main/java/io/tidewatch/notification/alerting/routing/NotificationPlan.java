package io.tidewatch.notification.alerting.routing;

import static java.util.Comparator.naturalOrder;

import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who is notified of an open alert now.
 *
 * @param first the receivers that have not been notified yet
 * @param again those whose repeat interval is over, or to which a further route now leads
 * @param next when to decide again, if nothing else happens
 */
public record NotificationPlan(
        List<String> first, List<String> again, @Nullable Instant next) {
    public static NotificationPlan nothingUntil(@Nullable Instant time) {
        return new NotificationPlan(List.of(), List.of(), time);
    }

    /** {@code receivers} have the routes that lead to each. */
    public static NotificationPlan of(
            AlertPolicy policy,
            AlertRecord alert,
            Map<String, List<String>> receivers,
            Map<String, Notified> notified,
            Instant now) {
        Instant since = escalationStart(policy, alert, receivers, notified, now);
        List<String> first = new ArrayList<>();
        List<String> again = new ArrayList<>();
        List<Instant> later = new ArrayList<>();
        receivers.forEach((receiver, routes) -> {
            Notified before = notified.get(receiver);
            NavigableSet<Duration> delays = policy.delays(routes);
            Duration reached = delays.floor(waited(since, now));
            Optional<Duration> interval = policy.repeatInterval(alert, receiver);
            Optional.ofNullable(delays.higher(waited(since, now)))
                    .map(since::plus)
                    .ifPresent(later::add);
            if (before == null && reached != null) {
                first.add(receiver);
                interval.map(now::plus).ifPresent(later::add);
            } else if (before != null && before.storm() == null && interval.isPresent()) {
                boolean escalates = reached != null && reached.compareTo(waited(since, before.lastAt())) > 0;
                boolean due = escalates || !before.lastAt().plus(interval.get()).isAfter(now);
                if (due) {
                    again.add(receiver);
                }
                later.add((due ? now : before.lastAt()).plus(interval.get()));
            }
        });
        return new NotificationPlan(
                first, again, later.stream().min(naturalOrder()).orElse(null));
    }

    /** What a route's {@code after} counts from: the first message, since nobody could acknowledge while the alert was muted. */
    public static Instant escalationStart(
            AlertPolicy policy,
            AlertRecord alert,
            Map<String, List<String>> receivers,
            Map<String, Notified> notified,
            Instant now) {
        boolean toldAtOnce = receivers.values().stream()
                .anyMatch(routes -> policy.delays(routes).contains(Duration.ZERO));
        return toldAtOnce
                ? notified.values().stream()
                        .map(Notified::firstAt)
                        .min(naturalOrder())
                        .orElse(now)
                : alert.startedAt();
    }

    /** Never below zero: another replica's clock may be ahead. */
    static Duration waited(Instant since, Instant until) {
        return until.isBefore(since) ? Duration.ZERO : Duration.between(since, until);
    }

    NotificationPlan orSooner(Optional<Instant> time) {
        return time.filter(sooner -> next == null || sooner.isBefore(next))
                .map(sooner -> new NotificationPlan(first, again, sooner))
                .orElse(this);
    }
}
