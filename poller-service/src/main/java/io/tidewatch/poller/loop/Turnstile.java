package io.tidewatch.poller.loop;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/**
 * Lets routine work onto the loop a little at a time. The loop reads its sockets between two turns, so the busier it is,
 * the less gets through. A poller that takes over ten thousand jobs then still notices a failure at once.
 */
final class Turnstile implements Executor {
    private static final int EACH_TURN = 12;

    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private final Executor nextTurn;
    private boolean turning;

    Turnstile(Executor nextTurn) {
        this.nextTurn = nextTurn;
    }

    @Override
    public void execute(Runnable task) {
        waiting.add(task);
        keepTurning();
    }

    private void keepTurning() {
        if (!turning && !waiting.isEmpty()) {
            turning = true;
            nextTurn.execute(this::turn);
        }
    }

    private void turn() {
        try {
            for (int passed = 0; passed < EACH_TURN && !waiting.isEmpty(); passed++) {
                waiting.remove().run();
            }
        } finally {
            turning = false;
            keepTurning();
        }
    }
}
