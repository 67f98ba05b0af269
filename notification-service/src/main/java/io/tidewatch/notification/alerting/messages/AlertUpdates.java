package io.tidewatch.notification.alerting.messages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Alert;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.SourceLocks;
import io.tidewatch.notification.alerting.TimelineStore;
import io.tidewatch.notification.alerting.routing.AlertHolds;
import io.tidewatch.notification.alerting.routing.NotificationLog;
import io.tidewatch.notification.delivery.Delivery;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.delivery.DeliveryStore.NewDelivery;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.CheckStore;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Sends "firing" again, marked as an update, to each receiver whose message lacks a cause or a restore point that came later. */
@Singleton
public record AlertUpdates(AlertMessages messages, Supplier<AlertPolicy> policy) {
    private static final int MAX_UPDATES = 2;

    /** A cause and a check seldom come together, so an update that has only one waits this long for the other. */
    private static final Duration FIRST_WAIT = Duration.ofSeconds(10);

    /** Longer, since no update can follow. */
    private static final Duration LAST_WAIT = Duration.ofMinutes(1);

    private record Update(NewDelivery delivery, List<String> improvements) {}

    /** Looks only at alerts whose runs have changed, or whose update has waited long enough. */
    public void enqueueDue(Handle handle, Instant now) {
        UpdateStore store = new UpdateStore(handle);
        AlertStore alerts = new AlertStore(handle);
        List<AlertRecord> changed = alerts.openAboutAny(store.takeChangedRuns());
        Set<UUID> wanted = withTheirStorms(handle, changed);
        Set<UUID> overdue = store.overdue(now);
        wanted.addAll(overdue);
        if (wanted.isEmpty()) {
            return;
        }
        List<AlertRecord> locked =
                new SourceLocks(handle).tryLockAndRead(() -> alerts.byId(wanted), AlertRecord::source);
        Set<UUID> ids = locked.stream().map(AlertRecord::id).collect(toSet());
        Map<UUID, List<Delivery>> sent =
                new DeliveryStore(handle).firing(ids).stream().collect(groupingBy(Delivery::alert));
        List<AlertRecord> told = locked.stream()
                .filter(alert -> isNotified(alert)
                        && !sent.getOrDefault(alert.id(), List.of()).stream().allMatch(AlertUpdates::isUnclaimed))
                .toList();
        Map<UUID, List<AlertRecord>> members =
                told.stream().collect(toMap(AlertRecord::id, alert -> membersOf(alerts, alert)));
        Map<UUID, Run> allRuns = new RunStore(handle)
                .mapById(AlertRecord.shownRunsOf(
                        members.values().stream().flatMap(List::stream).toList()));
        Map<UUID, CheckAnswered> checks = new CheckStore(handle).latest(allRuns.values());
        Map<UUID, Alert> rendered = renderAllButStorms(handle, told);
        Set<UUID> notWaiting = new HashSet<>(ids);
        List<Update> due = new ArrayList<>();
        List<UUID> lookAgain = new ArrayList<>(AlertRecord.shownRunsOf(
                changed.stream().filter(alert -> !ids.contains(alert.id())).toList()));
        for (AlertRecord alert : told) {
            List<Delivery> deliveries = requireNonNull(sent.get(alert.id()));
            List<AlertRecord> own = requireNonNull(members.get(alert.id()));
            Map<UUID, Run> runs = AlertRecord.shownRunsOf(own).stream()
                    .distinct()
                    .filter(allRuns::containsKey)
                    .collect(toMap(id -> id, allRuns::get));
            if (deliveries.stream().anyMatch(AlertUpdates::isBeingRendered)) {
                lookAgain.addAll(runs.keySet());
            }
            List<Update> updates = updates(
                    alert,
                    deliveries,
                    now,
                    (seen, receiver) -> Improvements.between(
                            seen,
                            requireNonNullElseGet(
                                    rendered.get(alert.id()),
                                    () -> requireNonNull(
                                            messages.render(handle, List.of(alert.id()), Alert.State.FIRING, receiver)
                                                    .get(alert.id()))),
                            runs,
                            run -> isInDoubt(checks.get(run.id())),
                            now));
            if (overdue.contains(alert.id()) || isComplete(own, runs, checks)) {
                due.addAll(updates);
            } else if (!updates.isEmpty()) {
                boolean last =
                        updates.stream().allMatch(update -> update.delivery().updateNumber() == MAX_UPDATES);
                store.waitUntil(alert.id(), now.plus(last ? LAST_WAIT : FIRST_WAIT));
                notWaiting.remove(alert.id());
            }
        }
        enqueue(handle, due, now);
        store.runsChanged(lookAgain);
        store.endWaits(notWaiting);
    }

