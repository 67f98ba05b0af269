package io.tidewatch.system.released;

import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.Ports;
import io.tidewatch.system.rig.ScriptedCluster;
import io.vertx.core.Vertx;
import io.vertx.core.http.ServerWebSocket;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A Kubernetes API server with a Service for each cluster in the namespace flink. It refuses every other namespace. */
final class ScriptedKubernetes implements AutoCloseable {
    private static final String SERVICE = """
            {"apiVersion": "v1", "kind": "Service",
             "metadata": {"namespace": "flink", "name": "%s-rest", "resourceVersion": "1", "creationTimestamp": "2020-01-01T00:00:00Z"},
             "spec": {"externalName": "127.0.0.1", "ports": [{"name": "rest", "port": %d}]}}
            """;

    private final Vertx vertx = Vertx.vertx();
    private final int port = SandboxPorts.free();
    private final Map<String, String> services = new ConcurrentHashMap<>();
    private final Set<ServerWebSocket> watches = ConcurrentHashMap.newKeySet();

    ScriptedKubernetes(Map<String, ScriptedCluster> clusters) {
        clusters.forEach((name, cluster) -> services.put(
                name, SERVICE.formatted(name, URI.create(cluster.url()).getPort())));
        vertx.createHttpServer()
                .webSocketHandler(watches::add)
                .requestHandler(request -> request.response()
                        .setStatusCode(request.path().contains("/namespaces/flink/") ? 200 : 403)
                        .end(list(request.path())))
                .listen(port, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private String list(String path) {
        return """
                {"metadata": {"resourceVersion": "1"}, "items": [%s]}
                """.formatted(path.endsWith("/services") ? String.join(",", services.values()) : "");
    }

    void delete(String cluster) {
        String event = "{\"type\": \"DELETED\", \"object\": " + services.remove(cluster) + "}";
        watches.stream()
                .filter(watch -> watch.path().endsWith("/flink/services"))
                .forEach(watch -> watch.writeTextMessage(event));
    }

    Path writeKubeconfig(Path file) throws IOException {
        return Files.writeString(file, """
                apiVersion: v1
                kind: Config
                current-context: sample
                contexts: [{name: sample, context: {cluster: sample}}]
                clusters: [{name: sample, cluster: {server: "http://127.0.0.1:%d"}}]
                """.formatted(port));
    }

    @Override
    public void close() {
        vertx.close();
    }
}
