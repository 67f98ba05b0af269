package io.tidewatch.archive.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.archive.kafka.KafkaState.Split;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.flink.runtime.state.CompressibleFSDataOutputStream;
import org.apache.flink.runtime.state.SnappyStreamCompressionDecorator;
import org.apache.flink.runtime.state.UncompressedStreamCompressionDecorator;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KafkaStateReaderTest {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Written(byte[] stream, long[] positions) {
        KafkaState read(String state) {
            KafkaStateReader reader = new KafkaStateReader();
            reader.read(state, stream, positions);
            return reader.state();
        }
    }

    /** Through Flink's own stream, after a header. */
    static Written write(Map<TopicPartition, Split> splits, int version, boolean compressed) throws IOException {
        var memory = new MemCheckpointStreamFactory.MemoryCheckpointOutputStream(Integer.MAX_VALUE);
        memory.write(new byte[37]);
        long[] positions = new long[splits.size()];
        try (var stream = new CompressibleFSDataOutputStream(
                memory,
                compressed
                        ? SnappyStreamCompressionDecorator.INSTANCE
                        : UncompressedStreamCompressionDecorator.INSTANCE)) {
            int index = 0;
            for (Map.Entry<TopicPartition, Split> split : splits.entrySet()) {
                positions[index++] = stream.getPos();
                write(stream, version, split.getKey(), split.getValue());
            }
        }
        return new Written(memory.closeAndGetBytes(), positions);
    }

    private static void write(OutputStream to, int version, TopicPartition partition, Split split) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        int length = 22 + partition.topic().length();
        out.writeInt(length + 8);
        out.writeInt(version);
        out.writeInt(length);
        out.writeUTF(partition.topic());
        out.writeInt(partition.partition());
        out.writeLong(split.next());
        out.writeLong(split.stop() == Long.MAX_VALUE ? Long.MIN_VALUE : split.stop());
        bytes.writeTo(to);
    }

    static Map<TopicPartition, Split> splits(Random random, int count) {
        Map<TopicPartition, Split> splits = new HashMap<>();
        for (int partition = 0; partition < count; partition++) {
            splits.put(
                    new TopicPartition("t." + "x".repeat(random.nextInt(240)), partition),
                    new Split(random.nextLong(1L << 50), random.nextBoolean() ? Long.MAX_VALUE : 1L << 50));
        }
        return splits;
    }

    @Test
    void whatIsWrittenIsReadAndACutStreamIsNeverTakenForAll() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Map<TopicPartition, Split> splits = splits(random, 1 + random.nextInt(30));
            Written written = write(splits, 0, random.nextBoolean());
            Written cut = new Written(
                    Arrays.copyOf(written.stream(), random.nextInt(written.stream().length)), written.positions());

            assertThat(written.read(KafkaStateReader.SOURCE))
                    .as("seed " + seed)
                    .isEqualTo(new KafkaState(splits, Set.of(), null, true));
            assertThat(cut.read(KafkaStateReader.SOURCE).unreadable())
                    .as("seed " + seed)
                    .isNotNull();
        }
    }

    @Test
    void anUnknownVersionAndTooManyPartitionsAreSaid() throws IOException {
        assertThat(write(splits(new Random(1), 2), 7, false)
                        .read(KafkaStateReader.SOURCE)
                        .unreadable())
                .contains("version 7");
        assertThat(write(splits(new Random(1), 100_000), 0, false)
                        .read(KafkaStateReader.SOURCE)
                        .unreadable())
                .contains("20,000 partitions");
    }
}
