package io.tidewatch.archive.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.archive.kafka.KafkaState;
import io.tidewatch.archive.kafka.KafkaState.Split;
import io.tidewatch.archive.kafka.KafkaState.Transaction;
import io.tidewatch.archive.storage.LocalStorage;
import io.tidewatch.events.DataChecked;
import io.tidewatch.settings.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** On snapshots of real jobs with Kafka's connector. */
class OperatorStatesTest {
    private static MetadataReader.Contents read(String snapshot) throws IOException {
        LocalStorage storage = new LocalStorage();
        return MetadataReader.read(
                storage,
                storage.stat(Location.parse("file:"
                        + Path.of("src/test/resources", snapshot, "_metadata").toAbsolutePath())));
    }

    private static List<DataChecked.Operator> dropped(String change) throws IOException {
        MetadataReader.Contents after = read("kafka/" + change + ".first-checkpoint");
        return read("kafka/" + change + ".restored-savepoint").withState().stream()
                .filter(operator -> !after.operators().contains(operator.id()))
                .toList();
    }

    @Test
    void offsetsAndTransactionsOfBothVersionsAreRead() throws IOException {
        KafkaState old = read("kafka/1.20/dropped-uid.restored-savepoint").kafka();
        KafkaState current = read("kafka/2.3/txn").kafka();

        Split split = new Split(2_135, Long.MAX_VALUE);
        assertThat(old)
                .isEqualTo(new KafkaState(
                        Map.of(new TopicPartition("orders", 0), split, new TopicPartition("orders", 1), split),
                        Set.of(new Transaction("orders-tx-0-88", 846, (short) 0)),
                        null,
                        true));
        assertThat(current.splits().values()).extracting(Split::next).containsExactly(50L, 50L);
        assertThat(current.transactions())
                .containsExactlyInAnyOrder(
                        new Transaction("t3-tx-0-3", 2_325, (short) 0), new Transaction("t3-tx-1-3", 2_326, (short) 0));
    }

    @Test
    void compressedStateIsRead() throws IOException {
        KafkaState state = read("kafka/2.3/compressed").kafka();

        assertThat(state.unreadable()).isNull();
        assertThat(state.splits()).hasSize(2);
        assertThat(state.transactions()).hasSize(2);
    }

    @Test
    void anotherConnectorsSplitsAreNotKafkas() throws IOException {
        assertThat(read("metadata/2.3.0/checkpoint").kafka().isEmpty()).isTrue();
    }

    @Test
    void aChangedUidDropsItsStateAndACommitterWithANewIdDoesNot() throws IOException {
        assertThat(dropped("1.20/dropped-uid"))
                .containsExactly(
                        new DataChecked.Operator("b71731f1c0df9c3076c4a455334d0ad6", null, "keyed state", 1_227));
        assertThat(dropped("2.3/dropped-uid"))
                .extracting(DataChecked.Operator::name)
                .containsExactly("count (uid count)");
        assertThat(dropped("1.20/changed-sql")).isEmpty();
    }
}
