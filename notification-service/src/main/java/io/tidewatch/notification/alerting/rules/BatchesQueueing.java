package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.Streaming;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** A Spark application's batches take longer than their interval. */
final class BatchesQueueing extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        return run.batches()
                .filter(batches -> batches.intervalMs() > 0 && batches.lateInARow() >= setting(run, RuleKey.COUNT))
                .map(batches -> alert(
                        run,
                        newestTime(batches),
                        "has " + batches.queued() + " batches waiting, and is " + Wording.span(batches.delayMs())
                                + " behind",
                        cause(batches)));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return run.batches().filter(batches -> batches.lateInARow() > 0).isPresent();
    }

    static Instant newestTime(Streaming.Batches batches) {
        return batches.recent().isEmpty()
                ? Instant.EPOCH
                : batches.recent().get(0).time();
    }

    private static String cause(Streaming.Batches batches) {
        double perMinute = 60_000.0 / batches.intervalMs() - 60_000.0 / Math.max(1, batches.processingMs());
        String growth = perMinute > 0
                ? String.format(Locale.ROOT, "The queue grows by %.1f a minute.", perMinute)
                : "The queue has stopped growing.";
        return "A batch takes %s, and one comes every %s. %s"
                .formatted(Wording.span(batches.processingMs()), Wording.span(batches.intervalMs()), growth);
    }
}
