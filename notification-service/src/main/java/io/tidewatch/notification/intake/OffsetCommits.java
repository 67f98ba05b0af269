package io.tidewatch.notification.intake;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Acknowledges stored batches together. The connector sends Kafka a commit for each offset that is higher than its last one,
 * so the newest batch goes first, and the older ones then cost no request.
 */
final class OffsetCommits {
    private static final Duration DELAY = Duration.ofMillis(300);

    private final Deque<Message<?>> stored = new ArrayDeque<>();
    private final Executor later;

    OffsetCommits() {
        this(CompletableFuture.delayedExecutor(DELAY.toMillis(), TimeUnit.MILLISECONDS, Runnable::run));
    }

    OffsetCommits(Executor later) {
        this.later = later;
    }

    synchronized void add(Message<?> batch) {
        stored.addFirst(batch);
        if (stored.size() == 1) {
            later.execute(this::acknowledge);
        }
    }

    private synchronized void acknowledge() {
        while (!stored.isEmpty()) {
            var unused = stored.remove().ack();
        }
    }
}
