package io.tidewatch.notification.delivery;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.notification.TestDatabase;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class DigestsTest {
    private final Jdbi jdbi = TestDatabase.emptied();

    private boolean claim(int at, int now) {
        return jdbi.inTransaction(handle -> Digests.claim(handle, "weekly", "chat", time(at), time(now)));
    }

    @Test
    void oneReplicaClaimsItAgainOnlyIfItWasNotSentAndThenTheNextOne() {
        assertThat(List.of(claim(0, 1), claim(0, 2), claim(0, 121))).containsExactly(true, false, true);
        jdbi.useHandle(handle -> Digests.end(handle, "weekly", "chat", time(0)));

        assertThat(List.of(claim(0, 500), claim(1_000, 1_000), claim(0, 2_000))).containsExactly(false, true, false);
    }
}
