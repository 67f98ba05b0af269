package io.tidewatch.archive.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.archive.kafka.KafkaState;
import io.tidewatch.archive.storage.LocalStorage;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.RestorePoint.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryCheckpointTest {
    private static final String BATCH = "{\"batchWatermarkMs\":0,\"batchTimestampMs\":1798875049000}\n";

    @TempDir
    Path directory;

    @BeforeEach
    void writeTwoBatches() throws IOException {
        write("metadata", "{\"id\":\"q1\"}");
        for (int batch = 9; batch <= 10; batch++) {
            write("offsets/" + batch, "v1\n" + BATCH + "{\"orders\":{\"0\":" + batch * 10 + "}}");
            write("commits/" + batch, "v1\n{\"nextBatchWatermarkMs\":0}");
        }
        write("commits/.11.crc", "");
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(directory.resolve(file).getParent());
        Files.writeString(directory.resolve(file), text);
    }

    private QueryCheckpoint read(String location) {
        return QueryCheckpoint.read(new LocalStorage(), new CheckRequested.Query("orders", "q1", location, 9L));
    }

    private QueryCheckpoint read() {
        return read("file:" + directory);
    }

    private static Map<TopicPartition, KafkaState.Split> at(long next) {
        return Map.of(new TopicPartition("orders", 0), new KafkaState.Split(next, Long.MAX_VALUE));
    }

    @Test
    void theLastCommittedBatchCountsAndNotOneThatWasOnlyBegun() throws IOException {
        write("offsets/11", "v1\n" + BATCH + "{\"orders\":{\"0\":110}}");

        assertThat(read().status()).isEqualTo(Status.VERIFIED);
        assertThat(read().snapshot().checkpointId()).isEqualTo(10);
        assertThat(read().kafka().splits()).isEqualTo(at(100));
        assertThat(read().resumed(new LocalStorage()).orElseThrow().kafka().splits())
                .isEqualTo(at(90));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            metadata   | ''                       | metadata is empty
            metadata   | {"id":"q                 | metadata is damaged or cut short
            metadata   | {"id":"q2"}              | has another query id
            commits/10 | v1                       | commits/10 is damaged or cut short
            commits/10 | v3;{}                    | has the version v3, which is not known
            offsets/10 | v1;{};{"orders":{"0":1   | offsets/10 is damaged or cut short
            offsets/10 | v1;{}                    | offsets/10 is damaged or cut short
            offsets/11 | ''                       | offsets/11 is empty
            """)
    void aBadFileIsUnverifiedWithItsCause(String file, String lines, String cause) throws IOException {
        write(file, lines.replace(';', '\n'));

        assertThat(read().status()).isEqualTo(Status.UNVERIFIED);
        assertThat(read().reason()).contains(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "-", "{\"logOffset\":3}", "{\"sourceVersion\":1,\"reservoirId\":\"a\"}"})
    void anotherSourceIsLeftOut(String offset) throws IOException {
        write("offsets/10", "v1\n" + BATCH + offset + "\n{\"orders\":{\"0\":100}}");

        assertThat(read().kafka().splits()).isEqualTo(at(100));
    }

    @Test
    void aMissingDirectoryIsNoneOnlyOnTheRightFileSystem() {
        assertThat(read("file:" + directory + "/gone").status()).isEqualTo(Status.NONE);
        assertThat(read("file:" + directory + "/unmounted/gone").status()).isEqualTo(Status.UNVERIFIED);
        assertThat(read(null).reason()).contains("checkpoint-location");
    }
}
