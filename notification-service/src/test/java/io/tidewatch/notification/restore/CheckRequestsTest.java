package io.tidewatch.notification.restore;

import static io.tidewatch.events.DirectoryUse.Order.CONCURRENT;
import static io.tidewatch.events.DirectoryUse.Order.EARLIER;
import static io.tidewatch.events.DirectoryUse.Order.LATER;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.DirectoryUse;
import io.tidewatch.events.DirectoryUse.OtherRun;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckRequestsTest {
    private static final Cluster WEST = new Cluster("west", "west", "flink", "http://west");
    private static final Vitals EVERY_10_S =
            Vitals.UNKNOWN.withCheckpointing(new Vitals.Checkpointing(10_000L, 1_000, true, false, false));

    private final Timeline timeline = new Timeline().at(100);

    @Test
    void namesTheRunsOfAnyClusterThatWriteToADirectoryWithoutJobIds() {
        timeline.report(job("a", "orders", 0, "hdfs://lake/flat/chk-9", 95));
        timeline.report(job("b", "views", 0, "hdfs://pond/flat/chk-9", 95));
        timeline.report(job("c", "carts", 0, "hdfs://lake/other/flat/chk-9", 95));
        timeline.on(WEST).report(job("d", "clicks", 0, "hdfs://lake:8020/flat/chk-9", 95));
        assertThat(traces("orders").use().others())
                .extracting(OtherRun::name, OtherRun::order)
                .containsExactly(tuple("clicks", CONCURRENT));
    }

    @Test
    void ordersTheRunsOfAFixedJobId() {
        timeline.report(job("0", "first", 0, "s3://lake/0/chk-9", 95).failed("Boom"));
        timeline.at(200).report(job("0", "second", 150, "s3a://lake/0/chk-9", 195));
        assertThat(traces("first").use().others()).extracting(OtherRun::order).containsExactly(LATER);
        assertThat(traces("second").use().others()).extracting(OtherRun::order).containsExactly(EARLIER);
    }

    @Test
    void aClockThatIsAheadDoesNotMakeATwinASuccessor() {
        timeline.report(job("0", "first", 0, "s3://lake/0/chk-8", 95));
        timeline.on(WEST).at(105).report(job("0", "second", 400, "s3://lake/0/chk-1", 401));
        timeline.on(Timeline.CLUSTER).at(110).report(job("0", "first", 0, "s3://lake/0/chk-9", 105));
        timeline.at(120).report(job("0", "first", 0, "s3://lake/0/chk-9", 105).failed("Boom"));
        assertThat(traces("first").use().others()).extracting(OtherRun::order).containsExactly(CONCURRENT);
    }

    @Test
    void aRunMayHaveWrittenAsManyCheckpointsAsFitAfterItsLastReport() {
        Snapshot submittedWith = new Snapshot(Snapshot.Kind.SAVEPOINT, 4, "s3://lake/savepoint-1", time(1), false);
        Job orders = job("a", "orders", 0, "s3://lake/a/chk-9", 70);
        timeline.report(orders.with(new Snapshots(orders.snapshots().checkpoint(), null, submittedWith))
                .failed("Boom"));
        assertThat(traces("orders").use().ids()).isEqualTo(new DirectoryUse.Ids(4, 9 + 3 + 2));
    }

    private static Job job(String id, String name, int start, String path, int second) {
        long number = Long.parseLong(path.substring(path.lastIndexOf('-') + 1));
        Snapshot checkpoint = new Snapshot(Snapshot.Kind.CHECKPOINT, number, path, time(second), false);
        return Job.running(id, name, start).showing(EVERY_10_S).with(new Snapshots(checkpoint, null, null));
    }

    private CheckRequested.Traces traces(String name) {
        return timeline.jdbi.withHandle(handle -> CheckRequests.about(
                        handle,
                        new RunStore(handle).candidates(name, null),
                        new JobBrokers(Map.of(), Duration.ZERO, null, null, Map.of()),
                        false,
                        time(200))
                .get(0)
                .run());
    }
}
