package io.tidewatch.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecoverySettingsTest {
    private static final String VALID = "match: { job: orders }, restore-from: /state, ";

    @TempDir
    Path directory;

    private Map<String, String> keys(String policy) throws IOException {
        return SettingsFile.read(
                Files.writeString(directory.resolve("settings.yaml"), "tidewatch.recovery.orders: { " + policy + " }"));
    }

    private static RecoverySettings policy(Map<String, String> keys, Map<String, String> environment) {
        return Configuration.of(keys, environment).settings().recovery().get("orders");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            match: { job: orders }, command: [run]                          | restore-from is required
            restore-from: /state, command: [run]                            | match must say
            VALID mode: auto                                                | exactly one of
            VALID command: [run], flink-jar: { name: a.jar }                | exactly one of
            VALID command: "flink run -s {path}"                            | must be a list
            VALID command: [run, "--from={path}"]                           | inside an argument
            VALID command: ["{job}"]                                        | must start with a program
            VALID command: [env, /bin/bash, -lc, "{job}"]                   | as a shell script
            VALID webhook: { url: "https://deploy.example.com" }            | secret is required
            VALID webhook: { url: "https://deploy.example.com", secret: ?x? } | must be base64
            VALID command: [run], attempts: 0                               | attempts must be
            """)
    void aWrongPolicyStopsTheStart(String policy, String words) throws IOException {
        Map<String, String> keys = keys(policy.replace("VALID", VALID).replace("?x?", "'?x?'"));

        assertThatThrownBy(() -> policy(keys, Map.of()))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("tidewatch.recovery.orders")
                .hasMessageContaining(words);
    }

    @Test
    void argumentsKeepTheirCommasAndOrderAndAPlaceholderNeedsNoQuotes() throws IOException {
        Map<String, String> keys = keys(VALID + "command: [run, \"a,b\", {path}, 3, 4, 5, 6, 7, 8, 9, 10, 11]");

        assertThat(policy(keys, Map.of()).arguments())
                .containsExactly("run", "a,b", "{path}", "3", "4", "5", "6", "7", "8", "9", "10", "11");
    }

    @Test
    void onlyTheRecoveryServiceNeedsAPolicysVariables() throws IOException {
        Map<String, String> keys = keys(VALID + "command: [run, \"${DB_SECRET}\", \"$1\"]");

        assertThat(policy(RecoveryKeys.unexpanded(keys), Map.of()).arguments())
                .containsExactly("run", "${DB_SECRET}", "$1");
        assertThat(policy(keys, Map.of("DB_SECRET", "hunter2")).arguments()).containsExactly("run", "hunter2", "$1");
        assertThatThrownBy(() -> policy(keys, Map.of())).hasMessageContaining("DB_SECRET");
    }
}
