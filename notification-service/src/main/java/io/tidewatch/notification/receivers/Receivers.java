package io.tidewatch.notification.receivers;

import io.quarkus.mailer.reactive.ReactiveMailer;
import io.tidewatch.service.Publisher;
import io.tidewatch.settings.AlertSettings;
import io.tidewatch.settings.ReceiverSettings;
import io.tidewatch.settings.Settings;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The receivers in the settings, and the alerts topic. */
@Singleton
public final class Receivers {
    private final Map<String, Receiver> byName = new TreeMap<>();

    Receivers(Settings settings, Publisher publisher, Instance<ReactiveMailer> mailer, Vertx vertx, Clock clock) {
        Function<ReceiverSettings, Receiver> mail = receiver -> new MailReceiver(mailer.get(), vertx, receiver);
        byName.put(TopicReceiver.NAME, new TopicReceiver(publisher));
        settings.alerts()
                .receivers()
                .forEach((name, receiver) -> byName.put(name, of(receiver, settings.alerts(), mail, clock)));
    }

    static Receiver of(
            ReceiverSettings receiver, AlertSettings alerts, Function<ReceiverSettings, Receiver> mail, Clock clock) {
        Function<Vendor, Receiver> http = vendor -> new HttpReceiver(vendor, receiver, alerts.proxy(), clock);
        Optional<String> secret = receiver.secret();
        return switch (receiver.type()) {
            case WEBHOOK -> http.apply(new StandardWebhook(secret));
            case SLACK -> http.apply(new Slack());
            case TEAMS -> http.apply(new Teams());
            case PAGERDUTY -> http.apply(new PagerDuty(receiver.routingKey().orElseThrow()));
            case ALERTMANAGER -> http.apply(new Alertmanager(receiver.refreshInterval()));
            case DINGTALK -> http.apply(new DingTalk(secret));
            case FEISHU -> http.apply(new Feishu(secret));
            case WECOM -> http.apply(new WeCom());
            case MAIL -> mail.apply(receiver);
        };
    }

    public Map<String, Receiver> byName() {
        return Collections.unmodifiableMap(byName);
    }
}
