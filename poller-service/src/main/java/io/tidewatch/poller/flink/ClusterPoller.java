package io.tidewatch.poller.flink;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.events.Setup;
import io.tidewatch.flink.JobRow;
import io.tidewatch.flink.Overview;
import io.tidewatch.flink.OverviewReader;
import io.tidewatch.poller.engine.ClusterRequests;
import io.tidewatch.poller.engine.Engine;
import io.tidewatch.poller.engine.PollScheduler;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.loop.EventSink;
import io.tidewatch.poller.source.ClusterConnection;
import io.tidewatch.poller.stall.ThreadDumpLimit;
import io.tidewatch.poller.watch.ClockOffset;
import io.tidewatch.poller.watch.FailureBacklog;
import io.tidewatch.poller.watch.JobTracker;
import io.tidewatch.poller.watch.MissingJobs;
import io.tidewatch.poller.watch.PluginTracker;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Polls one cluster's job overview, and publishes what changed. */
final class ClusterPoller implements PollScheduler.Listener<Overview>, ApplicationPoller.Listener, Engine.Watch {
    private static final Logger LOG = Logger.getLogger(ClusterPoller.class);

    private static final int CLOCK_TIMEOUT_MS = 2_000;
    private static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(30);

    private final Cluster cluster;
    private final PollScheduler<Overview> scheduler;
    private final EventSink events;
    private final EventLoop loop;
    private final FlinkClient client;
    private final RequestLimiter limiter;
    private final Map<String, JobPoller> jobs = new HashMap<>();

    private final OverviewReader overviews = new OverviewReader();
    private Set<String> unreadable = Set.of();
    private @Nullable ClusterReached lastReached;
    private final SetupReader setup;
    private final ApplicationPoller applications;
    private final MissingJobs missing = new MissingJobs();
    private @Nullable Instant lastEngineTime;
    private Duration clockOffset = Duration.ZERO;
    private final Supplier<Duration> metricsInterval;
    private final Supplier<Duration> pluginInterval;
    private final FailureBacklog failures;
    private final ThreadDumpLimit dumps;
    private final PluginTracker plugin = new PluginTracker();
    private Instant polledAt = Instant.EPOCH;

    ClusterPoller(
            Cluster cluster,
            ClusterConnection connection,
            EventSink events,
            EventLoop loop,
            Supplier<Duration> metricsInterval,
            Supplier<Duration> pluginInterval,
            FailureBacklog failures,
            ThreadDumpLimit dumps) {
        this.failures = failures;
        this.dumps = dumps;
        this.cluster = cluster;
        this.events = events;
        this.loop = loop;
        this.client = new FlinkClient(new ClusterRequests(cluster, connection, loop));
        this.scheduler = new PollScheduler<>(cluster, connection, client.requests(), events, loop);
        this.limiter = new RequestLimiter(
                loop, loop.yielding(), loop.throttled(), () -> failures.isInAStorm(cluster.source(), loop.now()));
        this.setup = new SetupReader(client);
        this.applications = new ApplicationPoller(client.requests(), this);
        this.metricsInterval = metricsInterval;
        this.pluginInterval = pluginInterval;
    }

    void start() {
        scheduler.start(this);
    }

    @Override
    public void stop() {
        scheduler.stop();
        limiter.setOpen(false);
        jobs.values().forEach(JobPoller::stop);
    }

    @Override
    public void signalled(PluginSignalled signal) {
        plugin.heard(signal, loop.now());
        // Snapshots are ordered by time, so one from the future would hide the real ones.
        Instant latest = loop.now().plus(clockOffset).plus(CLOCK_TOLERANCE);
        for (PluginSignalled.Completed completed : signal.snapshots()) {
            JobPoller job = jobs.get(completed.jobId());
            if (job != null && completed.snapshot().completedAt().isBefore(latest)) {
                job.signalled(completed);
            }
        }
        if (signal.jobId() != null) {
            Optional.ofNullable(jobs.get(signal.jobId())).ifPresent(job -> job.signalled(signal));
            scheduler.pollSoon();
        }
    }

    @Override
    public boolean maySkipPoll(Instant now) {
        return plugin.maySkipPoll(polledAt, pluginInterval.get(), now);
    }

    @Override
    public Future<Overview> poll() {
        polledAt = loop.now();
        return client.overview(overviews)
                .compose(overview -> measureClock(overview, polledAt).map(overview));
    }

