package io.tidewatch.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.settings.Configuration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CompilerFlagsTest {
    @Test
    void onlyAFleetGetsTheOptimizingCompiler() {
        assertThat(flags(20, Map.of())).containsExactly("-XX:TieredStopAtLevel=1");
        assertThat(flags(21, Map.of())).isEmpty();
        assertThat(flags(0, Map.of("tidewatch.sources.prod.type", "kubernetes")))
                .isEmpty();
    }

    private static List<String> flags(int clusters, Map<String, String> more) {
        Map<String, String> keys = new HashMap<>(more);
        for (int number = 0; number < clusters; number++) {
            keys.put("tidewatch.sources.c" + number + ".type", "flink");
            keys.put("tidewatch.sources.c" + number + ".url", "http://127.0.0.1:" + (8100 + number));
        }
        return CompilerFlags.of(Configuration.of(keys, Map.of()).settings());
    }
}
