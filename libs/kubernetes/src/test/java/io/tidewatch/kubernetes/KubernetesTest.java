package io.tidewatch.kubernetes;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.tidewatch.settings.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubernetesTest {
    @Test
    void aProxyThatAnswers404IsNotAnEmptyCluster(@TempDir Path directory) throws IOException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.start();
        Path kubeconfig = Files.writeString(directory.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: test}}]
                clusters: [{name: test, cluster: {server: "http://127.0.0.1:%d"}}]
                users: [{name: test, user: {token: none}}]
                """.formatted(
                        proxy.getAddress().getPort()));
        Map<String, String> keys = Map.of(
                "tidewatch.sources.k8s.type", "kubernetes", "tidewatch.sources.k8s.kubeconfig", kubeconfig.toString());

        try (Kubernetes kubernetes = new Kubernetes(
                "k8s", Configuration.of(keys, Map.of()).settings().sources().get("k8s"))) {
            assertThatThrownBy(() -> kubernetes.clusters(Map.of(), Instant.EPOCH))
                    .hasMessageContaining("Kubernetes cannot be asked")
                    .hasMessageContaining("Not Found");
        } finally {
            proxy.stop(0);
        }
    }
}
