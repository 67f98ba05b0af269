package io.tidewatch.poller.flink;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.JobType;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.flink.JobDetail;
import io.tidewatch.flink.JobRow;
import io.tidewatch.poller.engine.ClusterRequests;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.stall.ThreadDumpLimit;
import io.tidewatch.poller.watch.DetailRoute;
import io.tidewatch.poller.watch.FailureBacklog;
import io.tidewatch.poller.watch.HandOver;
import io.tidewatch.poller.watch.JobTracker;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Sends the requests that a {@link JobTracker} schedules, and publishes the job's report when it changes. */
final class JobPoller {
    private static final Logger LOG = Logger.getLogger(JobPoller.class);

    /** Flink's own replies say more than its plugin does, so they get this long to come. */
    private static final Duration WAIT_BEFORE_HAND_OVER = Duration.ofSeconds(1);

    private final Cluster cluster;
    private final FlinkClient client;
    private final RequestLimiter limiter;
    private final BiConsumer<JobReport, Instant> publisher;
    private final EventLoop loop;
    private final FailureBacklog failures;
    private final Map<DetailRoute, RequestLimiter.QueuedRequest> pending = new EnumMap<>(DetailRoute.class);
    private final Set<DetailRoute> failing = EnumSet.noneOf(DetailRoute.class);

    private final FlowPoller flow;
    private final StallPoller stalls;
    private JobTracker tracker;
    private HandOver handOver = HandOver.NONE;
    private @Nullable JobReport published;
    private @Nullable Cause applicationFailure;
    private Duration extraWait = Duration.ZERO;
    private boolean changePublished;
    private long timer = -1;
    private long handOverTimer = -1;
    private boolean stopped;

    JobPoller(
            Cluster cluster,
            FlinkClient client,
            RequestLimiter limiter,
            BiConsumer<JobReport, Instant> publisher,
            EventLoop loop,
            JobTracker tracker,
            Supplier<Duration> metricsInterval,
            FailureBacklog failures,
            ThreadDumpLimit dumps) {
        this.failures = failures;
        this.stalls = new StallPoller(
                tracker.row().jobId(),
                client.requests(),
                limiter,
                loop,
                finding -> !stopped && dumps.tryAcquire(cluster.source(), finding, loop.now()),
                this::advance);
        this.flow =
                new FlowPoller(tracker.row().jobId(), client.requests(), limiter, loop, metricsInterval, this::advance);
        this.cluster = cluster;
        this.client = client;
        this.limiter = limiter;
        this.publisher = publisher;
        this.loop = loop;
        this.tracker = tracker;
    }

    void seen(JobRow row, Instant askedAt, Instant now) {
        if (row.state() != state()) {
            extraWait = Duration.ZERO;
            if (row.state() == JobState.FAILED) {
                failures.add(cluster.source(), now);
            }
        }
        if (!row.equals(tracker.row())) {
            changed(row, now);
        }
        if (row.state().isLive()) {
            use(handOver.listedAsLive(askedAt));
        }
    }

    void signalled(PluginSignalled signal) {
        use(handOver.with(signal, loop.now()));
        if (signal.end() != null) {
            // The timer of an earlier signal would give Flink less time to contradict this one.
            loop.cancel(handOverTimer);
            handOverTimer = loop.at(loop.now().plus(WAIT_BEFORE_HAND_OVER), this::useHandOver);
        }
    }

    void signalled(PluginSignalled.Completed completed) {
        tracker = tracker.signalled(completed, loop.now());
        advance();
    }

    /** For when the JobManager may have exited. Does nothing unless its plugin has signalled this job's end. */
    void useHandOver() {
        use(handOver.used());
    }

    private void use(HandOver next) {
        boolean changesReport = (next.inUse() || handOver.inUse()) && !next.equals(handOver);
        handOver = next;
        if (changesReport && !stopped) {
            publish(loop.now());
        }
    }

    private void changed(JobRow row, Instant now) {
        if (tracker.isChangedBy(row)) {
            publish(now);
            changePublished = false;
            // Pending requests would describe the old state, and one that hangs would delay the request for the new
            // state.
            cancelRequests();
        }
        if (!row.startedAt().equals(tracker.row().startedAt())) {
            applicationFailure = null;
        }
        tracker = tracker.seen(row, now);
        advance();
    }

