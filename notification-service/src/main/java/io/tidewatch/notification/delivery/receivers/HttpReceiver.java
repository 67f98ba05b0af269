package io.tidewatch.notification.delivery.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Alert;
import io.tidewatch.settings.HttpUrl;
import java.io.IOException;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/** Posts what a {@link Vendor} asks for. */
final class HttpReceiver implements Receiver {

    private static final ContentType JSON = ContentType.create("application/json");

    private final Vendor vendor;
    private final HttpUrl url;
    private final Duration timeout;
    private final Clock clock;
    private final HttpCaller caller;

    HttpReceiver(Vendor vendor, HttpUrl url, Duration timeout, Optional<HttpUrl> proxy, Clock clock) {
        this.vendor = vendor;
        this.url = url;
        this.timeout = timeout;
        this.clock = clock;
        this.caller = new HttpCaller(proxy);
    }

    @Override
    public Duration lease() {
        return timeout.plusSeconds(3);
    }

    @Override
    public SendingRules rules() {
        return vendor;
    }

    @Override
    public Outcome send(UUID id, Alert alert) {
        try {
            return outcome(caller.call(request(id, alert), timeout, vendor.answersInTheBody()));
        } catch (IOException e) {
            return new Outcome.Failed(requireNonNull(e.getMessage()), Duration.ZERO);
        }
    }

    private HttpPost request(UUID id, Alert alert) {
        Vendor.Post post = vendor.post(url.uri(), id, alert, clock.instant());
        HttpPost request = new HttpPost(post.uri());
        request.setEntity(new ByteArrayEntity(post.body().getBytes(UTF_8), JSON));
        post.headers().forEach(request::setHeader);
        url.basicAuthorization().ifPresent(value -> request.setHeader("Authorization", value));
        return request;
    }

    private Outcome outcome(HttpCaller.Answer answer) {
        int status = answer.status();
        if (status / 100 == 2) {
            return vendor.outcome("HTTP " + status, answer.body());
        }
        // A code such as Slack's channel_not_found. Free text could quote the URL.
        String said =
                "HTTP " + status + (answer.body().matches("[a-z]{1,12}(_[a-z]{1,12}){1,4}") ? " " + answer.body() : "");
        Duration asked = retryAfter(answer.retryAfter(), clock.instant());
        Outcome.Failed throttled = vendor.throttling(said, answer.body()).orElse(null);
        if (throttled != null) {
            return new Outcome.Failed(throttled.answer(), Collections.max(List.of(throttled.retryAfter(), asked)));
        }
        return vendor.isFinal(status) ? new Outcome.Refused(said) : new Outcome.Failed(said, asked);
    }

    /** The header holds seconds or a date. Anything else asks for nothing. */
    static Duration retryAfter(String header, Instant now) {
        String value = header.strip();
        if (value.matches("\\d{1,15}")) {
            return Duration.ofSeconds(Long.parseLong(value));
        }
        try {
            Instant until = DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from);
            return until.isAfter(now) ? Duration.between(now, until) : Duration.ZERO;
        } catch (DateTimeException e) {
            return Duration.ZERO;
        }
    }
}
