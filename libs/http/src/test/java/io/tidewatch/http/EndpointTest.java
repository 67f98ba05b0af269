package io.tidewatch.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.events.Text;
import io.tidewatch.settings.Configuration;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EndpointTest {
    private final Vertx vertx = Vertx.vertx();
    private final CompletableFuture<Boolean> hungUp = new CompletableFuture<>();

    @AfterEach
    void stop() {
        vertx.close();
    }

    @Test
    void hangsUpOnAReplyThatIsTooLargeWithoutWaitingForTheDeadline() throws Exception {
        Endpoint endpoint = serve("1h", response -> response.setChunked(true).write("x".repeat(2 << 20)));
        assertFailsAndHangsUp(endpoint.get("/", 1 << 20), "the reply is larger than 1 MB");
    }

    @Test
    void hangsUpOnAReplyThatTrickles() throws Exception {
        assertFailsAndHangsUp(serve("1s", this::trickle).get("/", 1 << 20), "no whole reply within 1000 ms");
    }

    @Test
    void hangsUpOnAServerThatNeverAnswers() throws Exception {
        assertFailsAndHangsUp(serve("1s", response -> {}).get("/", 1 << 20), "no whole reply within 1000 ms");
    }

    @Test
    void theDeadlineAlsoAppliesToTheWebClientAlone() throws Exception {
        Endpoint endpoint = serve("1s", this::trickle);
        assertFailsAndHangsUp(endpoint.client().getAbs(endpoint.base()).send(), "no whole reply within 1000 ms");
    }

    @Test
    void doesNotFollowARedirect() throws Exception {
        AtomicInteger requests = new AtomicInteger();
        Endpoint endpoint = serve(
                "1h",
                response -> response.setStatusCode(302)
                        .putHeader("Location", "/" + requests.incrementAndGet())
                        .end());
        assertThat(await(endpoint.get("/", 1 << 20)).status()).isEqualTo(302);
        assertThat(requests).hasValue(1);
    }

    private void trickle(HttpServerResponse response) {
        response.setChunked(true);
        vertx.setPeriodic(20, timer -> response.write("x"));
    }

    private Endpoint serve(String timeout, Handler<HttpServerResponse> reply) throws Exception {
        int port = await(vertx.createHttpServer()
                        .connectionHandler(connection -> connection.closeHandler(closed -> hungUp.complete(true)))
                        .requestHandler(request -> reply.handle(request.response()))
                        .listen(0, "127.0.0.1"))
                .actualPort();
        Map<String, String> keys = Map.of(
                "tidewatch.sources.a.type",
                "flink",
                "tidewatch.sources.a.url",
                "http://127.0.0.1:" + port,
                "tidewatch.sources.a.timeout",
                timeout);
        return Endpoint.of(
                Objects.requireNonNull(
                        Configuration.of(keys, Map.of()).settings().sources().get("a")),
                vertx);
    }

    private void assertFailsAndHangsUp(Future<?> reply, String reason) throws Exception {
        assertThatThrownBy(() -> await(reply))
                .satisfies(failure -> assertThat(Text.reason(failure)).isEqualTo(reason));
        assertThat(hungUp.get(60, SECONDS)).isTrue();
    }

    private static <T> T await(Future<T> future) throws Exception {
        return future.toCompletionStage().toCompletableFuture().get(60, SECONDS);
    }
}
