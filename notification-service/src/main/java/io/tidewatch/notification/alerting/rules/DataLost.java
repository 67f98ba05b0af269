package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.KafkaData;
import io.tidewatch.events.Loss;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.health.RunData;
import java.time.Duration;
import java.util.Optional;

/** A run was restored from a snapshot whose records were gone, or retention has overtaken it. */
final class DataLost extends DataRule {
    @Override
    Optional<AlertRecord> check(DataContext run) {
        RunData.Overtaken overtaken = run.facts().overtaken();
        if (overtaken != null && run.isRecent(overtaken.lastAt())) {
            // One alert a day for as long as it goes on.
            long day = Duration.between(overtaken.firstAt(), overtaken.lastAt()).toDays();
            return Optional.of(alert(
                    run,
                    "overtaken " + day,
                    "is losing records to retention",
                    "Retention has deleted about " + KafkaData.records(overtaken.records())
                            + " before the job read them. "
                            + (run.run().isSparkStream()
                                    ? "Spark fails, or with failOnDataLoss=false skips them."
                                    : "Flink skips them without an error.")
                            + " Raise the topic's retention.ms now, and then make the job faster."));
        }
        return run.facts()
                .lostAtItsRestore()
                .filter(unused -> run.facts().lostAt().filter(run::isRecent).isPresent()
                        && !run.accepts().test(Loss.LOST_RECORDS))
                .map(loss -> alert(
                        run,
                        "restored",
                        "lost records at its restore",
                        "It was restored from " + requireNonNullElse(run.run().origin(), "its checkpoint") + ". "
                                + loss.reason()));
    }

    /** No later run brings the records back. */
    @Override
    boolean staysOpen(DataContext run, AlertRecord alert) {
        return run.isRecent(alert.startedAt());
    }
}
