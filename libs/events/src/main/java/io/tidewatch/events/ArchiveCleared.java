package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** A file that was refused has now been read, or is gone. */
public record ArchiveCleared(String path, Instant observedAt) implements ArchiveEvent {
    public ArchiveCleared {
        path = Text.message(requireNonNull(path, "path"));
        observedAt = Times.checked(observedAt, "observedAt");
    }
}