    private static List<AlertRecord> membersOf(AlertStore alerts, AlertRecord alert) {
        return alert.isStorm()
                ? alerts.inStorm(alert.id(), null).stream()
                        .filter(AlertUpdates::isNotified)
                        .toList()
                : List.of(alert);
    }

    /** By id. Only a storm differs by receiver. */
    private Map<UUID, Alert> renderAllButStorms(Handle handle, List<AlertRecord> alerts) {
        List<UUID> ids = alerts.stream()
                .filter(alert -> !alert.isStorm())
                .map(AlertRecord::id)
                .toList();
        return messages.render(handle, ids, Alert.State.FIRING, TopicReceiver.NAME);
    }

    /** That differs from storage that did not answer. */
    private static boolean isInDoubt(@Nullable CheckAnswered check) {
        return check != null && check.inDoubt();
    }

    private static Set<UUID> withTheirStorms(Handle handle, List<AlertRecord> alerts) {
        Set<UUID> ids = new HashSet<>(alerts.stream().map(AlertRecord::id).toList());
        if (!ids.isEmpty()) {
            ids.addAll(new NotificationLog(handle)
                    .of(ids).values().stream()
                            .flatMap(byReceiver -> byReceiver.values().stream())
                            .flatMap(row -> Stream.ofNullable(row.storm()))
                            .collect(toSet()));
        }
        return ids;
    }

    private static boolean isNotified(AlertRecord alert) {
        return alert.resolvedAt() == null && alert.muted() == null;
    }

    /** A worker renders only after its claim is committed, so this message will have all that is stored by now. */
    private static boolean isUnclaimed(Delivery delivery) {
        return delivery.payload() == null && delivery.attempts() == 0;
    }

    /** Its worker may have read the run before the change, so the alert must be looked at again. */
    private static boolean isBeingRendered(Delivery delivery) {
        return delivery.state() == DeliveryStore.State.PENDING && delivery.payload() == null && delivery.attempts() > 0;
    }

    /** {@code compare} says what is known better now than in the message that a receiver has. */
    private List<Update> updates(
            AlertRecord alert,
            List<Delivery> deliveries,
            Instant now,
            BiFunction<Alert, String, List<String>> compare) {
        Map<String, List<Delivery>> byReceiver =
                new TreeMap<>(deliveries.stream().collect(groupingBy(Delivery::receiver)));

        List<Update> updates = new ArrayList<>();
        byReceiver.forEach((receiver, history) -> {
            Delivery newest = history.get(history.size() - 1);
            // Each message of a storm brings new jobs, so each can have updates of its own.
            int count = alert.isStorm()
                    ? newest.updateNumber()
                    : (int) history.stream().filter(Delivery::isUpdate).count();
            Alert seen = history.stream()
                    .filter(each -> each.state() == DeliveryStore.State.PENDING
                            || each.state() == DeliveryStore.State.DELIVERED)
                    .reduce((older, newer) -> newer)
                    .map(Delivery::payload)
                    .orElse(null);
            if (seen == null || count >= MAX_UPDATES || !isConfigured(receiver)) {
                return;
            }
            List<String> improvements = compare.apply(seen, receiver);
            if (!improvements.isEmpty()) {
                int number = Math.max(count, newest.updateNumber()) + 1;
                updates.add(new Update(
                        new NewDelivery(
                                alert.id(), alert.source(), receiver, Alert.State.FIRING, newest.round(), number, now),
                        improvements));
            }
        });
        return updates;
    }

    private boolean isConfigured(String receiver) {
        return receiver.equals(TopicReceiver.NAME)
                || policy.get().settings().receivers().containsKey(receiver);
    }

    private static boolean isComplete(List<AlertRecord> alerts, Map<UUID, Run> runs, Map<UUID, CheckAnswered> checks) {
        return alerts.stream()
                .allMatch(alert -> alert.shownRuns().stream()
                        .flatMap(id -> Stream.ofNullable(runs.get(id)))
                        .allMatch(run -> AlertHolds.isComplete(alert, run, checks.get(run.id()))));
    }

    /** The time of the receiver's last notification stays, so the next repeat does not move. */
    private static void enqueue(Handle handle, List<Update> updates, Instant now) {
        new DeliveryStore(handle).enqueue(updates.stream().map(Update::delivery).toList(), now);
        List<TimelineStore.NewEntry> entries = updates.stream()
                .map(update -> new TimelineStore.NewEntry(
                        update.delivery().alert(),
                        TimelineStore.Kind.UPDATED,
                        update.delivery().receiver(),
                        null,
                        "new " + String.join(" and ", update.improvements())))
                .toList();
        new TimelineStore(handle).add(entries, now);
    }
}
