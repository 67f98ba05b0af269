package io.tidewatch.notification.fleet.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.Event;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Stamp;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.StampedEvent;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RunIdentityTest {
    private static final Job FIRST = Job.running("a", "orders", 0).checkpoint(50, 1);

    private final Timeline timeline = new Timeline().at(1).report(FIRST).live("a");

    @Test
    void theSameIdAfterAnEndIsANewRun() {
        timeline.at(10).report(FIRST.failed("Boom")).at(20).report(Job.running("a", "orders", 20));
        assertThat(timeline.runs()).containsExactly("a FAILED", "a RUNNING");
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void aStartTimeThatMovesWhileCheckpointsGoOnIsTheSameRun() {
        timeline.at(10)
                .report(Job.running("a", "orders", 10).with(null))
                .report(Job.running("a", "orders", 10).checkpoint(51, 11));
        assertThat(timeline.runs()).containsExactly("a RUNNING");
        assertThat(timeline.column("SELECT extract(epoch FROM started_at)::bigint FROM run"))
                .containsExactly(Long.toString(Timeline.START.getEpochSecond()));
    }

    @Test
    void aFailoverThatRestoresTheLastCheckpointIsTheSameRun() {
        Snapshots restored = new Snapshots(null, null, Timeline.snapshot(Snapshot.Kind.CHECKPOINT, 50, 31, false));
        timeline.at(10)
                .live()
                .at(30)
                .report(Job.running("a", "orders", 30).in(JobState.INITIALIZING).with(null));
        timeline.at(31)
                .report(Job.running("a", "orders", 30).with(restored))
                .live("a")
                .at(200)
                .heartbeat();
        assertThat(timeline.runs()).containsExactly("a RUNNING");
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void aStartTimeThatJumpsWhileCheckpointIdsFallIsANewRun() {
        timeline.at(30)
                .report(Job.running("a", "orders", 30).in(JobState.INITIALIZING).with(null));
        timeline.at(32)
                .report(Job.running("a", "orders", 30).checkpoint(1, 32))
                .at(200)
                .heartbeat();
        assertThat(timeline.runs()).containsExactly("a LOST", "a RUNNING");
        assertThat(timeline.told()).containsExactly("started-without-state firing");
    }

    @Test
    void anOutcomeIsFinal() {
        timeline.at(10).report(FIRST.in(JobState.CANCELED)).at(11).report(FIRST);
        assertThat(timeline.runs()).containsExactly("a CANCELED");
    }

    @Test
    void aReplacedPollersLateWordIsDropped() {
        Stamp old = timeline.said().get(0).stamp();
        timeline.at(10).newPoller().live("a");
        Event late = new ClusterReached(Timeline.CLUSTER, Set.of(), true, null, null, Timeline.time(11));
        timeline.apply(
                List.of(new StampedEvent(late, new Stamp(0, old.generation(), old.takenAt(), 99))), Timeline.time(11));
        assertThat(timeline.runs()).containsExactly("a RUNNING");
    }
}
