package io.tidewatch.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.cli.Terminal;
import io.tidewatch.stack.Ports;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStackTest {

    @TempDir
    Path data;

    @Test
    void onlyALargeFleetStartsWithALargerHeap() {
        assertThat(firstHeap("poller-service", fixedUrls(20))).isEqualTo("-Xms64m");
        assertThat(firstHeap("poller-service", fixedUrls(21))).isEqualTo("-Xms256m");
        assertThat(firstHeap("notification-service", Map.of("tidewatch.sources.prod.type", "kubernetes")))
                .isEqualTo("-Xms256m");
        assertThat(firstHeap("archive-service", fixedUrls(21))).isEqualTo("-Xms64m");
    }

    private String firstHeap(String service, Map<String, String> keys) {
        PortOptions ports = new PortOptions();
        ports.port = Ports.free();
        ports.historyPort = Ports.free();
        try (LocalStack stack = LocalStack.prepare(keys, data, ports, new Terminal())) {
            return stack.service(service, ports.port).arguments().stream()
                    .filter(flag -> flag.startsWith("-Xms"))
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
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
