package io.tidewatch.archive;

import io.quarkus.runtime.annotations.QuarkusMain;
import io.tidewatch.access.Logins;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.hadoop.HadoopProfiles;
import io.tidewatch.service.Launch;
import io.tidewatch.settings.FlinkConfigFile;
import io.tidewatch.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

@QuarkusMain
public final class Main implements Launch.Plan {
    public static void main(String[] arguments) {
        Launch.service(Heartbeat.ARCHIVE, 8083, new Main());
    }

    @Override
    public Map<String, String> prepare(Map<String, String> keys) {
        // Logging is not set up yet.
        FlinkConfigFile.warnings(keys, System.getenv()).forEach(warning -> System.err.println("Warning: " + warning));
        return FlinkConfigFile.merge(keys, System.getenv());
    }

    @Override
    public void check(Settings settings) {
        HadoopProfiles.check(settings.hadoop());
        HadoopProfiles.checkFileSystems(settings);
    }

    @Override
    public void checkAtStart(Settings settings) {
        Launch.requireFree(
                settings.history().address(), "" + settings.history().port(), "tidewatch.history.address and .port");
    }

    /** The History Server takes Quarkus's main port, and health and metrics stay where they are expected. */
    @Override
    public Map<String, String> platform(Settings settings, String host, String port) {
        Settings.History history = settings.history();
        String historyPort = Integer.toString(history.port());
        Map<String, String> keys =
                new HashMap<>(Logins.platform(settings.access(), history.address(), history.publicUrl()));

        keys.putAll(Map.of(
                "quarkus.http.host",
                history.address(),
                "quarkus.http.port",
                historyPort,
                "quarkus.management.host",
                host,
                "quarkus.management.port",
                port));
        return keys;
    }

    @Override
    public Set<String> extensions() {
        return Set.of("datasource", "flyway", "oidc");
    }
}
