package io.tidewatch.notification.delivery.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.settings.HttpUrl;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.util.TimeValue;

/** Sends a request once, on the caller's thread. The JDK's client would hand each to a thread of its own, at three times the CPU. */
final class HttpCaller {
    private static final int MAX_BODY = 8 << 10;
    /** More than a receiver has senders, so that none waits for a connection. */
    private static final int CONNECTIONS = 16;
    /** A body that nobody needs is read only so that its connection can serve the next request. */
    private static final Duration WAIT_FOR_AN_UNUSED_BODY = Duration.ofSeconds(1);

    /** {@code retryAfter} is that header, or empty. */
    record Answer(int status, String retryAfter, String body) {}

    private final HttpClient client;

    HttpCaller(Optional<HttpUrl> proxy) {
        this.client = HttpClients.custom()
                .useSystemProperties()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .useSystemProperties()
                        .setMaxConnPerRoute(CONNECTIONS)
                        // Each connection is tested before it is used again. If the server has closed it, the request
                        // would then wait for its next attempt.
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setValidateAfterInactivity(TimeValue.ZERO_MILLISECONDS)
                                .build())
                        .build())
                .setProxy(proxy.map(via -> new HttpHost(via.host(), via.port())).orElse(null))
                .setUserAgent("Tidewatch")
                // Many small receivers get an offer to upgrade the protocol wrong.
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setProtocolUpgradeEnabled(false)
                        .setAuthenticationEnabled(false)
                        .build())
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    /** The time-out covers the whole exchange. An exception's message never has the address, which is a secret. */
    Answer call(HttpUriRequestBase request, Duration timeout, boolean needsTheBody) throws IOException {
        // The library refuses a login in the address. The caller has put it in a header.
        request.setAuthority(new URIAuthority(
                request.getAuthority().getHostName(), request.getAuthority().getPort()));
        CompletableFuture<Void> deadline = cancelAfter(timeout, request);
        try {
            ClassicHttpResponse response = client.executeOpen(null, request, null);
            return new Answer(
                    response.getCode(),
                    Optional.ofNullable(response.getFirstHeader("Retry-After"))
                            .map(Header::getValue)
                            .orElse(""),
                    response.getEntity() == null ? "" : needsTheBody ? bodyOf(response) : skipBody(request, response));
        } catch (IOException | IllegalStateException e) {
            throw new IOException(
                    request.isCancelled() ? "no answer within " + timeout.toMillis() + " ms" : describe(e));
        } finally {
            deadline.complete(null);
            // This hangs up unless the body was read to its end. To close the response would read on, perhaps for ever.
            request.cancel();
        }
    }

    private static String bodyOf(ClassicHttpResponse response) throws IOException {
        return new String(response.getEntity().getContent().readNBytes(MAX_BODY), UTF_8);
    }

    private static String skipBody(HttpUriRequestBase request, ClassicHttpResponse response) {
        CompletableFuture<Void> deadline = cancelAfter(WAIT_FOR_AN_UNUSED_BODY, request);
        try {
            bodyOf(response);
        } catch (IOException e) { // The status has come, and it alone counts.
        } finally {
            deadline.complete(null);
        }
        return "";
    }

    /** Complete the result to stop the timer. */
    private static CompletableFuture<Void> cancelAfter(Duration timeout, HttpUriRequestBase request) {
        CompletableFuture<Void> deadline = new CompletableFuture<>();
        deadline.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).exceptionally(late -> {
            request.cancel();
            return null;
        });
        return deadline;
    }

    private static String describe(Exception failure) {
        if (failure instanceof ConnectException
                || failure instanceof UnknownHostException
                || failure instanceof NoRouteToHostException) {
            return "cannot connect";
        }
        return failure instanceof SSLException ? "TLS failed: is its certificate trusted?" : "the connection broke";
    }
}
