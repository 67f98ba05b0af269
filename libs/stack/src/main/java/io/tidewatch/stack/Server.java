package io.tidewatch.stack;

import java.time.Duration;
import java.util.Optional;

/** A server that can be stopped and started again, with the same address and data. */
public interface Server extends AutoCloseable {
    String name();

    /** May return before the server is ready. */
    void start();

    /** Throws {@link StartException} if it ends or takes too long instead. */
    void awaitReady();

    /** Waits about this long at most. Empty once it is ready, and otherwise what it said last. Throws if it ends. */
    default Optional<String> awaitReady(Duration limit) {
        awaitReady();
        return Optional.empty();
    }

    boolean isAlive();

    /** Stops it in good order. Does nothing if it is not running. */
    @Override
    void close();
}
