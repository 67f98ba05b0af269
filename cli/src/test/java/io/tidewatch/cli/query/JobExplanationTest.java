package io.tidewatch.cli.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.RestorePointBuilder;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobExplanationTest {
    private static final Diagnosis DIAGNOSIS =
            new Diagnosis(Diagnosis.Category.WORKER_LOST, "Lost worker", "Timeout", null, null, null, true, "Wait.");
    private static final RestorePoint POINT = RestorePointBuilder.builder()
            .status(RestorePoint.Status.NONE)
            .runId(UUID.randomUUID())
            .build();

    private static String explain(String state, boolean survived, long lagMs) {
        JsonNode run = Json.read("""
                {"name": "orders", "cluster": "east", "state": "%s", "endedAt": "2026-03-01T12:00:00Z", "survivedCause": %s}
                """.formatted(state, survived), JsonNode.class);
        JsonNode flow =
                Json.read("{\"at\": \"2026-03-01T12:00:00Z\", \"watermarkLagMs\": " + lagMs + "}", JsonNode.class);
        return new JobExplanation(run, DIAGNOSIS, flow, POINT, List.of()).text(Instant.parse("2026-03-01T12:01:00Z"));
    }

    @ParameterizedTest
    @CsvSource({"FINISHED, true", "FAILED, false"})
    void aFailureThatTheRunSurvivedIsNotWhyItEnded(String state, boolean survived) {
        assertThat(explain(state, survived, 0).contains("which did not end it")).isEqualTo(survived);
    }

    @ParameterizedTest
    @CsvSource({"64000, Watermark lag 1m 4s", "-31536000000, 'in the future, by 365d'"})
    void aWatermarkInTheFutureIsNotALagOfZero(long lagMs, String words) {
        assertThat(explain("FAILED", false, lagMs)).contains(words);
    }
}
