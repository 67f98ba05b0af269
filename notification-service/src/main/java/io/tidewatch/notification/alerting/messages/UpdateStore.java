package io.tidewatch.notification.alerting.messages;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Alert;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.delivery.DeliveryStore;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** The work that waits for {@link AlertUpdates}: the changed_run table, and each alert's update_at. */
public record UpdateStore(Handle handle) {
    /** Call it in the transaction that stores the change. It names runs, as their alerts may not be committed yet. */
    public void runsChanged(Collection<UUID> runs) {
        if (!runs.isEmpty()) {
            handle.execute("INSERT INTO changed_run SELECT DISTINCT unnest(?)", Sql.uuids(runs));
        }
    }

    /** A live run changes with each checkpoint, so it is noted only while a new alert may lack its cause. */
    public void runsReported(Collection<Run> runs, Instant now) {
        Map<Boolean, List<UUID>> ended = runs.stream()
                .filter(run -> !run.state().isLive())
                .collect(partitioningBy(Run::needsAlertAtOnce, mapping(Run::id, toList())));
        runsChanged(requireNonNull(ended.get(false)));
        // The alert that a failure gets next will have all this. Only an earlier one can need an update.
        List<UUID> failed = requireNonNull(ended.get(true));
        if (!failed.isEmpty()) {
            handle.execute(
                    "INSERT INTO changed_run SELECT unnest(runs[1:?]) FROM alert WHERE resolved_at IS NULL AND runs && ?",
                    Alert.MAX_RUNS,
                    Sql.uuids(failed));
        }
        List<UUID> live = runs.stream()
                .filter(run -> run.state().isLive() && run.rootCause() != null)
                .map(Run::id)
                .toList();
        if (!live.isEmpty()) {
            handle.execute(
                    "INSERT INTO changed_run SELECT runs[1] FROM alert WHERE resolved_at IS NULL AND runs && ? AND cause IS NULL AND started_at > ?",
                    Sql.uuids(live),
                    now.minus(Improvements.LIVE_RUN_WINDOW));
        }
    }

    /** Call it for runs whose messages are about to be rendered. Those will have all that is stored by now, and need no update. */
    public void forgetChangesIfUnsent(Collection<UUID> runs) {
        Sql.deleteSome(handle, "changed_run", "run = ANY(?)", Sql.uuids(runs));
        List<AlertRecord> open = new AlertStore(handle).openAboutAny(runs);
        Set<UUID> claimed = new DeliveryStore(handle)
                .alertsWithAClaimedMessage(open.stream().map(AlertRecord::id).toList());
        runsChanged(AlertRecord.shownRunsOf(open.stream()
                .filter(alert -> alert.storm() != null || claimed.contains(alert.id()))
                .toList()));
    }

    Set<UUID> takeChangedRuns() {
        return handle.select(
                        "DELETE FROM changed_run WHERE ctid = ANY(ARRAY(SELECT ctid FROM changed_run LIMIT 1000 FOR UPDATE SKIP LOCKED)) RETURNING run")
                .mapTo(UUID.class)
                .set();
    }

    /** The open alerts whose update has waited long enough. */
    Set<UUID> overdue(Instant now) {
        return handle.select("SELECT id FROM alert WHERE resolved_at IS NULL AND update_at <= ?", now)
                .mapTo(UUID.class)
                .set();
    }

    /** A wait that has begun is not made longer. */
    public void waitUntil(UUID alert, Instant time) {
        handle.execute("UPDATE alert SET update_at = ? WHERE id = ? AND update_at IS NULL", time, alert);
    }

    void endWaits(Collection<UUID> alerts) {
        handle.execute(
                "UPDATE alert SET update_at = NULL WHERE id = ANY(?) AND update_at IS NOT NULL", Sql.uuids(alerts));
    }
}
