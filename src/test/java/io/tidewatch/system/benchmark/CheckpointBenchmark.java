package io.tidewatch.system.benchmark;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The bytes that each checkpoint costs, with its share of the flow readings. */
class CheckpointBenchmark {
    /** PostgreSQL's checkpoint_timeout. Once in that time, it logs each page that changes whole. */
    private static final Duration CYCLE = Duration.ofMinutes(5);

    @ParameterizedTest
    @MethodSource("io.tidewatch.system.benchmark.Company#homes")
    void threeThousandJobs(Path home) throws InterruptedException {
        try (Company company = new Company(home, 300, 10)) {
            company.start().awaitSteadyFlow();
            Thread.sleep(Duration.ofSeconds(45).toMillis());
            company.rig.sql("CHECKPOINT");
            Map<String, Double> rates = company.measure(() -> Thread.sleep(CYCLE.toMillis()));
            for (String what : List.of("bytes in Kafka", "bytes of write-ahead log", "events", "rows written")) {
                company.report(
                        "for each checkpoint, %s: %.1f",
                        what, rates.get(what + " a second") / rates.get("checkpoints a second"));
            }
        }
    }
}
