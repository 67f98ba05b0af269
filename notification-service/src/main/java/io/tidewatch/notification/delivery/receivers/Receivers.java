package io.tidewatch.notification.delivery.receivers;

import io.quarkus.mailer.reactive.ReactiveMailer;
import io.tidewatch.service.Publisher;
import io.tidewatch.settings.AlertSettings;
import io.tidewatch.settings.ReceiverSettings;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The receivers in the settings, and the alerts topic. */
public record Receivers(Map<String, ReceiverSettings> settings, Map<String, Receiver> byName) {
    /** The mailer is made only if a receiver needs it. */
    public static Receivers of(
            AlertSettings alerts, Publisher publisher, Supplier<ReactiveMailer> mailer, Vertx vertx, Clock clock) {
        Function<ReceiverSettings, Receiver> mail = receiver -> new MailReceiver(mailer.get(), vertx, receiver);
        Map<String, Receiver> byName = new HashMap<>(Map.of(TopicReceiver.NAME, new TopicReceiver(publisher)));
        alerts.receivers().forEach((name, receiver) -> byName.put(name, of(receiver, alerts, mail, clock)));
        return new Receivers(new TreeMap<>(alerts.receivers()), Map.copyOf(byName));
    }

    static Receiver of(
            ReceiverSettings receiver, AlertSettings alerts, Function<ReceiverSettings, Receiver> mail, Clock clock) {
        Function<Vendor, Receiver> http = vendor -> new HttpReceiver(
                vendor,
                ReceiverSettings.address(receiver).orElseThrow(),
                receiver.timeout(),
                alerts.proxy().filter(unused -> receiver.useProxy()),
                clock);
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
}
