package io.tidewatch.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.tidewatch.events.Json;
import io.tidewatch.sandbox.SandboxPorts;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A webhook receiver that records every request, and checks it with the Standard Webhooks library. */
public final class Hook implements AutoCloseable {
    public static final String SECRET = "whsec_dGlkZXdhdGNoLXN5c3RlbS10ZXN0cy1zZWNyZXQ=";
    public static final String PATH = "/hook/T0PSECRET";

    private static final HttpHandler ACCEPT = exchange -> Http.reply(exchange, 204, "");

    public record Request(String id, Instant arrivedAt, boolean signed, boolean accepted, JsonNode body) {
        public JsonNode alert() {
            return body.path("data");
        }

        public boolean isUpdate() {
            return alert().path("update").asBoolean();
        }

        /** Such as "job-failed firing". */
        public String what() {
            return alert().path("rule").asText() + " "
                    + body.path("type").asText().replace("alert.", "");
        }
    }

    private final HttpServer server;

    /** They are read only when a test asks for them, so that a benchmark's receiver takes little time from the services. */
    private final Queue<Supplier<Request>> unread = new ConcurrentLinkedQueue<>();

    private final List<Request> read = new ArrayList<>();
    private final AtomicInteger calls = new AtomicInteger();
    private volatile HttpHandler answer = status(204);

    public Hook() {
        server = Http.serve(SandboxPorts.free(), null, this::receive);
    }

    public static HttpHandler status(int status) {
        return status == 204 ? ACCEPT : exchange -> Http.reply(exchange, status, "");
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + PATH;
    }

    public void answerWith(HttpHandler next) {
        answer = next;
    }

    /** Counts what is no webhook too. */
    public int calls() {
        return calls.get();
    }

    public synchronized List<Request> requests() {
        for (Supplier<Request> next = unread.poll(); next != null; next = unread.poll()) {
            Optional.ofNullable(next.get()).ifPresent(read::add);
        }
        return List.copyOf(read);
    }

    /** It depends on the machine's speed whether a cause or a path comes late, and so whether there is an update. */
    public List<Request> withoutUpdates() {
        return requests().stream().filter(request -> !request.isUpdate()).toList();
    }

    /** As {@link #withUpdatesAbout}, without the updates. */
    public List<Request> about(String subject) {
        return withUpdatesAbout(subject).stream()
                .filter(request -> !request.isUpdate())
                .toList();
    }

    /** Those about a job of this name or id, or about a cluster of this id. */
    public List<Request> withUpdatesAbout(String subject) {
        return requests().stream()
                .filter(request -> request.alert()
                        .path("job")
                        .valueStream()
                        .anyMatch(value -> value.asText().equals(subject)))
                .toList();
    }

    /** Retries aside, these must be one first message, and then at most two updates of the same alert. */
    public static void assertOneMessageAndItsUpdates(List<Request> requests) {
        Map<String, Request> messages = new LinkedHashMap<>();
        requests.forEach(request -> messages.putIfAbsent(request.id(), request));
        assertThat(requests)
                .as("the same at each attempt")
                .allMatch(request ->
                        request.body().equals(messages.get(request.id()).body()));
        assertThat(messages.values().stream().map(Request::isUpdate).toList())
                .isIn(List.of(false), List.of(false, true), List.of(false, true, true));
        assertThat(requests.stream()
                        .map(request -> request.what() + request.alert().path("id"))
                        .distinct())
                .hasSize(1);
    }

    public List<String> told(String subject) {
        return about(subject).stream().map(Request::what).toList();
    }

    public void await(String subject, String... told) {
        Wait.until(() -> assertThat(told(subject)).containsExactly(told));
    }

    private void receive(HttpExchange exchange) throws IOException {
        Instant now = Instant.now();
        calls.incrementAndGet();
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        Headers headers = exchange.getRequestHeaders();
        HttpHandler current = answer;
        unread.add(() -> {
            try {
                return new Request(
                        headers.getFirst("webhook-id"),
                        now,
                        isSigned(body, headers),
                        current.equals(ACCEPT),
                        Json.MAPPER.readTree(body));
            } catch (JsonProcessingException e) {
                return null;
            }
        });
        current.handle(exchange);
    }

    private static boolean isSigned(String body, Headers headers) {
        try {
            new Webhook(SECRET).verify(body, headers);
            return true;
        } catch (WebhookVerificationException | EmptyWebhookSecretException e) {
            return false;
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
