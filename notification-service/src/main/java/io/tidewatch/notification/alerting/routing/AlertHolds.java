package io.tidewatch.notification.alerting.routing;

import io.tidewatch.database.Database;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.messages.UpdateStore;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.delivery.DeliveryWorkers;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.CheckStore;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A new alert waits up to 4 s for its runs' causes and restore points. This ends the wait once they have come. */
@Singleton
public record AlertHolds(Database database, DeliveryWorkers workers, Clock clock) {
    private static final int ALERTS_FOR_A_SECOND = 50;
    private static final int MAX_EXTRA_SECONDS = 10;

    /**
     * How much longer than usual a new alert waits, which is zero outside a storm. In a storm its check queues behind the others,
     * and a message without the answer would only need a second one. {@code opening} are not stored yet.
     */
    static Duration extension(AlertStore alerts, int opening, Instant now) {
        int others = alerts.countNew(now, MAX_EXTRA_SECONDS * ALERTS_FOR_A_SECOND);
        return Duration.ofSeconds(Math.min(MAX_EXTRA_SECONDS, (others + opening) / ALERTS_FOR_A_SECOND));
    }

    /** Call it after a commit, not before: a cause and a check come in different transactions, and each could miss the other. */
    public void sendWhatIsReady() {
        database.transactionByIndex(handle -> release(handle, clock.instant()));
        workers.wake();
    }

    /** Returns whether any alert was released. */
    public static boolean release(Handle handle, Instant now) {
        AlertStore alerts = new AlertStore(handle);
        // A storm holds thousands, and this runs after every batch. So only those that may be ready are read.
        Map<UUID, UUID> firstRuns = alerts.held(now);
        Set<UUID> checked = new CheckStore(handle).checked(firstRuns.values());
        if (checked.isEmpty()) {
            return false;
        }
        List<AlertRecord> held = alerts.byId(firstRuns.keySet().stream()
                .filter(id -> checked.contains(firstRuns.get(id)))
                .toList());
        Map<UUID, Run> runs = new RunStore(handle).mapById(AlertRecord.shownRunsOf(held));
        Map<UUID, CheckAnswered> checks = new CheckStore(handle).latest(runs.values());
        List<UUID> ready = alerts.release(held.stream()
                .filter(alert -> alert.shownRuns().stream()
                        .map(runs::get)
                        .filter(Objects::nonNull)
                        .allMatch(run -> isComplete(alert, run, checks.get(run.id()))))
                .map(AlertRecord::id)
                .toList());
        if (ready.isEmpty()) {
            return false;
        }
        new UpdateStore(handle)
                .forgetChangesIfUnsent(ready.stream().map(firstRuns::get).toList());
        new DeliveryStore(handle).makeDue(ready, !extension(alerts, 0, now).isZero(), now);
        return true;
    }

    public static boolean isComplete(AlertRecord alert, Run run, @Nullable CheckAnswered check) {
        if (check == null || check.requestedAt().isBefore(alert.startedAt())) {
            return false;
        }
        // A check from before an ended run's checkpoints were read may have looked in the wrong place. Another follows.
        boolean current = run.state().isLive()
                || check.reported() == null
                || check.reported().equals(run.snapshots());
        // Storage shows a checkpoint that Flink's cache has hidden, but not a hidden cause.
        return current
                && (!run.report().provisional()
                        || (run.rootCause() != null && check.status() == RestorePoint.Status.VERIFIED));
    }
}
