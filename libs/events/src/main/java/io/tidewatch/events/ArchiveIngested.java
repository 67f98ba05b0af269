package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The archive of an ended job was read.
 *
 * @param directory the archive directory, as the cluster of a run that no poller has seen
 * @param sourceNamed the directory's settings name the source whose jobs write to it
 * @param watchedSince when the directory was first looked at
 * @param applicationId the YARN application that the job ran in, where the archive says
 */
public record ArchiveIngested(
        Cluster directory,
        boolean sourceNamed,
        Instant watchedSince,
        String path,
        JobReport job,
        @Nullable String applicationId,
        Instant observedAt)
        implements ArchiveEvent {
    public ArchiveIngested {
        requireNonNull(directory, "directory");
        applicationId = applicationId == null ? null : Text.name(applicationId);
        watchedSince = Times.checked(watchedSince, "watchedSince");
        path = Text.message(requireNonNull(path, "path"));
        observedAt = Times.checked(observedAt, "observedAt");
        if (!requireNonNull(job, "job").state().isOutcome()) {
            throw new IllegalArgumentException("the job has not ended");
        }
    }
}
