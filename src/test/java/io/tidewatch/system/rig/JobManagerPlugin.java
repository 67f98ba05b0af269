package io.tidewatch.system.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Installs the JobManager plugin in a sandbox's Flink, as docs/plugin.md says. */
public final class JobManagerPlugin {
    public static final String TOKEN = "a-token-for-the-plugin";

    private static final String JAR = "tidewatch-jobmanager-plugin.jar";

    private JobManagerPlugin() {}

    /** Returns Flink's settings for it, with {@code more}. */
    public static Map<String, String> install(Path flink, String pollerUrl, String source, Map<String, String> more)
            throws IOException {
        Files.copy(
                Stores.HOME.resolve("plugins/jobmanager/target").resolve(JAR),
                Files.createDirectories(flink.resolve("plugins/tidewatch")).resolve(JAR));
        Map<String, String> settings = new HashMap<>(more);
        Files.readString(Stores.HOME.resolve("docs/plugin.md"))
                .lines()
                .map(String::strip)
                .filter(line -> line.matches("(jobmanager|metrics)\\.\\S+: io\\.tidewatch\\.\\S+"))
                .map(line -> line.split(": "))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        settings.put("metrics.reporter.tidewatch.url", pollerUrl + "/plugin/" + source);
        settings.put("metrics.reporter.tidewatch.token", TOKEN);
        return settings;
    }
}
