package io.tidewatch.notification;

import io.quarkus.runtime.annotations.QuarkusMain;
import io.tidewatch.access.Logins;
import io.tidewatch.service.Launch;
import io.tidewatch.settings.Settings;
import java.util.Map;
import java.util.Set;

@QuarkusMain
public final class Main implements Launch.Plan {
    public static void main(String[] arguments) {
        Launch.service("notification-service", 8080, new Main());
    }

    @Override
    public Set<String> extensions() {
        return Set.of("datasource", "flyway", "mailer", "oidc");
    }

    @Override
    public Map<String, String> platform(Settings settings, String host, String port) {
        return Logins.platform(settings.access(), host, settings.publicUrl());
    }
}
