package io.tidewatch.notification.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.alerts.AlertPresenter;
import io.tidewatch.notification.checks.CheckStore;
import io.tidewatch.notification.clusters.ClusterStore;
import io.tidewatch.notification.tracking.ClusterState;
import io.tidewatch.notification.tracking.Run;
import io.tidewatch.settings.HttpUrl;
import io.tidewatch.settings.Settings;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** What someone who was woken needs of one run: why, what to restore from, and where to look further. */
public record RunCard(Run run, ClusterState cluster, RestorePoint restorePoint, List<Alert.Link> links) {

    static RunCard of(Handle handle, Run run, String historyUrl) {
        ClusterState state =
                new ClusterStore(handle).byId(List.of(run.cluster())).get(0);
        Cluster cluster = state.cluster();
        String jobId = URLEncoder.encode(run.report().jobId(), UTF_8);
        List<Alert.Link> links = new ArrayList<>();
        if (state.isWatched() && !state.isArchive()) {
            links.add(
                    cluster.engine().equals(Cluster.SPARK)
                            ? new Alert.Link("Spark UI", cluster.address())
                            : new Alert.Link(
                                    "Flink UI",
                                    cluster.address() + "/#/job/" + (run.state().isLive() ? "running/" : "completed/")
                                            + jobId + "/overview"));
        }
        links.addAll(AlertPresenter.links(cluster));
        if (new JobHistory(handle).isArchived(run)) {
            links.add(new Alert.Link("History Server", historyUrl + "/#/job/completed/" + jobId + "/overview"));
        }
        return new RunCard(run, state, new CheckStore(handle).restorePoint(run), links);
    }

    static String historyUrl(Settings settings) {
        return settings.history()
                .publicUrl()
                .map(HttpUrl::base)
                .orElse("http://" + settings.publicUrl().map(HttpUrl::host).orElse("127.0.0.1") + ":"
                        + settings.history().port());
    }
}
