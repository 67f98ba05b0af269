package io.tidewatch.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.cli.Terminal;
import io.tidewatch.stack.Ports;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStackTest {
    private static final String C2 = "-XX:TieredStopAtLevel=4";

    @TempDir
    Path data;

    @Test
    void onlyAFleetGetsTheOptimizingCompiler() {
        assertThat(compilerFlags("poller-service", fixedUrls(20))).isEmpty();
        assertThat(compilerFlags("poller-service", fixedUrls(21))).containsExactly(C2);
        assertThat(compilerFlags("poller-service", Map.of("tidewatch.sources.prod.type", "kubernetes")))
                .containsExactly(C2);
    }

    @Test
    void onlyThePollerGetsIt() {
        assertThat(compilerFlags("notification-service", fixedUrls(21))).isEmpty();
        assertThat(compilerFlags("archive-service", fixedUrls(21))).isEmpty();
    }

    private List<String> compilerFlags(String service, Map<String, String> keys) {
        PortOptions ports = new PortOptions();
        ports.port = Ports.free();
        ports.historyPort = Ports.free();
        try (LocalStack stack = LocalStack.prepare(keys, data, ports, new Terminal())) {
            return stack.service(service, ports.port).arguments().stream()
                    .filter(flag -> flag.startsWith("-XX:TieredStopAtLevel"))
                    .toList();
        }
    }

    private static Map<String, String> fixedUrls(int clusters) {
        Map<String, String> keys = new HashMap<>();
        for (int number = 0; number < clusters; number++) {
            keys.put("tidewatch.sources.c" + number + ".type", "flink");
            keys.put("tidewatch.sources.c" + number + ".url", "http://127.0.0.1:" + (8100 + number));
        }
        return keys;
    }

    @Test
    void localFilesAreAllowedOnlyIfTheSettingsListNoPlaces() {
        String key = "tidewatch.restore-points.filesystems";
        assertThat(LocalStack.withLocalKeys(Map.of(), new PortOptions())).containsEntry(key, "file:");
        assertThat(LocalStack.withLocalKeys(Map.of(key, "file:/state"), new PortOptions()))
                .containsEntry(key, "file:/state");
    }
}
