package io.tidewatch.notification.intake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.junit.jupiter.api.Test;

class OffsetCommitsTest {
    private final Deque<Runnable> timers = new ArrayDeque<>();
    private final OffsetCommits commits = new OffsetCommits(timers::add);
    private final List<Integer> acknowledged = new ArrayList<>();

    @Test
    void everyBatchIsAcknowledgedOnceAndTheNewestFirst() {
        store(1);
        store(2);
        assertThat(acknowledged).isEmpty();

        timers.remove().run();
        store(3);
        timers.remove().run();

        assertThat(acknowledged).containsExactly(2, 1, 3);
        assertThat(timers).isEmpty();
    }

    private void store(int batch) {
        commits.add(Message.of(batch, () -> {
            acknowledged.add(batch);
            return CompletableFuture.completedStage(null);
        }));
    }
}
