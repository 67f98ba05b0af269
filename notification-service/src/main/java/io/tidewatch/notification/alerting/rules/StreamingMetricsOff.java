package io.tidewatch.notification.alerting.rules;

import io.tidewatch.notification.alerting.AlertRecord;
import java.util.Optional;

/** A Structured Streaming query has no metrics. */
final class StreamingMetricsOff extends RunRule {
    @Override
    Optional<AlertRecord> check(RunContext run) {
        String problem = "does not report its queries' rates and latency";
        return run.streaming()
                .filter(streaming -> streaming.batches() == null
                        && streaming.queries().isEmpty()
                        && streaming.failedQueries().isEmpty()
                        && !streaming.wasStopped())
                .map(streaming -> alert(run, "settings", problem, "Set spark.sql.streaming.metricsEnabled=true."));
    }

    @Override
    public boolean isMutedWhileUnreachable() {
        return false;
    }
}
