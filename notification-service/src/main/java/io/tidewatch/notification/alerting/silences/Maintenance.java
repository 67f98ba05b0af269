package io.tidewatch.notification.alerting.silences;

import io.tidewatch.settings.AlertSettings;
import java.time.Instant;
import java.util.Optional;

/** One time of a maintenance window. */
public record Maintenance(Instant startsAt, Instant endsAt) {
    /** The one that is under way, or else the next. Its duration is real time, also when the clocks change in it. */
    public static Optional<Maintenance> of(AlertSettings.MaintenanceWindow window, Instant now) {
        return window.cron()
                .last(now, window.zone())
                .filter(start -> now.isBefore(start.plus(window.duration())))
                .or(() -> window.cron().next(now, window.zone()))
                .map(start -> new Maintenance(start, start.plus(window.duration())));
    }
}
