package io.tidewatch.archive.storage;

import static java.util.Objects.requireNonNull;

import io.tidewatch.hadoop.HadoopProfile;
import io.tidewatch.hadoop.HadoopProfiles;
import io.tidewatch.s3.Buckets;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.settings.ArchiveSettings;
import io.tidewatch.settings.HadoopSettings;
import io.tidewatch.settings.Location;
import io.tidewatch.settings.S3Settings;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SourceSettings;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Chooses the storage and the Hadoop profile for an archive directory or a source. */
@Singleton
public final class StorageResolver {
    private final Map<String, HadoopSettings> hadoop;
    private final Supplier<Map<String, SourceSettings>> sources;
    private final Supplier<ArchiveSettings> archives;
    private final Supplier<Settings.RestorePoints> restorePoints;
    private final Storage local = new LocalStorage();
    private final Map<String, Storage> buckets = new TreeMap<>();
    private final HadoopProfiles profiles;

    StorageResolver(CurrentSettings settings) {
        this.sources = settings.part(Settings::sources);
        this.archives = settings.part(Settings::archives);
        this.restorePoints = settings.part(Settings::restorePoints);
        // Logins and S3 clients are set up once.
        this.hadoop = settings.part(Settings::hadoop).get();
        this.profiles = new HadoopProfiles(hadoop, System.getenv());
        new Buckets(settings.part(Settings::s3).get().values())
                .byName()
                .forEach((name, client) -> buckets.put(name, new S3Storage(client)));
    }

    public Storage of(ArchiveSettings.Directory directory) {
        if (directory.uri().isOnS3()) {
            return requireNonNull(buckets.get(directory.uri().authority()));
        }
        return directory.uri().isLocal() ? local : new HadoopStorage(profiles.theOne(directory.hadoop()));
    }

    /** For the checkpoints of a source's jobs. The source may also be an archive directory. */
    public AllowListStorage ofSource(String source) {
        Optional<String> named = Optional.ofNullable(sources.get().get(source))
                .flatMap(SourceSettings::hadoop)
                .or(() -> Optional.ofNullable(archives.get().dirs().get(source))
                        .flatMap(ArchiveSettings.Directory::hadoop));
        List<Location> extra = restorePoints.get().filesystems().orElse(List.of());
        List<AllowListStorage.Root> roots = new ArrayList<>();
        extra.stream().filter(Location::isLocal).forEach(root -> roots.add(new AllowListStorage.Root(root, local)));

        buckets.forEach((name, bucket) -> S3Settings.SCHEMES.forEach(
                scheme -> roots.add(new AllowListStorage.Root(new Location(scheme, name, "/"), bucket))));
        List<HadoopProfile> candidates = usesHadoop(extra) ? profiles.matching(named) : List.of();
        for (HadoopProfile profile : candidates) {
            List<Location> served = new ArrayList<>(profile.roots());
            if (candidates.size() == 1) {
                // With several profiles, it is unknown which of them these locations belong to.
                profile.defaultRoot().ifPresent(served::add);
                extra.stream().filter(root -> !root.isLocal()).forEach(served::add);
            }
            served.forEach(root -> roots.add(new AllowListStorage.Root(root, new HadoopStorage(profile))));
        }
        return new AllowListStorage(roots);
    }

    /** What hangs as one: a NameNode, a bucket, or a configured local directory, which may be a mount. */
    public Optional<Location> fileSystemOf(String path) {
        Location location;
        try {
            location = Location.parse(path);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        return location.isLocal()
                ? restorePoints.get().filesystems().orElse(List.of()).stream()
                        .filter(root -> root.contains(location))
                        .max(Comparator.comparing(root -> root.path().length()))
                : Optional.of(new Location(location.scheme(), location.authority(), "/"));
    }

    private boolean usesHadoop(List<Location> extra) {
        return !hadoop.isEmpty()
                || System.getenv("HADOOP_CONF_DIR") != null
                || !extra.stream().allMatch(Location::isLocal);
    }
}
