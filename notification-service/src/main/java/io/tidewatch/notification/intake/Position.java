package io.tidewatch.notification.intake;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** How far a partition has been applied: the last offset, and the latest timestamp of any record up to it. */
public record Position(String topic, int partition, long lastOffset, long lastTimestamp, Ahead ahead) {

    /** By offset, the timestamps of later records that were applied ahead of their turn. */
    public record Ahead(Map<Long, Long> timestamps) {}

    /**
     * @param fresh the records that had not been applied
     * @param gap records before one of them have never been applied
     */
    record Move(Position to, List<ConsumerRecord<?, ?>> fresh, boolean gap) {}

    static Position start(String topic, int partition) {
        return new Position(topic, partition, -1, -1, new Ahead(Map.of()));
    }

    /** The offset alone would skip the new records of a topic that was deleted and created again, so the timestamp counts too. */
    Move over(List<? extends ConsumerRecord<?, ?>> records, boolean aheadOfTheirTurn) {
        long offset = lastOffset;
        long timestamp = lastTimestamp;
        Map<Long, Long> applied = new HashMap<>(ahead.timestamps());
        List<ConsumerRecord<?, ?>> fresh = new ArrayList<>();
        boolean gap = false;
        for (ConsumerRecord<?, ?> record : records) {
            if (record.offset() <= offset && record.timestamp() <= timestamp) {
                continue;
            }
            if (!Objects.equals(applied.get(record.offset()), record.timestamp())) {
                fresh.add(record);
            }
            if (aheadOfTheirTurn) {
                applied.put(record.offset(), record.timestamp());
            } else {
                applied.remove(record.offset());
                gap |= record.offset() > offset + 1;
                offset = record.offset();
                timestamp = Math.max(timestamp, record.timestamp());
            }
        }
        return new Move(new Position(topic, partition, offset, timestamp, new Ahead(applied)), fresh, gap);
    }
}
