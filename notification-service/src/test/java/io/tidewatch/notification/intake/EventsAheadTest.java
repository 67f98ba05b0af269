package io.tidewatch.notification.intake;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobChanged;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.StampedEvent;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventsAheadTest {
    private final Timeline timeline = new Timeline().at(1).heartbeat();

    private StampedEvent failure(String source) {
        Cluster cluster = new Cluster(source, source, "flink", "http://jm");
        return timeline.stamped(new JobChanged(
                cluster, Job.running(source, source, 0).failed("Boom").report(5), time(5), 0));
    }

    @Test
    void anEventThatWasOvertakenIsNoDuplicate() {
        StampedEvent east = failure("east");
        StampedEvent west = failure("west");

        timeline.jdbi.useTransaction(handle -> timeline.intake.applyPollsAhead(handle, List.of(west), time(5)));
        assertThat(timeline.runs()).containsExactly("west FAILED");

        timeline.apply(List.of(east), time(6));
        assertThat(timeline.runs()).containsExactly("east FAILED", "west FAILED");
        assertThat(timeline.firing()).containsExactly("job-failed", "job-failed");
    }

    @Test
    void anEventOfAReplacedPollerIsDroppedAheadOfItsTurnToo() {
        StampedEvent late = failure("east");
        timeline.at(4).newPoller().heartbeat();

        timeline.jdbi.useTransaction(handle -> timeline.intake.applyPollsAhead(handle, List.of(late), time(5)));

        assertThat(timeline.runs()).isEmpty();
    }
}
