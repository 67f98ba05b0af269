package io.tidewatch.flink;

import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobType;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Vitals;
import io.tidewatch.replies.BadReplyException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an archive says of its job. */
public final class ArchivedJob {
    private ArchivedJob() {}

    /** {@code entries} gives the body that the archive holds for a route. Only the overview has to be readable. */
    public static JobReport read(Function<String, Optional<byte[]>> entries) {
        JobRow row = entries.apply("/jobs/overview")
                .map(Overview::read)
                .flatMap(overview -> overview.jobs().values().stream().findFirst())
                .orElseThrow(() -> new BadReplyException("it has no readable /jobs/overview"));
        Optional<Checkpoints> checkpoints =
                readable(entries.apply("/jobs/" + row.jobId() + "/checkpoints"), Checkpoints::read);
        Optional<Failures> failures = readable(entries.apply("/jobs/" + row.jobId() + "/exceptions"), Failures::read);
        Optional<JobConfig> config = readable(entries.apply("/jobs/" + row.jobId() + "/config"), JobConfig::read);
        return row.report()
                .withRestarts(Math.max(
                        checkpoints.map(known -> known.restores() - 1).orElse(0),
                        failures.map(known -> known.restarts(row.state())).orElse(0)))
                .withCause(failures.map(Failures::latest).orElse(null))
                .withSnapshots(checkpoints.map(Checkpoints::latest).orElse(Snapshots.NONE))
                .withVitals(Vitals.UNKNOWN
                        .withType(type(row, entries))
                        .withLabels(
                                config.map(known -> known.labelsIn(row.state())).orElse(null)));
    }

    private static @Nullable JobType type(JobRow row, Function<String, Optional<byte[]>> entries) {
        boolean batch = entries.apply("/jobs/" + row.jobId() + "/checkpoints")
                .filter(Checkpoints::saysNotEnabled)
                .isPresent();
        return row.type() == null && batch ? JobType.BATCH : row.type();
    }

    /** Archives have their cluster's settings only in newer releases. */
    public static Optional<String> applicationId(String jobId, Function<String, Optional<byte[]>> entries) {
        return readable(entries.apply("/jobs/" + jobId + "/jobmanager/config"), ClusterSettings::read)
                .flatMap(ClusterSettings::applicationId);
    }

    /** A job without checkpointing has an error in place of its checkpoints. */
    static <T> Optional<T> readable(Optional<byte[]> body, Function<byte[], T> reader) {
        try {
            return body.map(reader);
        } catch (BadReplyException e) {
            return Optional.empty();
        }
    }
}
