package io.tidewatch.notification.delivery.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.events.Alert;
import io.tidewatch.settings.HttpUrl;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Posts what a {@link Vendor} asks for. */
final class HttpReceiver implements Receiver {
    private static final int MAX_BODY = 8 << 10;

    private record Answer(HttpResponse.ResponseInfo head, String body) {}

    private final Vendor vendor;
    private final HttpUrl url;
    private final Duration timeout;
    private final Clock clock;
    private final HttpClient client;

    HttpReceiver(Vendor vendor, HttpUrl url, Duration timeout, Optional<HttpUrl> proxy, Clock clock) {
        this.vendor = vendor;
        this.url = url;
        this.timeout = timeout;
        this.clock = clock;
        this.client = client(proxy);
    }

    static HttpClient client(Optional<HttpUrl> proxy) {
        // HTTP/2 would start with an upgrade that many small receivers get wrong.
        // Each receiver has threads of its own, and a pool of the client's would double the work.
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run);
        proxy.ifPresent(
                via -> builder.proxy(ProxySelector.of(InetSocketAddress.createUnresolved(via.host(), via.port()))));
        return builder.build();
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
    public Outcome send(UUID id, Alert alert) throws InterruptedException {
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        CompletableFuture<?> exchange = client.sendAsync(request(id, alert), head -> read(head, answer));
        try {
            CompletableFuture.anyOf(answer, exchange).get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return outcome(answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
            return new Outcome.Failed("no answer within " + timeout.toMillis() + " ms", Duration.ZERO);
        } catch (ExecutionException e) {
            return new Outcome.Failed(describe(e.getCause()), Duration.ZERO);
        } finally {
            // A body could be endless. One that ends in time leaves its connection for the next.
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
                    .execute(() -> exchange.cancel(true));
        }
    }

    private HttpRequest request(UUID id, Alert alert) {
        Vendor.Post post = vendor.post(url.uri(), id, alert, clock.instant());
        HttpRequest.Builder request = HttpRequest.newBuilder(post.uri())
                .header("Content-Type", "application/json")
                .header("User-Agent", "Tidewatch")
                .POST(HttpRequest.BodyPublishers.ofString(post.body()));
        post.headers().forEach(request::header);
        url.basicAuthorization().ifPresent(value -> request.header("Authorization", value));
        return request.build();
    }

    private HttpResponse.BodySubscriber<Void> read(HttpResponse.ResponseInfo head, CompletableFuture<Answer> answer) {
        if (!vendor.answersInTheBody()) {
            answer.complete(new Answer(head, ""));
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        return HttpResponse.BodySubscribers.ofByteArrayConsumer(part -> {
            if (!answer.isDone()) {
                part.ifPresent(body::writeBytes);
                if (part.isEmpty() || body.size() >= MAX_BODY) {
                    answer.complete(new Answer(head, body.toString(UTF_8)));
                }
            }
        });
    }

    private Outcome outcome(Answer answer) {
        int status = answer.head().statusCode();
        if (status / 100 == 2) {
            return vendor.outcome("HTTP " + status, answer.body());
        }
        // A code such as Slack's channel_not_found. Free text could quote the URL.
        String said =
                "HTTP " + status + (answer.body().matches("[a-z]{1,12}(_[a-z]{1,12}){1,4}") ? " " + answer.body() : "");
        Duration asked =
                retryAfter(answer.head().headers().firstValue("Retry-After").orElse(""), clock.instant());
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

    /** By kind alone: an exception's message may hold the address. */
    static String describe(@Nullable Throwable failure) {
        if (failure instanceof ConnectException) {
            return "cannot connect";
        }
        return failure instanceof SSLException ? "TLS failed: is its certificate trusted?" : "the connection broke";
    }
}