    /** A running job's row has the JobManager's time. Without one it costs a request, so only a new failure is worth that. */
    private Future<Void> measureClock(Overview overview, Instant sentAt) {
        Instant engineTime = overview.engineTime();
        if (engineTime != null) {
            // An overview that was not parsed again still has the time of the one that was.
            if (!engineTime.equals(lastEngineTime)) {
                lastEngineTime = engineTime;
                clockOffset = ClockOffset.after(clockOffset, engineTime, sentAt, loop.now());
            }
            return Future.succeededFuture();
        }
        return overview.jobs().values().stream()
                .filter(row -> row.state() == JobState.FAILED && !jobs.containsKey(row.jobId()))
                .findFirst()
                .map(row -> client.engineTime(row.jobId())
                        .timeout(CLOCK_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                        .onSuccess(time -> clockOffset = ClockOffset.after(clockOffset, time, sentAt, loop.now()))
                        .<Void>mapEmpty()
                        .otherwiseEmpty())
                .orElse(Future.succeededFuture());
    }

    @Override
    public void onReply(Overview overview) {
        Instant now = loop.now();
        for (String gone : missing.after(overview, jobs.keySet(), now)) {
            requireNonNull(jobs.remove(gone)).stop();
            setup.readAgainSoon();
        }
        overview.jobs().values().forEach(row -> updateJob(row, now));
        limiter.setOpen(true);
        applications.pollIfDue(overview.jobs().isEmpty(), now);
        setup.readIfDue(now);
        logUnreadable(overview);
        plugin.replied(overview, jobs.keySet(), now);
        publishLiveJobs(overview, now);
    }

    private void updateJob(JobRow row, Instant now) {
        JobPoller job = jobs.get(row.jobId());
        if (JobPoller.isCancelled(row) && (job == null || job.state() != row.state())) {
            applications.jobCancelled();
        }
        if (job != null) {
            if (plugin.isAboutToFail(row, now)) {
                scheduler.pollSoon();
            } else {
                job.seen(row, polledAt, now);
            }
            return;
        }
        job = new JobPoller(
                cluster,
                client,
                limiter,
                this::publish,
                loop,
                JobTracker.first(row, now, clockOffset),
                metricsInterval,
                failures,
                dumps);
        setup.readAgainSoon();
        jobs.put(row.jobId(), job);
        job.advance();
    }

    private void publish(JobReport report, Instant observedAt) {
        events.add(new JobChanged(cluster, report, observedAt, clockOffset.toMillis()));
    }

    @Override
    public void onJobsFailed(Set<String> jobIds, Cause cause) {
        jobIds.stream().map(jobs::get).filter(Objects::nonNull).forEach(job -> job.applicationFailed(cause));
    }

    @Override
    public void onFailedWithoutAJob(JobReport application) {
        publish(application, loop.now());
    }

    private void logUnreadable(Overview overview) {
        overview.unreadable().forEach((id, reason) -> {
            if (!unreadable.contains(id)) {
                client.requests().countBadReply();
                LOG.warnf("Cannot read job %s of cluster %s: %s", id, cluster.id(), reason);
            }
        });
        unreadable = overview.unreadable().keySet();
    }

    private void publishLiveJobs(Overview overview, Instant now) {
        Set<String> live = new HashSet<>(unreadable);
        jobs.forEach((id, job) -> {
            if (!job.isEndPublished()) {
                live.add(id);
            }
        });
        Setup read = setup.latest();
        Setup current = read != null && plugin.isWorking(now) ? read.withPlugin(Setup.Plugin.WORKING) : read;
        ClusterReached reached =
                new ClusterReached(cluster, live, overview.complete(), setup.checkpointRoot(), current, now);
        // Each end has an event of its own. So while many failures are being read, the list that only confirms them can
        // wait.
        Set<String> confirmable = failures.length(now).isZero() ? Set.of() : jobs.keySet();
        if (lastReached == null || !isSameButForEnds(lastReached, reached, confirmable)) {
            lastReached = reached;
            events.add(reached);
        }
    }

    /** A job that is {@code listed} and no longer live has ended. One that is not listed is lost. */
    static boolean isSameButForEnds(ClusterReached last, ClusterReached next, Set<String> listed) {
        Set<String> live = new HashSet<>(last.liveJobIds());
        live.removeIf(id -> listed.contains(id) && !next.liveJobIds().contains(id));
        return last.withLiveJobIds(live).withObservedAt(next.observedAt()).equals(next);
    }

    @Override
    public void onFailure() {
        limiter.setOpen(false);
        lastReached = null;
        plugin.missed();
        jobs.values().forEach(JobPoller::useHandOver);
        applications.clusterMissed();
        setup.clusterMissed();
    }
}
