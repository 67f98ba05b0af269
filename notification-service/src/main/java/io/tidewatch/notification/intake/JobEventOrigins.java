package io.tidewatch.notification.intake;

import io.tidewatch.events.ClusterEvent;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.Event;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.intake.ReadRecord.Kind;
import io.tidewatch.notification.intake.ReadRecord.Origin;
import java.util.List;
import java.util.Map;

/**
 * Gives the {@link Origin} of the events of the jobs topic. One event about a cluster can end all of its runs.
 *
 * @param liveRuns by cluster
 */
record JobEventOrigins(Map<String, Integer> liveRuns) implements TopicReader.Origins<StampedEvent> {
    private static final int LOST_RUNS_FOR_A_FAILURE = 4;

    /** Those whose live runs have to be counted. */
    static List<String> clustersIn(List<StampedEvent> events) {
        return events.stream()
                .map(StampedEvent::event)
                .filter(event -> event instanceof ClusterEvent && !(event instanceof JobChanged))
                .map(Event::key)
                .toList();
    }

    @Override
    public Origin of(StampedEvent stamped, String key) {
        if (!(stamped.event() instanceof ClusterEvent event)) {
            return new Origin("shard " + stamped.stamp().shard(), Kind.IN_ORDER, stamped.stamp());
        }
        String source = event.cluster().source();
        if (event instanceof JobChanged changed) {
            return new Origin(
                    source,
                    changed.job().state() == JobState.RUNNING ? Kind.ROUTINE : Kind.STATE_CHANGE,
                    stamped.stamp());
        }
        int listed =
                event instanceof ClusterReached reached ? reached.liveJobIds().size() : 0;
        int unlisted = Math.max(0, liveRuns.getOrDefault(event.key(), 0) - listed);
        return new Origin(source, Kind.STATE_CHANGE, 1 + unlisted / LOST_RUNS_FOR_A_FAILURE, stamped.stamp());
    }
}
