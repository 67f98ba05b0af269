package io.tidewatch.notification.intake;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.events.ArchiveEvent;
import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.TestDatabase;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.service.Outages;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** A batch of archives is open and not yet committed, while a batch of polls comes. */
class ConcurrentBatchesTest {
    private static final Job ORDERS = Job.running("a", "orders", 0);

    private final Timeline timeline = new Timeline().at(1).report(ORDERS).live("a");

    private void pollDuringArchiveOf(Job archived, Job polled) {
        Jdbi jdbi = TestDatabase.separateConnections();
        Cluster directory = new Cluster("archives:done", "done", "flink", "hdfs:///done");
        ArchiveEvent archive = new ArchiveIngested(
                directory,
                false,
                Timeline.START,
                "hdfs:///done/x",
                archived.in(JobState.FINISHED).report(5),
                null,
                time(6));
        StampedEvent poll = timeline.stamped(new JobChanged(Timeline.CLUSTER, polled.report(6), time(6), 0));
        jdbi.useTransaction(first -> {
            timeline.intake.applyArchives(first, List.of(archive), time(6));
            try (Handle second = jdbi.open()) {
                // It fails only if the poll has to wait for a lock, however slow the machine is.
                second.execute("SET lock_timeout = '1ms'");
                second.useTransaction(handle -> timeline.intake.applyPolls(handle, List.of(poll), time(6)));
            }
        });
    }

    @Test
    void anArchiveOfAnotherJobDelaysNoPoll() {
        pollDuringArchiveOf(Job.running("old", "report", 2), ORDERS.failed("Boom"));
        assertThat(timeline.runs()).containsExactly("a FAILED", "old FINISHED");
    }

    @Test
    void aPollWaitsForAnArchiveOfItsOwnRun() {
        assertThatThrownBy(() -> pollDuringArchiveOf(ORDERS, ORDERS.checkpoint(2, 4)))
                .matches(Outages::isOutage);
    }

    @Test
    void aPollOfANewRunWaitsForAnArchiveThatCreatesIt() {
        Job quick = Job.running("b", "quick", 2);
        assertThatThrownBy(() -> pollDuringArchiveOf(quick, quick)).matches(Outages::isOutage);
    }
}
