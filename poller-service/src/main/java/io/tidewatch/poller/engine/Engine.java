package io.tidewatch.poller.engine;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.poller.loop.EventSink;
import io.tidewatch.poller.source.ClusterConnection;

/** A kind of cluster that can be polled. Call everything here on the event loop. */
public interface Engine {
    /** The polling of one cluster. */
    interface Watch {
        void stop();

        /** Only Flink has a plugin. */
        default void signalled(PluginSignalled signal) {}
    }

    /** Starts polling the cluster. */
    Watch watch(Cluster cluster, ClusterConnection connection, EventSink events);
}
