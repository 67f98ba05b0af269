package io.tidewatch.flink;

import io.tidewatch.events.Cause;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the archive of a Flink 2.3 application says of its jobs. */
public final class ArchivedApplication {
    private ArchivedApplication() {}

    /**
     * The jobs that Flink cancelled because {@code main()} threw, as FAILED. Their own archives say CANCELED.
     * {@code entries} gives the body that the archive holds for a route.
     */
    public static List<JobReport> failedJobs(Function<String, Optional<byte[]>> entries) {
        return ArchivedJob.readable(entries.apply(FailedApplication.OVERVIEW_PATH), FailedApplication::readOverview)
                .orElse(List.of())
                .stream()
                .flatMap(application -> failedJobs(application, entries))
                .toList();
    }

    private static Stream<JobReport> failedJobs(
            FailedApplication application, Function<String, Optional<byte[]>> entries) {
        Cause cause = ArchivedJob.readable(entries.apply(application.exceptionsPath()), Failures::read)
                .map(Failures::latest)
                .orElse(FailedApplication.NO_CAUSE);
        return ArchivedJob.readable(entries.apply(application.path()), Overview::read).stream()
                .flatMap(overview -> overview.jobs().values().stream())
                .filter(row -> row.state() == JobState.CANCELED)
                .map(row -> row.report().withState(JobState.FAILED).withCause(cause));
    }

    /** The id of the YARN application in which it ran. */
    public static Optional<String> yarnApplicationId(String id, Function<String, Optional<byte[]>> entries) {
        return ArchivedJob.readable(entries.apply("/applications/" + id + "/jobmanager/config"), ClusterSettings::read)
                .flatMap(ClusterSettings::applicationId);
    }
}
