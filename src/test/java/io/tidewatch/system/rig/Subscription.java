package io.tidewatch.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A reader of Server-Sent Events. */
public final class Subscription implements AutoCloseable {
    public record Event(String name, JsonNode data) {}

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final List<Event> events = new CopyOnWriteArrayList<>();
    private final CompletableFuture<?> exchange;
    private volatile String lastId;
    private String name;
    private String data;

    /** Returns once the stream has begun. {@code after} may be null. */
    public Subscription(ApiClient api, String query, String after) {
        HttpRequest.Builder request = api.to("/api/v1/events" + query);
        Optional.ofNullable(after).ifPresent(id -> request.header("Last-Event-ID", id));
        exchange = CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines())
                .thenAcceptAsync(response -> response.body().forEach(this::read), task -> new Thread(task).start());
        Wait.until(() -> assertThat(lastId).isNotNull());
    }

    private void read(String line) {
        if (line.startsWith("event: ")) {
            name = line.substring(7);
        } else if (line.startsWith("data: ")) {
            data = line.substring(6);
        } else if (line.startsWith("id: ")) {
            if (data != null) {
                events.add(new Event(name, Json.read(data, JsonNode.class)));
            }
            data = null;
            lastId = line.substring(4);
        }
    }

    public List<Event> events() {
        return List.copyOf(events);
    }

    /** The CloudEvents' own ids. */
    public List<String> ids() {
        return events.stream().map(event -> event.data().path("id").asText()).toList();
    }

    public String lastId() {
        return lastId;
    }

    public boolean hasEnded() {
        return exchange.isDone();
    }

    @Override
    public void close() {
        exchange.cancel(true);
    }
}
