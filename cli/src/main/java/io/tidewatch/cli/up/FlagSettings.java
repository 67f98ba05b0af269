package io.tidewatch.cli.up;

import static java.util.stream.Collectors.toMap;

import io.tidewatch.settings.HttpUrl;
import io.tidewatch.settings.Names;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns the flags of {@code up} into settings. */
final class FlagSettings {
    private FlagSettings() {}

    static Map<String, String> add(Map<String, String> file, List<HttpUrl> clusters, List<HttpUrl> webhooks) {
        Map<String, String> keys = new TreeMap<>(file);
        clusters.stream()
                .collect(toMap(HttpUrl::base, url -> url, (first, same) -> first, LinkedHashMap::new))
                .values()
                .forEach(url -> put(keys, "tidewatch.sources." + sourceName(url), "flink", url));
        webhooks.stream().distinct().forEach(url -> put(keys, "tidewatch.alerts.receivers.webhook", "webhook", url));
        return keys;
    }

    /** A directory may be given as a relative path. */
    static void addArchiveDirectories(Map<String, String> keys, List<String> directories) {
        for (String directory : directories) {
            boolean uri = directory.matches("[A-Za-z][A-Za-z0-9+.-]*:.*");
            Names.addArchiveDirectory(
                    keys,
                    uri
                            ? directory
                            : "file:" + Path.of(directory).toAbsolutePath().normalize());
        }
    }

    private static String sourceName(HttpUrl url) {
        return Names.of(url.base().replaceFirst("^https?://", ""));
    }

    private static void put(Map<String, String> keys, String wanted, String type, HttpUrl url) {
        String key = Names.unused(keys, wanted, ".url");
        keys.put(key + ".type", type);
        keys.put(key + ".url", url.uri().toString().replace("$", "\\$"));
    }
}
