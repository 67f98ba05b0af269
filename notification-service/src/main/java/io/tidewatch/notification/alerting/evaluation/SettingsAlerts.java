package io.tidewatch.notification.alerting.evaluation;

import static java.util.Comparator.comparing;

import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Json;
import io.tidewatch.events.SettingsStatus;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.rules.GeneralContext;
import io.tidewatch.notification.alerting.rules.SettingsRejected;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.fleet.clusters.ReceivedHeartbeat;
import io.tidewatch.service.Topics;
import io.tidewatch.settings.RuleDefinition;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** Evaluates settings-rejected. The other services say in their heartbeats how they stand, and this one's replicas in a table. */
@Singleton
public record SettingsAlerts(Supplier<SettingsStatus> own, Dispatcher dispatcher, Topics topics) {
    private static final UUID REPLICA = UUID.randomUUID();

    /** What is older is from a process that has stopped. */
    private static final Duration CURRENT = Heartbeat.INTERVAL.multipliedBy(4);

    public AlertChanges evaluate(Handle handle, Instant now) {
        SettingsStatus.Problem problem = own.get().problem();
        handle.execute("DELETE FROM settings_problem WHERE replica = ? OR seen_at < ?", REPLICA, now.minus(CURRENT));
        if (problem != null) {
            handle.execute("INSERT INTO settings_problem VALUES (?, ?, ?)", REPLICA, problem, now);
        }
        List<SettingsStatus.Problem> problems = new ArrayList<>(handle.select("SELECT problem FROM settings_problem")
                .mapTo(String.class)
                .map(json -> Json.read(json, SettingsStatus.Problem.class))
                .list());
        ofOtherServices(handle, now)
                .values()
                .forEach(status -> Optional.ofNullable(status.problem()).ifPresent(problems::add));
        GeneralContext context = new GeneralContext(
                new AlertStore(handle).openOf(RuleDefinition.SETTINGS_REJECTED),
                dispatcher.policy().get(),
                now);
        return dispatcher.record(handle, new SettingsRejected().evaluate(problems, context), now);
    }

    /** By name. This service answers for the replica that is asked. */
    public Map<String, SettingsStatus> byService(Handle handle, Instant now) {
        Map<String, SettingsStatus> all = ofOtherServices(handle, now);
        all.put("notification-service", own.get());
        return all;
    }

    /** Of a service's replicas, one with a problem counts, and then the one that loaded its settings first. */
    private Map<String, SettingsStatus> ofOtherServices(Handle handle, Instant now) {
        Comparator<SettingsStatus> order =
                comparing((SettingsStatus status) -> status.problem() == null).thenComparing(SettingsStatus::loadedAt);
        Map<String, SettingsStatus> all = new TreeMap<>();
        for (ReceivedHeartbeat last : new HeartbeatStore(handle).all(topics)) {
            SettingsStatus status = last.heartbeat().settings();
            if (status != null && now.isBefore(last.at().plus(CURRENT))) {
                all.merge(last.heartbeat().service(), status, BinaryOperator.minBy(order));
            }
        }
        return all;
    }
}
