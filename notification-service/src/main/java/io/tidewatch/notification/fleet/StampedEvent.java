package io.tidewatch.notification.fleet;

import io.tidewatch.events.Event;
import io.tidewatch.events.Stamp;

/** An event of the jobs topic. It is {@code ahead} if it is applied before some that its poller sent earlier. */
public record StampedEvent(Event event, Stamp stamp, boolean ahead) {
    public StampedEvent(Event event, Stamp stamp) {
        this(event, stamp, false);
    }
}
