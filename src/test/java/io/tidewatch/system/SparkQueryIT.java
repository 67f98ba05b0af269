package io.tidewatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A driver that gives the recorded replies of a real one. */
@Tag("slow")
class SparkQueryIT {
    private static final Path CAPTURES = Stores.HOME.resolve("libs/spark/src/test/resources/captures");
    private static final String PAGE = "/StreamingQuery/";

    @Test
    void queriesThatFailUnderALiveDriverAlertOnceUntilNoneIsDown() throws IOException {
        Map<String, String> replies = new ConcurrentHashMap<>(Map.of(
                "/api/v1/applications",
                capture("3.5.10/applications.json"),
                "/api/v1/applications/local-1798218737323/jobs",
                capture("3.5.9/failed-query-jobs.json"),
                "/metrics/json/",
                capture("3.5.10/structured-metrics.json"),
                PAGE,
                capture("3.5.9/streaming-query.html")));
        HttpServer driver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        driver.createContext("/", exchange -> {
            String reply = replies.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(reply == null ? 404 : 200, reply == null ? -1 : 0);
            if (reply != null) {
                exchange.getResponseBody().write(reply.getBytes(UTF_8));
            }
            exchange.close();
        });
        driver.start();
        try (Rig rig = new Rig("sparkquery")
                .set("metrics-interval", "2s")
                .set("alerts.rules.query-failed.after", "3s")
                .set("sources.views.type", "spark")
                .set(
                        "sources.views.url",
                        "http://127.0.0.1:" + driver.getAddress().getPort())
                .start()) {
            JsonNode alert = Wait.forOne(rig.hook::requests).alert();
            assertThat(alert.path("summary").asText())
                    .contains("goes on without its failed queries", "orders")
                    .doesNotContain("retried", "stopped");
            assertThat(alert.path("cause").asText()).contains("Boom on the driver");

            assertThat(rig.api
                            .request("/runs/" + alert.at("/runs/0/id").asText())
                            .body())
                    .contains(
                            "is failed",
                            "is stopped",
                            "is running, after batch",
                            "does not tell its checkpoint location");

            replies.put(PAGE, replies.get(PAGE).replace("FAILED", "RUNNING"));
            Wait.until(() -> assertThat(rig.hook.withoutUpdates())
                    .extracting(request -> request.what())
                    .containsExactly("query-failed firing", "query-failed resolved"));
        } finally {
            driver.stop(0);
        }
    }

    private static String capture(String name) throws IOException {
        return Files.readString(CAPTURES.resolve(name));
    }
}
