package io.tidewatch.notification.alerting.routing;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A receiver has been notified of an alert. {@code storm} is set if that was by a storm's message, which then repeats for it. */
public record Notified(
        UUID alert,
        String receiver,
        @Nullable UUID storm,
        Instant firstAt,
        Instant lastAt,
        @Nullable String stormKey) {}
