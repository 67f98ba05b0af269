package io.tidewatch.poller.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailureBacklogTest {
    private final FailureBacklog backlog = new FailureBacklog();

    @Test
    void onlyAFailureBehindManyOthersWaitsLongerAndNeverMoreThanTenSeconds() {
        Instant start = Instant.parse("2026-03-01T12:00:00Z");
        List<Duration> waits =
                Stream.generate(() -> backlog.add(start)).limit(3_000).toList();

        assertThat(waits.get(0)).isZero();
        assertThat(waits.get(100)).hasSeconds(1);
        assertThat(waits.get(2_999)).hasSeconds(10);
        assertThat(backlog.add(start.plusSeconds(11))).isZero();
    }
}
