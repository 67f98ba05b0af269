package io.tidewatch.recovery;

import io.quarkus.runtime.annotations.QuarkusMain;
import io.tidewatch.service.Launch;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SettingsException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

@QuarkusMain
public final class Main implements Launch.Plan {
    /** It is not given the secrets of the other sections. Digests and jobs name entries of those, so they go too. */
    private static final Pattern UNUSED = Pattern.compile(
            "tidewatch\\.(alerts|access|s3|archives|grants|digests|jobs)\\..*|quarkus\\.(mailer|oidc)\\..*");

    public static void main(String[] arguments) {
        Launch.service("recovery-service", 8085, new Main());
    }

    @Override
    public boolean runsRecoveries() {
        return true;
    }

    @Override
    public Map<String, String> prepare(Map<String, String> keys) {
        Map<String, String> used = new TreeMap<>(keys);
        used.keySet().removeIf(UNUSED.asMatchPredicate());

        return used;
    }

    @Override
    public void checkAtStart(Settings settings) {
        if (settings.recovery().isEmpty()) {
            throw new SettingsException("there is no policy under tidewatch.recovery, so this service is not needed");
        }
    }

    @Override
    public Set<String> extensions() {
        return Set.of("datasource", "flyway");
    }
}
