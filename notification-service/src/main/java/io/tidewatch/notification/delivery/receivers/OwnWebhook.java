package io.tidewatch.notification.delivery.receivers;

import io.tidewatch.settings.HttpUrl;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.core.http.HttpServer;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** A webhook on this process's loopback that drops what it gets. With it the warm-up sends messages that reach nobody. */
public record OwnWebhook(HttpServer server, Receiver receiver) implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    public static OwnWebhook open(Vertx vertx, Clock clock) {
        HttpServer server = vertx.createHttpServer()
                .requestHandler(request -> request.endHandler(
                        () -> request.response().setStatusCode(204).endAndForget()))
                .listenAndAwait(0, "127.0.0.1");
        Vendor signing =
                new StandardWebhook(Optional.of(UUID.randomUUID().toString().replace("-", "")));
        return new OwnWebhook(
                server,
                new HttpReceiver(
                        signing,
                        HttpUrl.parse("http://127.0.0.1:" + server.actualPort()),
                        TIMEOUT,
                        Optional.empty(),
                        clock));
    }

    @Override
    public void close() {
        server.closeAndAwait();
    }
}
