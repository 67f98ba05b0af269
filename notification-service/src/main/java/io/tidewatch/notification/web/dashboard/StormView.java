package io.tidewatch.notification.web.dashboard;

import static java.util.Comparator.naturalOrder;

import io.tidewatch.notification.alerting.AlertRecord;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A storm for its page.
 *
 * @param alerts those that it groups, the open ones first
 * @param earlier were sent one by one before it began
 * @param ownEarlier those of them that the reader may act on
 */
public record StormView(List<AlertRecord> alerts, List<AlertRecord> earlier, List<AlertRecord> ownEarlier) {
    private static Stream<AlertRecord> openAmong(List<AlertRecord> some) {
        return some.stream().filter(alert -> alert.resolvedAt() == null);
    }

    private static long unacknowledgedAmong(List<AlertRecord> some) {
        return openAmong(some).filter(alert -> alert.acknowledgedAt() == null).count();
    }

    public int total() {
        return alerts.size() + earlier.size();
    }

    public long open() {
        return openAmong(alerts).count();
    }

    public long muted() {
        return openAmong(alerts).filter(alert -> alert.muted() != null).count();
    }

    public long unacknowledged() {
        return unacknowledgedAmong(alerts);
    }

    public long earlierOpen() {
        return openAmong(ownEarlier).count();
    }

    public long unacknowledgedWithEarlier() {
        return unacknowledged() + unacknowledgedAmong(ownEarlier);
    }

    /** The page's forms reach no alert that started later. */
    public Instant newest() {
        return alerts.stream().map(AlertRecord::startedAt).max(naturalOrder()).orElse(Instant.EPOCH);
    }

    /** Null if it joined while the page was being made. */
    public @Nullable AlertRecord alertOf(UUID run) {
        return alerts.stream()
                .filter(alert -> alert.runs().contains(run))
                .findFirst()
                .orElse(null);
    }
}
