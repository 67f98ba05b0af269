package io.tidewatch.hadoop;

import io.tidewatch.settings.HadoopSettings;
import io.tidewatch.settings.Location;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The profiles in the settings. With none, HADOOP_CONF_DIR serves as one. */
public final class HadoopProfiles {
    private final Map<String, HadoopSettings> settings;
    private final Map<String, String> environment;
    private List<HadoopProfile> profiles = List.of();

    public HadoopProfiles(Map<String, HadoopSettings> settings, Map<String, String> environment) {
        this.settings = new TreeMap<>(settings);
        this.environment = environment;
    }

    /** Created on first use, because Hadoop's classes take a second to load. */
    private synchronized List<HadoopProfile> all() {
        if (profiles.isEmpty()) {
            profiles = settings.isEmpty()
                    ? List.of(fromEnvironment())
                    : settings.entrySet().stream()
                            .map(named -> create(named.getKey(), named.getValue()))
                            .toList();
        }
        return profiles;
    }

    private static HadoopProfile create(String name, HadoopSettings profile) {
        return new HadoopProfile(name, Optional.of(profile.confDir()), profile.principal(), profile.keytab());
    }

    private HadoopProfile fromEnvironment() {
        Optional<Path> confDir =
                Optional.ofNullable(environment.get("HADOOP_CONF_DIR")).map(Path::of);
        return new HadoopProfile("default", confDir, Optional.empty(), Optional.empty());
    }

    /** Throws {@link SettingsException} for a wrong directory. A wrong keytab costs only the work of its own profile. */
    public static void check(Map<String, HadoopSettings> settings) {
        settings.forEach((name, profile) -> {
            String key = "tidewatch.hadoop." + name;
            if (!Files.isReadable(profile.confDir().resolve("core-site.xml"))) {
                throw new SettingsException(key + ".conf-dir has no readable core-site.xml: " + profile.confDir());
            }
        });
    }

    /** Throws {@link SettingsException} for an archive directory or a place for checkpoints whose scheme nothing reads. */
    public static void checkFileSystems(Settings settings) {
        settings.archives()
                .dirs()
                .forEach((name, directory) -> checkFileSystem(
                        "archives.dirs." + name + ".uri", directory.uri(), directory.hadoop(), settings));
        settings.restorePoints()
                .filesystems()
                .orElse(List.of())
                .forEach(root -> checkFileSystem("restore-points.filesystems", root, Optional.empty(), settings));
    }

    private static void checkFileSystem(String key, Location location, Optional<String> profile, Settings settings) {
        // These need no jar, and Hadoop's classes take a second to load.
        if (location.isLocal() || location.isOnS3() || location.scheme().equals("hdfs")) {
            return;
        }
        String problem = "";
        for (HadoopProfile candidate : new HadoopProfiles(settings.hadoop(), System.getenv()).matching(profile)) {
            try {
                candidate.requireFileSystem(location.scheme());
                return;
            } catch (IOException e) {
                problem = String.valueOf(e.getMessage());
            }
        }
        throw new SettingsException("tidewatch." + key + ": " + problem);
    }

    /** The one with this name; without a name, all. */
    public List<HadoopProfile> matching(Optional<String> name) {
        return all().stream()
                .filter(profile -> name.map(profile.name()::equals).orElse(true))
                .toList();
    }

    /** The one matching profile. The settings check has made sure that there is exactly one. */
    public HadoopProfile theOne(Optional<String> name) {
        return matching(name).get(0);
    }
}
