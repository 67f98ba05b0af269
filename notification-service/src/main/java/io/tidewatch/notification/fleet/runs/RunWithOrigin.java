package io.tidewatch.notification.fleet.runs;

import org.jspecify.annotations.Nullable;

/** {@code origin} is the first path that the run was seen restored from. */
public record RunWithOrigin(Run run, @Nullable String origin) {}
