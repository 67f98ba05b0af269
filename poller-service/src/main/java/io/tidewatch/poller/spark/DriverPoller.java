package io.tidewatch.poller.spark;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.QueryRun;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Streaming;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Polls one Spark driver. Its application is one run. A driver does not report its own end: only its source can. */
final class DriverPoller implements PollScheduler.Listener<SparkApplication> {
    private static final Logger LOG = Logger.getLogger(DriverPoller.class);

    private record Conf(
            Setup setup,
            Map<String, String> labels,
            @Nullable String checkpointRoot) {}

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
        if (!announced) {
            publish(current);
        }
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
        Streaming streaming = current.latest();
        return conf != null || streaming == null
                ? Future.succeededFuture(Optional.empty())
                : requests.find(
                                current.application().path(Environment.ROUTE),
                                body -> new Conf(
                                        Environment.read(body),
                                        Environment.labels(body),
                                        Environment.checkpointRoot(body, streaming.batches() != null)))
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
        Streaming streaming = current.latest();
        if (streaming != null && conf != null) {
            streaming = streaming.withCheckpointRoot(conf.checkpointRoot());
        }
        Vitals vitals = Vitals.UNKNOWN
                .withStreaming(streaming)
                .withCheckpoints(streaming == null ? null : sizeAndDuration(streaming))
                .withFlow(current.flow())
                .withLabels(conf == null ? null : conf.labels());
        JobReport report = JobReport.of(jobId, application.name(), JobState.RUNNING, application.startedAt(), null)
                .withVitals(vitals)
                .withSnapshots(streaming == null ? null : snapshots(streaming, jobId));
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

    /** Each batch commits a checkpoint. Of several queries, the first that has finished a batch since the last report counts. */
    private @Nullable Snapshots snapshots(Streaming streaming, String jobId) {
        Optional<JobReport> last =
                Optional.ofNullable(published).filter(report -> report.jobId().equals(jobId));
        List<QueryRun> before = last.map(report -> report.vitals().streaming())
                .map(Streaming::queryRuns)
                .orElse(List.of());
        return streaming.queryRuns().stream()
                .filter(query -> query.batchId() != null
                        && before.stream()
                                .noneMatch(known -> known.id().equals(query.id())
                                        && Objects.equals(known.batchId(), query.batchId())))
                .min(comparing(QueryRun::name))
                .map(query -> new Snapshots(
                        new Snapshot(
                                Snapshot.Kind.CHECKPOINT,
                                requireNonNull(query.batchId()),
                                streaming.locationOf(query, Optional.empty()).orElse(null),
                                loop.now(),
                                false),
                        null,
                        null))
                .or(() -> last.map(JobReport::snapshots))
                .orElse(null);
    }

    private static Vitals.@Nullable Checkpoints sizeAndDuration(Streaming streaming) {
        List<Streaming.Query> gauges = streaming.queries();
        return gauges.isEmpty()
                ? null
                : new Vitals.Checkpoints(
                        gauges.stream().mapToLong(Streaming.Query::stateBytes).sum(),
                        gauges.stream()
                                .mapToLong(Streaming.Query::latencyMs)
                                .max()
                                .orElseThrow(),
                        0,
                        null,
                        null);
    }
}
