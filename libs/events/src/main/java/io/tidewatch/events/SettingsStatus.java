package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a service stands with the settings file.
 *
 * @param loadedAt when it loaded the settings that it uses
 * @param problem null if it uses the file as it is now
 */
public record SettingsStatus(Instant loadedAt, @Nullable Problem problem) {
    /** With {@code needsRestart} the file is right, and all its other changes are applied. Without it, none is. */
    public record Problem(Instant since, String cause, boolean needsRestart) {
        public Problem {
            since = Times.checked(since, "since");
            cause = Text.message(requireNonNull(cause, "cause"));
        }
    }

    public SettingsStatus {
        loadedAt = Times.checked(loadedAt, "loadedAt");
    }
}