    JobState state() {
        return tracker.row().state();
    }

    static boolean isCancelled(JobRow row) {
        return row.state() == JobState.CANCELLING || row.state() == JobState.CANCELED;
    }

    /** Flink cancels the jobs of an application whose main() threw. Nobody asked for that, so they are reported as FAILED. */
    void applicationFailed(Cause cause) {
        if (!stopped) {
            applicationFailure = cause;
            publish(loop.now());
        }
    }

    boolean isEndPublished() {
        return changePublished && !tracker.row().state().isLive();
    }

    /** A change that is still waiting for its details is published without them. */
    void stop() {
        handOver = handOver.used();
        publish(loop.now());
        stopped = true;
        flow.setWorking(false, false);
        loop.cancel(timer);
        loop.cancel(handOverTimer);
        cancelRequests();
    }

    private void cancelRequests() {
        pending.values().forEach(RequestLimiter.QueuedRequest::cancel);
        pending.clear();
    }

    void advance() {
        if (stopped) {
            return;
        }
        flow.setWorking(tracker.works(), tracker.type() != JobType.BATCH);
        Instant now = loop.now();
        if (state() == JobState.FAILED && !changePublished) {
            // The clusters take turns, so failures that were seen later can be ahead of this one.
            extraWait = Collections.max(List.of(extraWait, failures.length(now)));
        }
        List<Instant> wakeUps = new ArrayList<>();
        stalls.advance(tracker, flow.flow(), now).ifPresent(wakeUps::add);
        if (!tracker.isWaitingForDetails(now.minus(extraWait))) {
            publish(now);
        }
        tracker.deadline(now.minus(extraWait)).ifPresent(deadline -> wakeUps.add(deadline.plus(extraWait)));
        // In a storm, requests that no alert waits for come after the first requests about the other failures.
        for (DetailRoute route : DetailRoute.values()) {
            Duration delay = route == DetailRoute.RESTARTS || tracker.isFailureExplained() ? extraWait : Duration.ZERO;
            tracker.due(route)
                    .map(due -> due.plus(delay))
                    .filter(unused -> !pending.containsKey(route))
                    .ifPresent(due -> {
                        if (due.isAfter(now)) {
                            wakeUps.add(due);
                        } else {
                            enqueue(route);
                        }
                    });
        }
        loop.cancel(timer);
        timer = wakeUps.isEmpty() ? -1 : loop.at(Collections.min(wakeUps), this::advance);
    }

    private void enqueue(DetailRoute route) {
        JobRow row = tracker.row();
        boolean urgent = row.state() == JobState.FAILED && route != DetailRoute.RESTARTS;
        pending.put(route, limiter.submit(urgent, row.modifiedAt(), queued -> ask(route, queued)));
    }

    private Future<JobDetail> ask(DetailRoute route, RequestLimiter.QueuedRequest queued) {
        Instant askedAt = loop.now();
        return client.ask(tracker.row().jobId(), route).andThen(answer -> {
            if (!stopped && pending.remove(route, queued)) {
                logFailure(route, answer);
                tracker = tracker.asked(route, askedAt, answer.result());
                advance();
            }
        });
    }

    private void logFailure(DetailRoute route, AsyncResult<JobDetail> answer) {
        if (answer.succeeded()) {
            failing.remove(route);
            return;
        }
        client.requests().countBadReply();
        if (failing.add(route)) {
            String path = route.path(tracker.row().jobId());
            LOG.warnf("Cannot read %s of cluster %s: %s", path, cluster.id(), ClusterRequests.describe(answer.cause()));
        }
    }

    private void publish(Instant now) {
        JobReport report =
                stalls.addTo(handOver.complete(tracker.report(now.minus(extraWait), flow.load(), flow.flow())));
        if (applicationFailure != null && isCancelled(tracker.row())) {
            report = report.endedAs(JobState.FAILED, tracker.row().modifiedAt(), applicationFailure);
        }
        if (!report.equals(published)) {
            // A change carries the time of the overview that showed it, as the set of live jobs does.
            publisher.accept(report, changePublished ? now : tracker.changedAt());
            published = report;
        }
        changePublished = true;
    }
}
