package io.tidewatch.notification.alerting.rules;

import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.runs.Run;
import java.util.List;
import java.util.stream.Stream;

/** A run ended FAILED. It fires even if the job already runs again: someone should know that it failed. */
public final class JobFailed extends ClusterRule {
    @Override
    Stream<AlertRecord> check(ClusterContext cluster) {
        List<Run> failed = cluster.runs(run -> run.needsAlert() && run.state() == JobState.FAILED);
        return failed.stream().map(run -> {
            String summary =
                    (run.name().equals(JobNames.FAILED_MAIN) ? "The application's main()" : Wording.jobs(List.of(run)))
                            + " failed on " + run.cluster();
            return alert(cluster, run.id().toString(), summary, null, List.of(run));
        });
    }

    /** A run fails once, though its archive, its poller and YARN may each report that. */
    @Override
    public boolean canRecur() {
        return false;
    }

    @Override
    boolean staysOpen(ClusterContext cluster, AlertRecord alert) {
        return cluster.isStillDown(alert, JobState.FAILED);
    }
}
