package io.tidewatch.poller.spark;

import io.tidewatch.events.Cluster;
import io.tidewatch.poller.engine.ClusterRequests;
import io.tidewatch.poller.engine.Engine;
import io.tidewatch.poller.engine.PollScheduler;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.loop.EventSink;
import io.tidewatch.poller.source.ClusterConnection;
import io.tidewatch.spark.SparkApplication;
import java.time.Duration;
import java.util.function.Supplier;

public record SparkEngine(EventLoop loop, Supplier<Duration> metricsInterval) implements Engine {
    @Override
    public Watch watch(Cluster cluster, ClusterConnection connection, EventSink events) {
        ClusterRequests requests = new ClusterRequests(cluster, connection, loop);
        PollScheduler<SparkApplication> scheduler = new PollScheduler<>(cluster, connection, requests, events, loop);
        DriverPoller driver = new DriverPoller(cluster, requests, events, loop, metricsInterval);
        scheduler.start(driver);
        return () -> {
            scheduler.stop();
            driver.stop();
        };
    }
}
