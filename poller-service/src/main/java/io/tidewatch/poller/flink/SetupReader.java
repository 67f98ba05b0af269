package io.tidewatch.poller.flink;

import io.tidewatch.events.Setup;
import io.tidewatch.flink.ClusterSettings;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a cluster's settings and its jars. Seldom, since Flink opens every jar in order to list it. */
final class SetupReader {
    private static final Duration NORMAL_INTERVAL = Duration.ofMinutes(10);
    private static final Duration RETRY_INTERVAL = Duration.ofMinutes(1);
    private static final Duration MIN_INTERVAL = Duration.ofSeconds(10);

    private final FlinkClient client;
    private final StandbyDetector standbys;
    private @Nullable String checkpointRoot;
    private @Nullable Setup latest;
    private Instant readAt = Instant.EPOCH;
    private Duration pause = NORMAL_INTERVAL;

    SetupReader(FlinkClient client) {
        this.client = client;
        this.standbys = new StandbyDetector(client::settings);
    }

    @Nullable
    String checkpointRoot() {
        return checkpointRoot;
    }

    @Nullable
    Setup latest() {
        return latest;
    }

    /**
     * Call it when a job appears, which may mean a new jar, and when a job or the cluster goes, which may mean a new
     * JobManager.
     */
    void readAgainSoon() {
        pause = MIN_INTERVAL;
    }

    void clusterMissed() {
        standbys.clusterMissed();
        readAgainSoon();
    }

    void readIfDue(Instant now) {
        if (now.isBefore(readAt.plus(pause))) {
            return;
        }
        readAt = now;
        pause = NORMAL_INTERVAL;
        client.settings()
                .onSuccess(
                        settings -> checkpointRoot = settings.checkpointRoot().orElse(null))
                .compose(this::setup)
                .onSuccess(read -> latest = read)
                .onFailure(unread -> tryAgain());
    }

    private Future<Setup> setup(ClusterSettings settings) {
        return client.release()
                .map(settings::setup)
                .compose(setup -> client.jars()
                        .compose(jars -> standbys.mayBeStandby(settings)
                                .map(standby -> setup.withUploads(jars.map(settings::uploads)
                                        .map(uploads -> uploads.withStandbys(standby))
                                        .orElse(null))))
                        .onFailure(unread -> tryAgain())
                        .otherwise(setup));
    }

    private void tryAgain() {
        pause = Collections.min(List.of(pause, RETRY_INTERVAL));
    }
}
