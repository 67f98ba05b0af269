package io.tidewatch.settings;

import io.smallrye.config.WithDefault;
import io.tidewatch.messages.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Somewhere that alerts are sent. */
public interface ReceiverSettings {
    enum Type {
        WEBHOOK,
        SLACK,
        TEAMS,
        PAGERDUTY,
        ALERTMANAGER,
        DINGTALK,
        FEISHU,
        WECOM,
        MAIL
    }

    HttpUrl PAGERDUTY_EVENTS = HttpUrl.parse("https://events.pagerduty.com/v2/enqueue");

    Type type();

    Optional<HttpUrl> url();

    /** What its vendor signs with. Without one, requests are not signed. */
    Optional<String> secret();

    /** PagerDuty's. */
    Optional<String> routingKey();

    /** Mail addresses. */
    Optional<List<String>> to();

    @WithDefault("15s")
    Duration timeout();

    @WithDefault("true")
    boolean sendResolved();

    Optional<Duration> repeatInterval();

    /** How often Alertmanager is told that an alert still fires. */
    @WithDefault("1m")
    Duration refreshInterval();

    @WithDefault("true")
    boolean useProxy();

    Message.Template template();

    /** Empty for mail. */
    static Optional<HttpUrl> address(ReceiverSettings receiver) {
        return receiver.url()
                .or(() -> Optional.of(PAGERDUTY_EVENTS).filter(unused -> receiver.type() == Type.PAGERDUTY));
    }
}
