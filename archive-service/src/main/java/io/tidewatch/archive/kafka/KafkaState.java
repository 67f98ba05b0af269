package io.tidewatch.archive.kafka;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot holds of Kafka's connector.
 *
 * @param splits where each partition is read on. Of two sources that read one partition, the one that is further behind.
 * @param unreadable why a part of it could not be read
 * @param hasStartMode a restore goes to the source's start mode where an offset is gone, as Flink's does
 */
public record KafkaState(
        Map<TopicPartition, Split> splits,
        Set<Transaction> transactions,
        @Nullable String unreadable,
        boolean hasStartMode) {
    public static final KafkaState NONE = new KafkaState(Map.of(), Set.of(), null, true);

    /** {@code stop} is the first offset that is not read, for a bounded source. */
    public record Split(long next, long stop) {}

    /** The sink had written it, and was to commit it once the snapshot was complete. */
    public record Transaction(String id, long producerId, short epoch) {}

    public boolean isEmpty() {
        return splits.isEmpty() && transactions.isEmpty();
    }

    public Set<String> topics() {
        Set<String> topics = new TreeSet<>();
        splits.keySet().forEach(partition -> topics.add(partition.topic()));
        return topics;
    }
}
