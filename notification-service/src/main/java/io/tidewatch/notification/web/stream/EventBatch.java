package io.tidewatch.notification.web.stream;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.EventType;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** All events of a partition from offset {@code from} to before {@code to}. */
record EventBatch(Partition partition, long from, long to, List<Item> items) {

    /** {@code json} is the whole CloudEvent, on one line. {@code labels} are those of each job that it is about. */
    record Item(long offset, EventType type, JsonNode data, String json, Supplier<List<Map<String, String>>> labels) {}

    /** What to send, and where the subscriber is after it. */
    record Output(Buffer text, Offsets after) {}

    /** A subscriber takes only what follows on from where it is, so it sees each event once and in order. */
    static Output output(List<EventBatch> batches, EventFilter filter, Offsets before) {
        StringBuilder text = new StringBuilder();
        Offsets offsets = before;
        for (EventBatch batch : batches) {
            long next = offsets.next().getOrDefault(batch.partition, -1L);
            if (next < batch.from || next >= batch.to) {
                continue;
            }
            for (Item item : batch.items) {
                if (item.offset() >= next && filter.passes(item)) {
                    text.append(frame(
                            item.type().wireName(), item.json(), offsets.with(batch.partition, item.offset() + 1)));
                }
            }
            offsets = offsets.with(batch.partition, batch.to);
        }
        return new Output(Buffer.buffer(text.toString()), offsets);
    }

    /** The id is last, so that a client never has the id of an event that was cut short. */
    static String frame(String event, String data, Offsets id) {
        return "event: " + event + "\ndata: " + data + "\nid: " + id.encode() + "\n\n";
    }
}
