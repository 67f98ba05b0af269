package io.tidewatch.poller.flink;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Cause;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Snapshots;
import io.tidewatch.flink.FailedApplication;
import io.tidewatch.flink.Failures;
import io.tidewatch.flink.Overview;
import io.tidewatch.poller.engine.ClusterRequests;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Looks for applications of Flink 2.3 whose {@code main()} threw. It asks only when a job is cancelled, or none is listed. */
final class ApplicationPoller {
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(10);
    private static final int MAX_AT_ONCE = 10;

    /** What is done with a failure. */
    interface Listener {
        void onJobsFailed(Set<String> jobIds, Cause cause);

        void onFailedWithoutAJob(JobReport application);
    }

    private final ClusterRequests requests;
    private final Listener listener;
    private final Set<String> handled = new HashSet<>();
    private Instant askedAt = Instant.EPOCH;
    private boolean supported = true;
    private boolean wanted;
    private boolean busy;
    private boolean failedBefore;

    ApplicationPoller(ClusterRequests requests, Listener listener) {
        this.requests = requests;
        this.listener = listener;
    }

    void jobCancelled() {
        wanted = true;
    }

    /** It may come back with another version of Flink. */
    void clusterMissed() {
        supported = true;
        failedBefore = false;
    }

    void pollIfDue(boolean noJobs, Instant now) {
        if (!supported || busy || !(wanted || (noJobs && !now.isBefore(askedAt.plus(IDLE_INTERVAL))))) {
            return;
        }
        wanted = false;
        busy = true;
        askedAt = now;
        requests.find(FailedApplication.OVERVIEW_PATH, FailedApplication::readOverview)
                .onSuccess(found -> supported = found.isPresent())
                .compose(found -> ClusterRequests.sequentially(toReport(found.orElse(List.of()), noJobs), this::report))
                .onFailure(unread -> requests.countBadReply())
                .onComplete(done -> busy = false);
    }

    /** One without jobs counts only if its JobManager stays up. If that exits, source-unreachable reports it. */
    private List<FailedApplication> toReport(List<FailedApplication> failed, boolean noJobs) {
        boolean staysUp = noJobs && failedBefore;
        failedBefore = !failed.isEmpty();
        handled.retainAll(failed.stream().map(FailedApplication::id).collect(toSet()));
        List<FailedApplication> fresh = failed.stream()
                .filter(application -> !handled.contains(application.id()) && (application.hasJobs() || staysUp))
                .toList();
        wanted |= fresh.size() > MAX_AT_ONCE || fresh.stream().anyMatch(application -> application.endedAt() == null);
        return fresh.stream().limit(MAX_AT_ONCE).toList();
    }

    private Future<Void> report(FailedApplication application) {
        Future<Cause> cause = requests.get(application.exceptionsPath(), Failures::read)
                .map(failures -> requireNonNullElse(failures.latest(), FailedApplication.NO_CAUSE))
                .otherwise(FailedApplication.NO_CAUSE);
        Future<Overview> jobs = requests.get(application.path(), Overview::read);
        return Future.all(cause, jobs)
                .map(both -> {
                    Instant end = application.endedAt();
                    if (application.hasJobs()) {
                        listener.onJobsFailed(jobs.result().jobs().keySet(), cause.result());
                    } else if (end != null) {
                        JobReport failed = JobReport.of(
                                application.id(), application.name(), JobState.FAILED, application.startedAt(), end);
                        listener.onFailedWithoutAJob(
                                failed.withCause(cause.result()).withSnapshots(Snapshots.NONE));
                    }
                    if (end != null) {
                        handled.add(application.id());
                    }
                    return end;
                })
                .mapEmpty();
    }
}
