package io.tidewatch.notification.dispatch;

import io.tidewatch.notification.routing.Policy;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;

@Singleton
final class DispatcherProducer {
    @jakarta.enterprise.inject.Produces
    @Singleton
    Dispatcher dispatcher(Settings settings) {
        return new Dispatcher(new Policy(settings.alerts()));
    }
}
