package io.tidewatch.notification.alerting.messages;

import io.tidewatch.settings.HttpUrl;
import io.tidewatch.settings.Settings;
import java.util.Optional;

/** Where people reach the dashboard and the History Server. Neither ends in a slash. */
public record PublicUrls(String dashboard, String historyServer) {
    public static PublicUrls of(Optional<HttpUrl> publicUrl, Settings.History history, int port) {
        String host = publicUrl.map(HttpUrl::host).orElse("127.0.0.1");
        return new PublicUrls(
                publicUrl.map(HttpUrl::base).orElse("http://" + host + ":" + port),
                history.publicUrl().map(HttpUrl::base).orElse("http://" + host + ":" + history.port()));
    }
}
