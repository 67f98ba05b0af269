package io.tidewatch.notification.delivery.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class HttpCallerTest {
    private static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
    private static final String ENDLESS = "HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n";
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final Duration SHORT = Duration.ofMillis(500);

    private interface Script {
        /** Returns whether the connection stays open. */
        boolean answer(OutputStream out) throws IOException, InterruptedException;
    }

    private final HttpCaller caller = new HttpCaller(Optional.empty());
    private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final List<List<String>> requests = new CopyOnWriteArrayList<>();
    private final AtomicInteger connections = new AtomicInteger();
    private final Semaphore closed = new Semaphore(0);

    HttpCallerTest() throws IOException {}

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConnectionServesTheNextRequest(boolean needsTheBody) throws IOException {
        serve(saying(OK, true));

        call(LONG, needsTheBody);

        assertThat(call(LONG, needsTheBody)).isEqualTo(new HttpCaller.Answer(200, "", needsTheBody ? "ok" : ""));
        assertThat(connections).hasValue(1);
    }

    @Test
    void aConnectionThatTheServerHasClosedCostsNoAttempt() throws Exception {
        serve(saying(OK, false));
        call(LONG, true);
        closed.acquire();

        assertThat(call(LONG, true).status()).isEqualTo(200);
    }

    @Test
    void aRequestHasNoLoginInItsAddressAndOffersNoUpgrade() throws IOException {
        serve(saying(OK, true));

        call(LONG, true);

        assertThat(requests.get(0))
                .containsExactlyInAnyOrder(
                        "GET /hook?key=a%2Bb HTTP/1.1",
                        "Host: 127.0.0.1:" + server.getLocalPort(), "Connection: keep-alive", "User-Agent: Tidewatch");
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 401, 429, 503})
    void aRefusalIsNeitherFollowedNorRepeated(int status) throws IOException {
        serve(saying(
                "HTTP/1.1 " + status
                        + " No\r\nLocation: /next\r\nRetry-After: 1\r\nWWW-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n",
                true));

        assertThat(call(LONG, true)).isEqualTo(new HttpCaller.Answer(status, "1", ""));
        assertThat(requests).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "SSH-2.0-OpenSSH\r\n\r\n", ENDLESS})
    void aReplyThatIsNotWholeHttpFailsOnce(String reply) {
        serve(saying(reply, false));

        assertThatThrownBy(() -> call(LONG, true))
                .hasMessage("the connection broke")
                .hasNoCause();
        assertThat(requests).hasSize(1);
    }

    @Test
    void anEndlessBodyIsCutAndItsConnectionClosed() throws Exception {
        serve(dripping(ENDLESS, 4096));

        assertThat(call(LONG, true).body()).hasSize(8192);
        closed.acquire();
    }

    @Test
    void aBodyThatNobodyNeedsIsNotWaitedFor() throws IOException {
        serve(dripping(ENDLESS, 1));

        assertThat(call(LONG, false).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 200 OK\r\nSlow: ", ENDLESS})
    void theTimeOutDoesNotStartAgainWithEachByte(String start) {
        serve(dripping(start, 1));

        assertThatThrownBy(() -> call(SHORT, true)).hasMessage("no answer within 500 ms");
    }

    @Test
    void theTimeOutCoversTheTlsHandshake() {
        assertThatThrownBy(() -> caller.call(new HttpGet("https://127.0.0.1:" + server.getLocalPort()), SHORT, true))
                .hasMessage("no answer within 500 ms");
    }

    @Test
    void httpsNeedsACertificateThatTheJvmTrustsForThatHost(@TempDir Path directory) throws Exception {
        SSLContext trusting = selfSigned(directory.resolve("keys.p12"));
        SSLContext usual = SSLContext.getDefault();
        HttpsServer secure = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(trusting));
        secure.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        secure.start();
        Function<String, HttpGet> to = host ->
                new HttpGet("https://" + host + ":" + secure.getAddress().getPort());
        try {
            assertThatThrownBy(() -> caller.call(to.apply("127.0.0.1"), LONG, true))
                    .hasMessageStartingWith("TLS failed");

            SSLContext.setDefault(trusting);
            HttpCaller other = new HttpCaller(Optional.empty());
            for (int request = 0; request < 2; request++) {
                assertThat(other.call(to.apply("127.0.0.1"), LONG, true).status())
                        .isEqualTo(204);
            }
            assertThatThrownBy(() -> other.call(to.apply("localhost"), LONG, true))
                    .hasMessageStartingWith("TLS failed");
        } finally {
            SSLContext.setDefault(usual);
            secure.stop(0);
        }
    }

    private static SSLContext selfSigned(Path file) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        command.addAll(
                List.of("-genkeypair -keyalg EC -dname CN=hook -ext san=ip:127.0.0.1 -storepass secret".split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
        return SSLContexts.custom()
                .loadKeyMaterial(store, "secret".toCharArray())
                .loadTrustMaterial(store, null)
                .build();
    }

    private HttpCaller.Answer call(Duration timeout, boolean needsTheBody) throws IOException {
        return caller.call(
                new HttpGet("http://me:T0PSECRET@127.0.0.1:" + server.getLocalPort() + "/hook?key=a%2Bb"),
                timeout,
                needsTheBody);
    }

    private static Script saying(String reply, boolean keepOpen) {
        return out -> {
            out.write(reply.getBytes(UTF_8));
            return keepOpen;
        };
    }

    private static Script dripping(String start, int bytes) {
        return out -> {
            out.write(start.getBytes(UTF_8));
            while (true) {
                out.write("x".repeat(bytes).getBytes(UTF_8));
                Thread.sleep(50);
            }
        };
    }

    private void serve(Script script) {
        Thread thread = new Thread(() -> {
            while (!server.isClosed()) {
                try (Socket socket = server.accept()) {
                    connections.incrementAndGet();
                    BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
                    do {
                        requests.add(
                                in.lines().takeWhile(line -> !line.isEmpty()).toList());
                    } while (script.answer(socket.getOutputStream()));
                } catch (IOException | InterruptedException e) { // The caller has hung up, or the test is over.
                }
                closed.release();
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
