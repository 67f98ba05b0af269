package io.tidewatch.system.rig;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/** Sends each GET to a random one of its servers that is up, as a Kubernetes Service does with connections. */
public final class LoadBalancer implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<String> urls;
    private final List<String> paths = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    public LoadBalancer(String... urls) {
        this.urls = List.of(urls);
        server = Http.serve(SandboxPorts.free(), null, this::forward);
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort();
    }

    public long requests(String pathEnd) {
        return paths.stream().filter(path -> path.endsWith(pathEnd)).count();
    }

    private void forward(HttpExchange exchange) throws IOException {
        paths.add(exchange.getRequestURI().getPath());
        int first = ThreadLocalRandom.current().nextInt(urls.size());
        for (int tried = 0; tried < urls.size(); tried++) {
            URI target = URI.create(urls.get((first + tried) % urls.size()) + exchange.getRequestURI());
            try {
                HttpResponse<String> reply = client.sendAsync(
                                HttpRequest.newBuilder(target).build(), HttpResponse.BodyHandlers.ofString())
                        .join();
                reply.headers()
                        .firstValue("Content-Type")
                        .ifPresent(type -> exchange.getResponseHeaders().set("Content-Type", type));
                Http.reply(exchange, reply.statusCode(), reply.body());
                return;
            } catch (CompletionException down) {
                // The next one may be up.
            }
        }
        Http.reply(exchange, 502, "no server is up");
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
