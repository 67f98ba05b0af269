package io.tidewatch.archive.ingest;

import io.tidewatch.archive.storage.Storage;
import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobReport;
import io.tidewatch.settings.ArchiveSettings;
import io.tidewatch.settings.Location;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One configured directory.
 *
 * @param watchedSince what ended before this is history
 */
record ArchiveDirectory(String name, ArchiveSettings.Directory settings, Storage storage, Instant watchedSince) {
    Location locate(String path) {
        return settings.uri().resolve(path);
    }

    ArchiveIngested ingested(String path, JobReport job, @Nullable String applicationId, Instant now) {
        // No source's name has a colon.
        Cluster cluster = new Cluster(
                "archives:" + name,
                settings.source().orElse(name),
                Cluster.FLINK,
                settings.uri().toString());
        return new ArchiveIngested(
                cluster,
                settings.source().isPresent(),
                watchedSince,
                locate(path).toString(),
                job,
                applicationId,
                now);
    }
}
