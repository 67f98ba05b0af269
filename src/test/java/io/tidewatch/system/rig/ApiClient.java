package io.tidewatch.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads a service's HTTP routes. Each request has these headers. */
public record ApiClient(int port, Map<String, String> headers) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public ApiClient(int port) {
        this(port, Map.of());
    }

    public ApiClient with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new ApiClient(port, more);
    }

    HttpRequest.Builder to(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + path));
        headers.forEach(request::header);
        return request;
    }

    /** It does not wait for the body, which may be endless. */
    public int status(String method, String path) {
        HttpResponse<Stream<String>> response = CLIENT.sendAsync(
                        to(path).method(method, HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofLines())
                .join();
        response.body().close();
        return response.statusCode();
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public HttpResponse<String> request(String path) {
        return CLIENT.sendAsync(to(path).build(), HttpResponse.BodyHandlers.ofString(UTF_8))
                .join();
    }

    /** {@code headers} are names and values. */
    public HttpResponse<String> post(String path, String body, String... headers) {
        HttpRequest.Builder request = to(path).POST(HttpRequest.BodyPublishers.ofString(body));
        request.headers(Stream.concat(Stream.of("Content-Type", "application/json"), Stream.of(headers))
                .toArray(String[]::new));
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8))
                .join();
    }

    public JsonNode json(String path) {
        HttpResponse<String> response = request(path);
        assertThat(response.statusCode()).as(path + ": " + response.body()).isEqualTo(200);
        return Json.read(response.body(), JsonNode.class);
    }

    /** Each argument is encoded, and takes the place of a %s. */
    public JsonNode get(String route, String... arguments) {
        Object[] encoded = Stream.of(arguments)
                .map(value -> URLEncoder.encode(value, UTF_8))
                .toArray();
        return json("/api/v1/" + route.formatted(encoded));
    }

    public List<JsonNode> list(String route, String... arguments) {
        return get(route, arguments).path("items").valueStream().toList();
    }

    /** The newest run of the job, once it is as wanted. */
    public JsonNode awaitRun(String job, Predicate<JsonNode> wanted) {
        Wait.until(() -> assertThat(list("runs?job=%s", job)).first().matches(wanted));
        return list("runs?job=%s", job).get(0);
    }

    public JsonNode awaitState(String job, String state) {
        return awaitRun(job, run -> run.path("state").asText().equals(state));
    }

    /** The sum over all labels. */
    public double metric(String name) {
        return request("/q/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
