package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.comparing;

import io.tidewatch.events.Streaming.Operation;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.RuleKey;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A Spark application's batches queue, and most of their time is spent on the driver. */
final class DriverBound extends RunRule {
    private static final BatchesQueueing QUEUEING = new BatchesQueueing();
    private static final int BATCHES_COUNTED = 3;

    @Override
    Optional<AlertRecord> check(RunContext run) {
        double percent = driverPercent(run);
        if (percent <= setting(run, RuleKey.PERCENT) || QUEUEING.check(run).isEmpty()) {
            return Optional.empty();
        }
        Operation worst = Collections.max(operations(run), comparing(Operation::driverMs));
        String problem =
                "spends " + (long) percent + "% of its batches' time on the driver, so more executors will not help";
        String cause =
                "Output operation %d (%s) took %s on the driver and %s on the executors. The usual causes are collect, and SQL or other calls that the driver makes itself."
                        .formatted(
                                worst.id(),
                                worst.name(),
                                Wording.span(worst.driverMs()),
                                Wording.span(worst.executorMs()));
        return run.batches().map(batches -> alert(run, BatchesQueueing.newestTime(batches), problem, cause));
    }

    @Override
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return QUEUEING.staysOpen(run, alert)
                && (operations(run).isEmpty() || driverPercent(run) > setting(run, RuleKey.PERCENT) / 2.0);
    }

    private static double driverPercent(RunContext run) {
        long driver = operations(run).stream().mapToLong(Operation::driverMs).sum();
        long executors =
                operations(run).stream().mapToLong(Operation::executorMs).sum();
        return driver * 100.0 / Math.max(1, driver + executors);
    }

    /** Those of the newest batches whose details were read. */
    private static List<Operation> operations(RunContext run) {
        return run.batches().stream()
                .flatMap(batches -> batches.recent().stream())
                .filter(batch -> !batch.operations().isEmpty())
                .limit(BATCHES_COUNTED)
                .flatMap(batch -> batch.operations().stream())
                .toList();
    }
}
