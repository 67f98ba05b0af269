package io.tidewatch.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobLabelsTest {
    @Test
    void whatIsPastALimitIsLeftOutAndNeverCut() {
        assertThat(JobLabels.bounded(Map.of(
                        "team",
                        "支付 <b>",
                        "long",
                        "p".repeat(201),
                        "two",
                        "lines\nhere",
                        "nul",
                        "a\0",
                        "no key",
                        "a",
                        "k".repeat(101),
                        "a",
                        "empty",
                        "")))
                .isEqualTo(Map.of("team", "支付 <b>"));
    }

    @Test
    void ofTooManyTheShortestKeysStay() {
        Map<String, String> many = new HashMap<>(Map.of("team", "payments"));
        IntStream.range(0, 1_000).forEach(number -> many.put("app.kubernetes.io/" + number, "a"));

        assertThat(JobLabels.bounded(many)).hasSize(JobLabels.MAX_COUNT).containsEntry("team", "payments");
    }

    @Test
    void noOtherParameterIsKept() {
        assertThat(JobLabels.among(
                        Stream.of(Map.entry("tidewatch.label.team", " payments "), Map.entry("password", "hunter2"))))
                .isEqualTo(Map.of("team", "payments"));
    }

    @Test
    void prometheusTakesEveryName() {
        assertThat(Stream.of("team", "app.kubernetes.io/name", "2nd-line").map(JobLabels::prometheusName))
                .containsExactly("team", "app_kubernetes_io_name", "_2nd_line");
    }
}
