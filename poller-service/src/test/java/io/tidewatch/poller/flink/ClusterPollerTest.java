package io.tidewatch.poller.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterReached;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterPollerTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "nothing has changed,          a b,   '',    true,  true",
        "b has ended in a storm,       a,     a b,   true,  true",
        "b has ended,                  a,     '',    true,  false",
        "b is lost in a storm,         a,     a,     true,  false",
        "c has started as b has ended, a c,   a b c, true,  false",
        "the list is now cut,          a,     a b,   false, false"
    })
    void theListOfLiveJobsWaitsOnlyIfItSaysNothingNew(
            String unused, String live, String listed, boolean complete, boolean waits) {
        assertThat(ClusterPoller.isSameButForEnds(
                        reached("a b", true, 0), reached(live, complete, 1), Set.of(listed.split(" "))))
                .isEqualTo(waits);
    }

    private static ClusterReached reached(String live, boolean complete, int second) {
        return new ClusterReached(
                new Cluster("c", "s", "flink", "http://jm"),
                Set.of(live.split(" ")),
                complete,
                null,
                null,
                Instant.parse("2026-03-01T12:00:00Z").plusSeconds(second));
    }
}
