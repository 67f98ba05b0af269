package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** A file cannot be read as an archive. It is said once, however often the file changes and stays unreadable. */
public record ArchiveRefused(String path, String reason, Instant observedAt) implements ArchiveEvent {
    public ArchiveRefused {
        path = Text.message(requireNonNull(path, "path"));
        reason = Text.message(requireNonNull(reason, "reason"));
        observedAt = Times.checked(observedAt, "observedAt");
    }
}
