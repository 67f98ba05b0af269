package io.tidewatch.archive.storage;

import io.tidewatch.events.SymbolicLink;
import io.tidewatch.settings.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Opens only what the settings allow. A job chooses its own paths, and could lead our login to any server. */
public record AllowListStorage(List<Root> roots) implements Storage {
    /** An allowed location, and the storage that reads it. */
    public record Root(Location location, Storage storage) {}

    @Override
    public Entry stat(Location location) throws IOException {
        return storageOf(location).stat(location);
    }

    @Override
    public List<Entry> list(Location directory) throws IOException {
        return storageOf(directory).list(directory);
    }

    @Override
    public InputStream open(Location file) throws IOException {
        return storageOf(file).open(file);
    }

    @Override
    public Optional<SymbolicLink> lastLinkIn(Location location) throws IOException {
        return storageOf(location).lastLinkIn(location);
    }

    private Storage storageOf(Location location) throws IOException {
        return roots.stream()
                .filter(root -> withoutDefaultPort(root.location()).contains(withoutDefaultPort(location)))
                .map(Root::storage)
                .findFirst()
                .orElseThrow(() ->
                        new IOException(location + " is not on a configured file system" + howToConfigure(location)));
    }

    private static String howToConfigure(Location location) {
        if (location.isOnS3()) {
            return " (tidewatch.s3)";
        }
        return switch (location.scheme()) {
            case "file" -> " (tidewatch.restore-points.filesystems)";
            case "hdfs", "viewfs" -> " (tidewatch.hadoop, tidewatch.restore-points.filesystems)";
            default ->
                " (tidewatch.restore-points.filesystems, and the jar for " + location.scheme()
                        + ": in the folder filesystems)";
        };
    }

    private static Location withoutDefaultPort(Location location) {
        return location.authority().endsWith(":8020")
                ? new Location(location.scheme(), location.authority().replaceFirst(":8020$", ""), location.path())
                : location;
    }
}
