package io.tidewatch.archive.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewatch.archive.kafka.KafkaState.Split;
import io.tidewatch.archive.kafka.KafkaState.Transaction;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyFramedInputStream;

/**
 * Reads the splits of Kafka's source and the committables of its sink from operator state. Other connectors use the same state
 * names, so an element counts only if its layout fits to the last byte.
 */
public final class KafkaStateReader {
    public static final String SOURCE = "SourceReaderState";
    public static final String COMMITTER = "streaming_committer_raw_states";

    private static final int MAX_PARTITIONS = 20_000;
    private static final int MAX_TRANSACTIONS = 2_000;
    private static final int MAX_ELEMENT = 1 << 20;
    /** For all elements of a snapshot, once they are decompressed. */
    private static final long MAX_BYTES = 64 << 20;

    private static final int COMMITTABLES_MAGIC = 0xb91f252c;
    private static final byte[] SNAPPY = {(byte) 0xff, 6, 0, 0, 's', 'N', 'a', 'P', 'p', 'Y'};
    private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,249}");

    private final Map<TopicPartition, Split> splits = new HashMap<>();
    private final Set<Transaction> transactions = new LinkedHashSet<>();
    private @Nullable String unreadable;
    private long bytesRead;

    /** Reads one state of one subtask. {@code positions} are where its elements start in {@code stream}. */
    public void read(String state, byte[] stream, long[] positions) {
        boolean compressed = hasSnappyHeader(stream);
        for (long position : positions) {
            if (bytesRead > MAX_BYTES || splits.size() > MAX_PARTITIONS || transactions.size() > MAX_TRANSACTIONS) {
                fail("it holds more than 20,000 partitions, 2,000 transactions or 64 MB of them");
                return;
            }
            try {
                ByteBuffer element = element(stream, position, compressed);
                int version = element.getInt();
                ByteBuffer payload = part(element);
                if (state.equals(SOURCE)) {
                    readSplit(version, payload);
                } else {
                    readCommittables(version, payload);
                }
            } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
                fail("its state " + state + " is damaged, too large, or of an unknown version");
                return;
            }
        }
    }

    /** What has been read may then not be all. */
    public void fail(String reason) {
        unreadable = unreadable == null ? reason : unreadable;
    }

    public KafkaState state() {
        return new KafkaState(splits, transactions, unreadable, true);
    }

    /** Flink starts the compressed part after the stream's header, and ends a frame before each element. */
    private static boolean hasSnappyHeader(byte[] stream) {
        for (int at = 0; at + SNAPPY.length <= stream.length; at++) {
            if (stream[at] == SNAPPY[0] && Arrays.equals(stream, at, at + SNAPPY.length, SNAPPY, 0, SNAPPY.length)) {
                return true;
            }
        }
        return false;
    }

    private ByteBuffer element(byte[] stream, long position, boolean compressed) throws IOException {
        if (position < 0 || position >= stream.length) {
            throw new IOException("outside its stream");
        }
        InputStream rest = new ByteArrayInputStream(stream, (int) position, stream.length - (int) position);
        try (DataInputStream in = new DataInputStream(
                compressed
                        ? new SnappyFramedInputStream(new SequenceInputStream(new ByteArrayInputStream(SNAPPY), rest))
                        : rest)) {
            int length = in.readInt();
            if (length < 0 || length > MAX_ELEMENT) {
                throw new IOException("too large");
            }
            // Each element costs some time, however short it is.
            bytesRead += length + 256L;
            return ByteBuffer.wrap(in.readNBytes(length));
        }
    }

    private void readSplit(int version, ByteBuffer split) {
        if (split.remaining() < Short.BYTES || split.remaining() != 22 + split.getShort(split.position())) {
            return;
        }
        String topic = text(split);
        int partition = split.getInt();
        long next = split.getLong();
        long stop = split.getLong();
        if (!TOPIC.matcher(topic).matches() || partition < 0 || next < -3) {
            return;
        }
        if (version != 0) {
            fail("its splits have version " + version + ", which is not known");
        }
        // Below 0 it is a start mode: no record has been read, and the restored job looks the offset up anew.
        if (next >= 0) {
            splits.merge(
                    new TopicPartition(topic, partition),
                    new Split(next, stop < 0 ? Long.MAX_VALUE : stop),
                    (one, other) -> one.next() <= other.next() ? one : other);
        }
    }

    private void readCommittables(int version, ByteBuffer collector) {
        if (version != 2 || collector.getInt() != COMMITTABLES_MAGIC) {
            throw new IllegalArgumentException("an unknown version");
        }
        forEach(collector, (checkpointVersion, checkpoint) -> {
            // Its id, and from version 1 on the number of subtasks.
            checkpoint.position(checkpoint.position() + Long.BYTES + (checkpointVersion >= 1 ? Integer.BYTES : 0));
            forEach(checkpoint, (subtaskVersion, subtask) -> {
                subtask.position(subtask.position() + (subtaskVersion >= 1 ? Integer.BYTES : 0));
                forEach(subtask, (unused, request) -> readCommittable(request.getInt(), part(request)));
            });
        });
    }

    private void readCommittable(int version, ByteBuffer committable) {
        if (version != 1
                || committable.remaining() < 13
                || committable.remaining() != 12 + committable.getShort(committable.position() + 10)) {
            return;
        }
        short epoch = committable.getShort();
        long producerId = committable.getLong();
        String id = text(committable);
        if (epoch >= 0 && producerId >= 0 && id.chars().noneMatch(Character::isISOControl)) {
            transactions.add(new Transaction(id, producerId, epoch));
        }
    }

    /** A list is a version, a count, and each item with its length. */
    private static void forEach(ByteBuffer list, BiConsumer<Integer, ByteBuffer> reader) {
        int version = list.getInt();
        if (version < 0 || version > 2) {
            throw new IllegalArgumentException("an unknown version");
        }
        for (int left = list.getInt(); left != 0; left--) {
            reader.accept(version, part(list));
        }
    }

    private static ByteBuffer part(ByteBuffer whole) {
        int length = whole.getInt();
        ByteBuffer part = whole.slice(whole.position(), length);
        whole.position(whole.position() + length);
        return part;
    }

    private static String text(ByteBuffer from) {
        byte[] bytes = new byte[Short.toUnsignedInt(from.getShort())];
        from.get(bytes);
        return new String(bytes, UTF_8);
    }
}
