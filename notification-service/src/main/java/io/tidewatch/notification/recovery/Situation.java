package io.tidewatch.notification.recovery;

import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All that the decision about a run goes by.
 *
 * @param isHistory it ended before its source was first watched
 * @param checkedAt when the latest answered check of its storage was asked for
 * @param watchedUntil up to when a poller has reported all that it saw of the run's source
 * @param otherRun a run of the job that is live, or that started later
 * @param otherApplication a live YARN application of the same user and name, which may be about to run the job
 * @param earlier the job's other recoveries, newest first
 * @param silenced why its job-failed alert is muted
 * @param starting how many recoveries of its source are ordered, and have no working run yet
 */
record Situation(
        Run run,
        boolean isHistory,
        ClusterState cluster,
        RestorePoint point,
        Optional<Instant> checkedAt,
        Optional<Diagnosis> diagnosis,
        Optional<Instant> watchedUntil,
        Optional<Run> otherRun,
        Optional<String> otherApplication,
        List<Recovery> earlier,
        Optional<String> silenced,
        int starting) {}
