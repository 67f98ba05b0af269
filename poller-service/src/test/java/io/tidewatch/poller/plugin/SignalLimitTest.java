package io.tidewatch.poller.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignalLimitTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    @Test
    void aNoisyClusterIsRefusedAloneAndOnlyUntilTheNextSecond() {
        SignalLimit limit = new SignalLimit();

        assertThat(IntStream.range(0, 1_000)
                        .filter(millis -> limit.admits("noisy", START.plusMillis(millis)))
                        .count())
                .isEqualTo(200);
        assertThat(limit.admits("quiet", START.plusMillis(999))).isTrue();
        assertThat(limit.admits("noisy", START.plusSeconds(1))).isTrue();
    }
}
