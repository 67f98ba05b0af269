package io.tidewatch.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.events.PluginSignalled;
import io.tidewatch.events.Snapshot;
import io.tidewatch.replies.BadReplyException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginSignalsTest {
    private static PluginSignalled read(String json) {
        return PluginSignals.read("prod", json.replace('\'', '"').getBytes(UTF_8), Instant.ofEpochSecond(1));
    }

    private static Snapshot snapshotAt(String path) {
        return read("{'jobId':'a','state':'FAILED','endedAt':5,'snapshotId':7,'snapshotPath':'" + path + "'}")
                .end()
                .snapshot();
    }

    @Test
    void aFailureHasItsRootCause() {
        assertThat(read("{'jobId':'a','failedAt':5,'trace':'A: outer\\nCaused by: B: inner'}")
                        .failure()
                        .summary())
                .isEqualTo("B: inner");
    }

    @Test
    void onlyAPathIsASnapshot() {
        assertThat(snapshotAt("hdfs://lake/a/chk-7").kind()).isEqualTo(Snapshot.Kind.CHECKPOINT);
        assertThat(snapshotAt("file:/savepoint-a-b").kind()).isEqualTo(Snapshot.Kind.SAVEPOINT);
        assertThat(snapshotAt("n/a")).isNull();
        assertThat(snapshotAt("<checkpoint-not-externally-addressable>")).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{'jobId':null}",
                "{'jobId':'a','trace':'no time'}",
                "{'jobId':'a','state':'RUNNING','endedAt':5}",
                "{'jobId':'a','state':'LOST','endedAt':5}",
                "{'jobId':'a','state':'FAILED','endedAt':9223372036854775807}"
            })
    void anythingElseIsRefused(String json) {
        assertThatThrownBy(() -> read(json)).isInstanceOf(BadReplyException.class);
    }
}
