package io.tidewatch.poller.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.PluginSignalled;
import io.tidewatch.flink.PluginSignals;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.shards.ShardManager;
import io.tidewatch.replies.BadReplyException;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SourceSettings;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** {@code POST /plugin/SOURCE?cluster=NAME}. It answers with a status and no body. */
@Singleton
final class SignalRoute {
    private static final String PATH = "/plugin/:source";
    private static final int MAX_BYTES = 128 << 10;

    private final Supplier<Map<String, SourceSettings>> sources;
    private final ShardManager shards;
    private final SignalForwarder forwarder;
    private final EventLoop loop;

    private final SignalLimit limit = new SignalLimit();

    SignalRoute(CurrentSettings settings, ShardManager shards, SignalForwarder forwarder, EventLoop loop) {
        this.sources = settings.part(Settings::sources);
        this.shards = shards;
        this.forwarder = forwarder;
        this.loop = loop;
    }

    void register(@Observes Router router) {
        // Its own route, since Vert.x would put a body handler first, and a stranger's body is not to be read.
        router.post(PATH).handler(this::authenticate);
        router.post(PATH)
                .handler(BodyHandler.create(false).setBodyLimit(MAX_BYTES))
                .handler(request ->
                        loop.execute(() -> accept(request).otherwise(503).onSuccess(status -> answer(request, status))))
                .failureHandler(request -> answer(request, request.statusCode() == 413 ? 413 : 400));
    }

    private void authenticate(RoutingContext request) {
        Optional<String> token = Optional.ofNullable(sources.get().get(request.pathParam("source")))
                .flatMap(source -> source.plugin().token());
        String given = requireNonNullElse(request.request().getHeader("Authorization"), "");
        if (token.isEmpty()) {
            answer(request, 404);
        } else if (MessageDigest.isEqual(given.getBytes(UTF_8), ("Bearer " + token.get()).getBytes(UTF_8))) {
            request.next();
        } else {
            answer(request, 401);
        }
    }

    /** Runs on the loop. The result is the status. */
    private Future<Integer> accept(RoutingContext request) {
        Instant now = loop.now();
        Optional<String> cluster = shards.clusterId(
                request.pathParam("source"),
                requireNonNullElse(request.queryParams().get("cluster"), ""));
        if (cluster.isEmpty()) {
            return Future.succeededFuture(409);
        }
        if (!limit.admits(cluster.get(), now)) {
            return Future.succeededFuture(429);
        }
        try {
            Buffer body = requireNonNullElse(request.body().buffer(), Buffer.buffer());
            PluginSignalled signal = PluginSignals.read(cluster.get(), body.getBytes(), now);
            return shards.offer(signal)
                    ? Future.succeededFuture(204)
                    : forwarder.forward(signal).map(204);
        } catch (BadReplyException e) {
            return Future.succeededFuture(400);
        }
    }

    private void answer(RoutingContext request, int status) {
        loop.metrics()
                .counter("tidewatch.poller.plugin.signals", "status", Integer.toString(status))
                .increment();
        if (!request.response().ended()) {
            request.response().setStatusCode(status).end();
        }
    }
}
