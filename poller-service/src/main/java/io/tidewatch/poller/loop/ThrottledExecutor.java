package io.tidewatch.poller.loop;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/**
 * Runs low-priority tasks on the event loop in small batches. The loop handles network I/O between batches, so a poller
 * that takes over 10,000 jobs still notices a failure at once.
 */
public final class ThrottledExecutor implements Executor {
    private static final int TASKS_PER_BATCH = 12;

    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private final Executor batchScheduler;
    private boolean scheduled;

    public ThrottledExecutor(Executor batchScheduler) {
        this.batchScheduler = batchScheduler;
    }

    @Override
    public void execute(Runnable task) {
        waiting.add(task);
        scheduleBatch();
    }

    /** Ahead of the tasks that wait. */
    public void executeFirst(Runnable task) {
        waiting.addFirst(task);
        scheduleBatch();
    }

    private void scheduleBatch() {
        if (!scheduled && !waiting.isEmpty()) {
            scheduled = true;
            batchScheduler.execute(this::runBatch);
        }
    }

    private void runBatch() {
        try {
            for (int started = 0; started < TASKS_PER_BATCH && !waiting.isEmpty(); started++) {
                waiting.remove().run();
            }
        } finally {
            scheduled = false;
            scheduleBatch();
        }
    }
}
