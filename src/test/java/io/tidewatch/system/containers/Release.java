package io.tidewatch.system.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The Helm release "tidewatch", in a namespace of its own. */
record Release(String namespace) {
    static final Path CHART = Lab.checkout("deploy/helm/tidewatch");

    /** The node has few cores to promise. Each service keeps its two replicas. */
    private static final String SMALL = """
            image: { repository: tidewatch }
            services:
              notification: { resources: { requests: { cpu: 50m } } }
              poller: { resources: { requests: { cpu: 50m } } }
              archive: { resources: { requests: { cpu: 50m } } }
            """;

    /** Returns when the pods of the earlier values are gone. */
    void install(Path chart, String values) throws IOException {
        begin(chart, values, "--wait", "--timeout=10m");
        awaitTheEndOfOldPods();
    }

    void begin(Path chart, String values, String... flags) throws IOException {
        Stream<Object> arguments = Stream.of(
                "upgrade",
                "--install",
                "tidewatch",
                chart,
                "--namespace=" + namespace,
                "--create-namespace",
                "--values=" + Lab.file(SMALL),
                "--values=" + Lab.file(values));
        Lab.run("helm", Stream.concat(arguments, Stream.of(flags)).toArray());
    }

    void awaitTheEndOfOldPods() {
        Lab.await(() -> assertThat(Lab.get("pods --namespace=" + namespace).findValues("deletionTimestamp"))
                .isEmpty());
    }

    String address() {
        return Lab.get("service tidewatch-notification --namespace=" + namespace)
                .at("/spec/clusterIP")
                .asText();
    }

    List<JsonNode> list(String route) throws IOException {
        return get(route).path("items").valueStream().toList();
    }

    JsonNode get(String route) throws IOException {
        try (InputStream reply = URI.create("http://" + address() + ":8080/api/v1/" + route)
                .toURL()
                .openStream()) {
            return Json.MAPPER.readTree(reply);
        }
    }

    void uninstall() {
        Lab.run("helm", "uninstall", "tidewatch", "--namespace=" + namespace);
        Lab.kubectl("delete namespace", namespace);
    }
}
