package io.tidewatch.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.settings.Configuration;
import io.tidewatch.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    @Test
    void itNeedsNeitherTheOtherSectionsSecretsNorWhatNamesTheirEntries(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("settings.yaml"), """
        tidewatch:
          recovery.orders: { match: { job: orders }, restore-from: /state, command: [run] }
          alerts.receivers.ops: { type: slack, url: "${SLACK_URL}" }
          digests.weekly.receivers: ops
          archives.dirs.done.uri: /archives
          jobs.old: { match: { sources: done }, labels: { team: payments } }
        """);

        Map<String, String> used = new Main().prepare(SettingsFile.read(file));

        assertThat(Configuration.of(used, Map.of()).settings().recovery()).containsOnlyKeys("orders");
    }
}
