package io.tidewatch.poller.spark;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Vitals;
import io.tidewatch.poller.engine.ClusterRequests;
import io.tidewatch.poller.engine.PollScheduler;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.loop.EventSink;
import io.tidewatch.spark.Environment;
import io.tidewatch.spark.SparkApplication;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Polls one Spark driver. Its application is one run. A driver does not report its own end: only its source can. */
final class DriverPoller implements PollScheduler.Listener<SparkApplication> {
    private static final Logger LOG = Logger.getLogger(DriverPoller.class);

    private record Conf(Setup setup, Map<String, String> labels) {}

    private final Cluster cluster;
    private final ClusterRequests requests;
    private final EventSink events;
    private final EventLoop loop;
    private final Supplier<Duration> metricsInterval;
    private @Nullable StreamReader stream;
    private @Nullable Conf conf;
    private @Nullable JobReport published;
    private boolean announced;
    private Instant detailsDue = Instant.EPOCH;
    private boolean failing;

    DriverPoller(
            Cluster cluster,
            ClusterRequests requests,
            EventSink events,
            EventLoop loop,
            Supplier<Duration> metricsInterval) {
        this.cluster = cluster;
        this.requests = requests;
        this.events = events;
        this.loop = loop;
        this.metricsInterval = metricsInterval;
    }

    void stop() {
        stream = null;
    }

    @Override
    public Future<SparkApplication> poll() {
        return requests.get(SparkApplication.PATH, SparkApplication::read);
    }

    @Override
    public void onReply(SparkApplication application) {
        if (stream == null || !stream.application().equals(application)) {
            stream = new StreamReader(application, requests, metricsInterval, loop::now);
            conf = null;
            announced = false;
            detailsDue = Instant.EPOCH;
        }
        StreamReader current = stream;
        publish(current);
        if (!loop.now().isBefore(detailsDue)) {
            detailsDue = Instant.MAX;
            current.read().compose(unused -> readConf(current)).onComplete(done -> detailsRead(current, done.cause()));
        }
    }

    @Override
    public void onFailure() {
        stream = null;
    }

    private Future<Optional<Conf>> readConf(StreamReader current) {
        return conf != null || current.latest() == null
                ? Future.succeededFuture(Optional.empty())
                : requests.find(
                                current.application().path(Environment.ROUTE),
                                body -> new Conf(Environment.read(body), Environment.labels(body)))
                        .onSuccess(read -> {
                            if (current.equals(stream) && read.isPresent()) {
                                conf = read.get();
                                announced = false;
                            }
                        });
    }

    private void detailsRead(StreamReader current, @Nullable Throwable failure) {
        if (!current.equals(stream)) {
            return;
        }
        if (failure != null) {
            requests.countBadReply();
            if (!failing) {
                LOG.warnf("Cannot read the streams of cluster %s: %s", cluster.id(), ClusterRequests.describe(failure));
            }
        }
        failing = failure != null;
        detailsDue = loop.now().plus(current.pause(loop.now()));
        publish(current);
    }

    private void publish(StreamReader current) {
        SparkApplication application = current.application();
        // On YARN the application's id is the cluster's, and each attempt is a run.
        String jobId = application.id().equals(cluster.id())
                ? application.id() + "_" + application.attempt()
                : application.id();
        Vitals vitals = Vitals.UNKNOWN
                .withStreaming(current.latest())
                .withFlow(current.flow())
                .withLabels(conf == null ? null : conf.labels());
        JobReport report = JobReport.of(jobId, application.name(), JobState.RUNNING, application.startedAt(), null)
                .withVitals(vitals);
        if (!report.equals(published)) {
            events.add(new JobChanged(cluster, report, loop.now(), 0));
            published = report;
        }
        if (!announced) {
            events.add(new ClusterReached(
                    cluster, Set.of(jobId), true, null, conf == null ? null : conf.setup(), loop.now()));
            announced = true;
        }
    }
}
