package io.tidewatch.poller.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureBacklogTest {
    private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

    private final FailureBacklog backlog = new FailureBacklog();

    private void fail(String source, int count, Instant at) {
        IntStream.range(0, count).forEach(failure -> backlog.add(source, at));
    }

    @Test
    void onlyAFailureAmongManyWaitsLongerAndNeverMoreThanTenSeconds() {
        assertThat(backlog.length(START)).isZero();
        fail("east", 100, START);
        assertThat(backlog.length(START)).hasSeconds(1);
        fail("east", 3_000, START);
        assertThat(backlog.length(START)).hasSeconds(10);
        assertThat(backlog.length(START.plusSeconds(11))).isZero();
    }

    @Test
    void onlyASourceWithManyFailuresIsInAStormAndOnlyWhileThereIsABacklog() {
        fail("east", 100, START);
        assertThat(backlog.isInAStorm("east", START)).isFalse();

        fail("east", 900, START);
        fail("west", 1, START);
        assertThat(backlog.isInAStorm("east", START)).isTrue();
        assertThat(backlog.isInAStorm("west", START)).isFalse();

        Instant later = START.plusSeconds(60);
        fail("west", 1_000, later);
        fail("east", 1, later);
        assertThat(backlog.isInAStorm("east", later)).isFalse();
    }
}
