package io.tidewatch.notification.fleet.clusters;

import io.tidewatch.events.Heartbeat;
import java.time.Instant;

/** The last heartbeat of one of a service's shards, and when it arrived by our clock. */
public record ReceivedHeartbeat(Heartbeat heartbeat, Instant at) {}
