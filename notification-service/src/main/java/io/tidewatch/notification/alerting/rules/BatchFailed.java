package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import java.util.Optional;

/** A Spark batch failed, and its application went on. */
final class BatchFailed extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        return run.batches()
                .filter(batches -> batches.failure() != null)
                .map(batches -> alert(run, BatchesQueueing.newestTime(batches), "failed a batch", batches.failure())
                        .withFailureText(batches.failureTrace() == null ? batches.failure() : batches.failureTrace()));
    }

    @Override
    public boolean isMutedWhileUnreachable() {
        return false;
    }
}
