package io.tidewatch.notification.fleet.clusters;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Uploads;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The jars that were uploaded to a cluster.
 *
 * @param lost the names of those that were lost in a restart, until each is uploaded again
 * @param lostAt when the last of them was lost
 */
public record UploadedJars(
        Uploads uploads, List<String> lost, @Nullable Instant lostAt) {
    /** Only a restart loses a jar. One that goes while its JobManager stays was deleted by a person. */
    static UploadedJars after(@Nullable UploadedJars before, Uploads next, Instant now) {
        return before == null ? new UploadedJars(next, List.of(), null) : before.after(next, now);
    }

    private UploadedJars after(Uploads next, Instant now) {
        boolean other = !next.boot().equals(uploads.boot());
        if (other && next.standbys() && next.jars().isEmpty()) {
            // The JobManager that has the jars may still be there.
            return this;
        }
        Set<String> present = next.jars().stream().map(Uploads.Jar::name).collect(toSet());
        List<String> gone = uploads.jars().stream()
                .map(Uploads.Jar::name)
                .filter(name -> other && !next.standbys() && !present.contains(name))
                .toList();
        List<String> missing = (gone.isEmpty() ? lost : gone)
                .stream()
                        .filter(name -> !present.contains(name))
                        .distinct()
                        .sorted()
                        .toList();
        return new UploadedJars(next, missing, missing.isEmpty() ? null : gone.isEmpty() ? lostAt : now);
    }
}
