package io.tidewatch.notification.fleet.runs;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Enough of a live run to decide whether all of it has to be read. */
public record ListedRun(
        UUID id,
        String cluster,
        String engineJobId,
        @Nullable String engineVersion) {}
