package io.tidewatch.plugin.jobmanager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignalsTest {
    private static String traceOf(Throwable failure) throws IOException {
        return new ObjectMapper()
                .readTree(Signal.about("a").with("trace", failure).toJson())
                .path("trace")
                .asText();
    }

    @Test
    void anyMessageStaysText() throws IOException {
        String message = "\"}, \\ \t\0 Größe 💥\nsecond line";
        assertThat(traceOf(new IOException(message))).startsWith("java.io.IOException: " + message);
    }

    @Test
    void aLongTraceKeepsItsRootCause() throws IOException {
        String trace = traceOf(new IOException("x".repeat(50_000), new IOException("the root " + "y".repeat(50_000))));
        assertThat(trace).contains("\nCaused by: java.io.IOException: the root").hasSize(16_000);
    }

    @Test
    void theClusterIsNamedAsItsSourceNamesIt() {
        Map<String, String> yarn = Map.of("_APP_ID", "application_1_2");
        assertThat(SignalEnricherFactory.clusterName(Map.of(), Map.of())).isEmpty();
        assertThat(SignalEnricherFactory.clusterName(Map.of(), yarn)).isEqualTo("application_1_2");
        assertThat(SignalEnricherFactory.clusterName(Map.of("kubernetes.cluster-id", "orders"), Map.of()))
                .isEqualTo("default/orders");
        assertThat(SignalEnricherFactory.clusterName(Map.of("metrics.reporter.tidewatch.cluster", "a/b"), yarn))
                .isEqualTo("a/b");
    }

    @Test
    void wrongSettingsAreNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new SignalSender("poller:8080", "token", ""))
                .withMessageContaining("metrics.reporter.tidewatch.url");
        assertThatIllegalArgumentException().isThrownBy(() -> new SignalSender("http://127.0.0.1:1/plugin/a", "", ""));
    }

    @Test
    void aSignalIsSentAgainOnlyIfThatMayHelp() throws Exception {
        BlockingQueue<String> received = new LinkedBlockingQueue<>();
        var statuses = Stream.of(503, 401, 204).iterator();
        HttpServer poller = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        poller.createContext("/", exchange -> {
            received.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(statuses.next(), -1);
            exchange.close();
        });
        poller.start();
        SignalSender sender =
                new SignalSender("http://127.0.0.1:" + poller.getAddress().getPort() + "/plugin/prod", "t", "a/b");
        try {
            sender.send(Signal.about("1"));
            sender.send(Signal.about("2"));
            for (String jobId : new String[] {"1", "1", "2"}) {
                assertThat(received.poll(1, MINUTES))
                        .isEqualTo("/plugin/prod?cluster=a%2Fb Bearer t {\"jobId\":\"" + jobId + "\"}");
            }
        } finally {
            sender.close();
            poller.stop(0);
        }
    }
}
