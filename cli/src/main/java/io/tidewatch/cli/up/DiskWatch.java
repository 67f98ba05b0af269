package io.tidewatch.cli.up;

import io.tidewatch.cli.Terminal;
import java.nio.file.Path;

/** Says when the data directory's disk is full. Kafka and PostgreSQL cannot: their logs are on that disk too. */
final class DiskWatch {
    /** PostgreSQL writes its log in files of 16 MB. */
    private static final long LEAST_BYTES = 32L << 20;

    private final Path data;
    private final Terminal terminal;
    private boolean full;

    DiskWatch(Path data, Terminal terminal) {
        this.data = data;
        this.terminal = terminal;
    }

    void check() {
        long free = data.toFile().getUsableSpace();
        if (full == (free < LEAST_BYTES)) {
            return;
        }
        full = !full;
        terminal.note(
                full
                        ? "The disk of %s is full: %d MB are free. Alerts may wait until there is room. Free some space, but delete nothing in kafka or postgres there."
                                .formatted(data, free >> 20)
                        : "The disk of %s has room again.".formatted(data));
    }
}
