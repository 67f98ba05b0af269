package io.tidewatch.notification;

import io.quarkus.scheduler.Scheduled;
import io.tidewatch.database.Database;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.TimelineStore;
import io.tidewatch.notification.alerting.logs.LogStore;
import io.tidewatch.notification.alerting.silences.SilenceStore;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.fleet.FleetRetention;
import io.tidewatch.notification.fleet.history.FlowStore;
import io.tidewatch.notification.fleet.history.InterruptionStore;
import io.tidewatch.notification.fleet.history.RunEvent;
import io.tidewatch.notification.fleet.history.RunEventStore;
import io.tidewatch.notification.fleet.jobs.JobStore;
import io.tidewatch.notification.fleet.runs.DeployStore;
import io.tidewatch.notification.restore.CheckStore;
import io.tidewatch.service.Outages;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** Has each package delete its rows that are past their age. */
@Singleton
record Retention(Supplier<Settings.Retention> ages, Database database, Outages outages, Clock clock) {
    @Scheduled(every = "10m", delayed = "30s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void deleteOldRows() {
        for (Function<Handle, Integer> step : steps(ages.get(), clock.instant())) {
            int deleted;
            do {
                deleted = outages.outlast("delete old records", () -> database.transaction(step));
            } while (deleted > 0);
        }
    }

    /** Each step deletes some rows, so that no transaction is long, and returns how many. */
    static List<Function<Handle, Integer>> steps(Settings.Retention ages, Instant now) {
        Instant snapshots = now.minus(ages.snapshots());
        Instant deliveries = now.minus(ages.deliveries());
        Instant alerts = now.minus(ages.alerts());
        Optional<Instant> runs = ages.runs().map(now::minus);
        return List.of(
                handle -> new FleetRetention(handle).deleteSnapshots(snapshots),
                handle -> new FleetRetention(handle).deleteBatches(now.minus(ages.batches())),
                handle -> new FlowStore(handle).deleteOld(ages.flow(), now),
                handle -> new RunEventStore(handle).deleteOld(RunEvent.Kind.CHECKPOINT_FAILED, now.minus(ages.flow())),
                handle -> new RunEventStore(handle).deleteOld(RunEvent.Kind.RESTART, alerts),
                handle -> new InterruptionStore(handle).deleteOld(alerts),
                handle -> new CheckStore(handle).deleteOld(snapshots, new AlertStore(handle).runsOfOpenAlerts(), now),
                handle -> new DeliveryStore(handle).deleteEnded(deliveries),
                handle -> new TimelineStore(handle).deleteDeliveries(deliveries),
                handle -> new AlertStore(handle).deleteResolved(alerts),
                handle -> new LogStore(handle).deleteOld(alerts),
                handle -> new SilenceStore(handle).deleteEnded(alerts),
                handle -> new DeployStore(handle).deleteEnded(alerts),
                handle -> runs.map(before -> deleteRuns(handle, before)).orElse(0),
                handle -> new JobStore(handle).addUpCounts());
    }

    private static int deleteRuns(Handle handle, Instant before) {
        FleetRetention fleet = new FleetRetention(handle);
        AlertStore alerts = new AlertStore(handle);
        int runs = fleet.deleteRuns(before, alerts.runsOfOpenAlerts(), new CheckStore(handle).verifiedRuns());
        return runs > 0 ? runs : fleet.deleteClusters(before, alerts.clustersOfOpenAlerts());
    }
}
