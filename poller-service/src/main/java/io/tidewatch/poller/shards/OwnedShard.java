package io.tidewatch.poller.shards;

import io.tidewatch.events.ClusterEvent;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.SettingsStatus;
import io.tidewatch.poller.loop.EventSink;
import java.time.Instant;
import java.util.List;

/** A shard while this poller owns it. */
record OwnedShard(Outbox outbox, Outbox.Assignment assignment) implements EventSink {
    @Override
    public void add(ClusterEvent event) {
        outbox.add(event, assignment);
    }

    @Override
    public boolean isFull() {
        return outbox.isFull();
    }

    void sendHeartbeat(List<Heartbeat.BlindSpot> blindSpots, boolean starting, SettingsStatus settings, Instant now) {
        outbox.add(new Heartbeat(Heartbeat.POLLER, blindSpots, now, settings, List.of(), starting), assignment);
    }
}
