package io.tidewatch.notification.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.events.Stamp;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record with its event.
 *
 * @param event null if the record cannot be read, or has a type that its consumer ignores
 * @param unreadable why it cannot be read
 */
record ReadRecord<T>(
        ConsumerRecord<byte[], byte[]> record,
        @Nullable T event,
        @Nullable String unreadable,
        Origin origin) {

    /**
     * What its {@link Backlog} must know of an event. A topic whose events name no source takes their key for it.
     *
     * @param changes how many failures take as long to store. 0 unless it is a change of state.
     */
    record Origin(
            String source, Kind kind, int changes, @Nullable Stamp stamp) {
        Origin(String source, Kind kind, @Nullable Stamp stamp) {
            this(source, kind, kind == Kind.STATE_CHANGE ? 1 : 0, stamp);
        }
    }

    enum Kind {
        /** Such as a running job's next checkpoint. */
        ROUTINE,
        /** Such as a failure. */
        STATE_CHANGE,
        /** It must follow all that came before it, as a heartbeat must. */
        IN_ORDER
    }

    String key() {
        return keyOf(record);
    }

    static String keyOf(ConsumerRecord<byte[], byte[]> record) {
        return record.key() == null ? "" : new String(record.key(), UTF_8);
    }

    int bytes() {
        return Math.max(0, record.serializedValueSize());
    }
}
