package io.tidewatch.notification.alerting;

import io.quarkus.scheduler.Scheduled;
import io.tidewatch.database.Database;
import io.tidewatch.notification.alerting.evaluation.ExpectedJobs;
import io.tidewatch.notification.alerting.evaluation.SettingsAlerts;
import io.tidewatch.notification.alerting.messages.AlertUpdates;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.rules.GeneralContext;
import io.tidewatch.notification.alerting.rules.MonitorBlind;
import io.tidewatch.notification.fleet.clusters.HeartbeatStore;
import io.tidewatch.notification.fleet.clusters.ReceivedHeartbeat;
import io.tidewatch.notification.restore.RestoreChecks;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Topics;
import io.tidewatch.settings.RuleDefinition;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Does at intervals what no event announces: repeats, updates, the ends of silences, and monitor-blind. */
@Singleton
final class AlertScheduler {
    /** A longer gap between two checks means that we or the database were down, and could not receive heartbeats. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(5);

    private final Dispatcher dispatcher;
    private final AlertUpdates updates;
    private final ExpectedJobs expectedJobs;
    private final SettingsAlerts settings;
    private final Database database;
    private final RestoreChecks checks;
    private final Topics topics;
    private final Outages outages;
    private final Clock clock;
    private volatile @Nullable AlertPolicy applied;
    private volatile Instant listeningSince = Instant.EPOCH;
    private volatile Instant checkedAt = Instant.EPOCH;

    AlertScheduler(
            Dispatcher dispatcher,
            AlertUpdates updates,
            ExpectedJobs expectedJobs,
            SettingsAlerts settings,
            Database database,
            RestoreChecks checks,
            Topics topics,
            Outages outages,
            Clock clock) {
        this.dispatcher = dispatcher;
        this.updates = updates;
        this.expectedJobs = expectedJobs;
        this.settings = settings;
        this.database = database;
        this.checks = checks;
        this.topics = topics;
        this.outages = outages;
        this.clock = clock;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    @SuppressWarnings("ReferenceEquality") // Each snapshot of the settings is one object.
    void reviewAlerts() {
        AlertPolicy policy = dispatcher.policy().get();
        outages.tryOnce("review the open alerts", () -> {
            Instant now = clock.instant();
            List<AlertRecord> sent = database.transaction(handle ->
                    policy == applied ? dispatcher.reviewDue(handle, now) : dispatcher.applySettings(handle, now));
            applied = policy;
            checks.request(AlertRecord.shownRunsOf(sent));
        });
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void enqueueUpdates() {
        outages.tryOnce(
                "update the open alerts",
                () -> database.transaction(handle -> {
                    updates.enqueueDue(handle, clock.instant());
                    return true;
                }));
    }

    @Scheduled(every = "2s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void checkHeartbeats() {
        outages.tryOnce("check the services' heartbeats", () -> database.transaction(this::evaluateMonitorBlind));
    }

    @Scheduled(every = "5s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void checkExpectedJobs() {
        outages.tryOnce(
                "check the expected jobs",
                () -> checks.request(AlertRecord.shownRunsOf(
                        database.transaction(handle -> expectedJobs.evaluate(handle, clock.instant()))
                                .fired())));
    }

    @Scheduled(every = "5s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void checkSettings() {
        outages.tryOnce(
                "check the services' settings",
                () -> database.transaction(handle -> settings.evaluate(handle, clock.instant())));
    }

    private AlertChanges evaluateMonitorBlind(Handle handle) {
        List<ReceivedHeartbeat> heartbeats = new HeartbeatStore(handle).all(topics);
        List<AlertRecord> open = new AlertStore(handle).openOf(RuleDefinition.MONITOR_BLIND);
        Instant now = clock.instant();
        if (now.isAfter(checkedAt.plus(LONGEST_GAP))) {
            listeningSince = now;
        }
        checkedAt = now;
        GeneralContext context = new GeneralContext(open, dispatcher.policy().get(), now);
        return dispatcher.record(handle, new MonitorBlind().evaluate(heartbeats, listeningSince, context), now);
    }
}
