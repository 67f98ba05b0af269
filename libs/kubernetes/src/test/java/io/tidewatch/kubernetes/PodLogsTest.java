package io.tidewatch.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Deployment;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PodLogsTest {
    private static final String SERVICES = """
            {"apiVersion":"v1","kind":"ServiceList","items":[{"metadata":{"name":"orders-rest"},
              "spec":{"selector":{"app":"orders","component":"jobmanager"}}}]}
            """;
    private static final String PODS = """
            {"apiVersion":"v1","kind":"PodList","items":[{"metadata":{"name":"orders-1"},
              "status":{"containerStatuses":[{"name":"flink-main-container","restartCount":2,"state":{"running":{}}}]}}]}
            """;

    private final List<String> podQueries = new CopyOnWriteArrayList<>();
    private final List<PodLogs.Log> read = new ArrayList<>();
    private volatile HttpHandler log =
            exchange -> send(exchange, 200, exchange.getRequestURI().getQuery());
    private HttpServer server;
    private KubernetesClient client;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/v1/namespaces/flink/services", exchange -> send(exchange, 200, SERVICES));
        server.createContext("/api/v1/namespaces/flink/pods/orders-1/log", exchange -> log.handle(exchange));
        server.createContext("/api/v1/namespaces/flink/pods", exchange -> {
            podQueries.add(exchange.getRequestURI().getQuery());
            send(exchange, 200, PODS);
        });
        server.start();
        client = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(Config.empty())
                        .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .build();
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.close();
    }

    private PodLogs logs(int knownCrashes, Duration timeout) {
        return new PodLogs(
                client,
                new Deployment(
                        "flink",
                        "orders",
                        Instant.EPOCH,
                        Deployment.Phase.STEADY,
                        null,
                        null,
                        new Crashes(knownCrashes, List.of(), null, null),
                        false,
                        List.of(),
                        false,
                        Map.of(),
                        null),
                timeout);
    }

    private PodLogs logs(int knownCrashes) {
        return logs(knownCrashes, Duration.ofMinutes(2));
    }

    @Test
    void thePreviousLogIsReadOnlyAfterACrash() throws IOException {
        logs(2).ofJobManager(false, read::add);
        assertThat(read)
                .containsExactly(new PodLogs.Log(
                        "log of pod orders-1", false, "container=flink-main-container&tailLines=1000&previous=false"));

        read.clear();
        logs(2).ofJobManager(true, read::add);
        logs(1).ofJobManager(false, read::add);
        assertThat(read).map(PodLogs.Log::exited).containsExactly(true, false, true, false);
        assertThat(read.get(0).text()).endsWith("previous=true");
    }

    @Test
    void aWorkerIsLookedForOnlyAmongTheClustersOwnPods() throws IOException {
        logs(2).ofTaskManager("orders-taskmanager-1-1", read::add);
        logs(2).ofTaskManager("10.0.0.7:6122-86bfe3", read::add);
        assertThat(podQueries)
                .allMatch(query -> query.contains("app=orders") && query.contains("component=taskmanager"));
        assertThat(podQueries.get(0)).contains("metadata.name=orders-taskmanager-1-1");
        assertThat(podQueries.get(1)).contains("status.podIP=10.0.0.7");
    }

    @Test
    void aRefusalNamesTheRight() {
        log = exchange -> send(exchange, 403, "{}");
        assertThatThrownBy(() -> logs(2).ofJobManager(false, read::add)).hasMessageContaining("get pods/log in flink");
    }

    @Test
    void hangsUpOnALogWithoutEnd() {
        log = exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[1 << 20]);
            }
        };
        assertThatThrownBy(() -> logs(2).ofJobManager(false, read::add)).hasMessageContaining("larger than 64 MB");
    }

    @Test
    void givesUpOnALogThatStops() {
        log = exchange -> exchange.sendResponseHeaders(200, 0);
        assertThatThrownBy(() -> logs(2, Duration.ofSeconds(1)).ofJobManager(false, read::add))
                .isInstanceOf(IOException.class);
    }
}
