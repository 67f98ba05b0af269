package io.tidewatch.archive.checks;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.archive.kafka.KafkaState;
import io.tidewatch.archive.storage.Storage;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Text;
import io.tidewatch.settings.Location;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.CheckpointRetentionPolicy;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.jspecify.annotations.Nullable;

/** Loads a {@code _metadata} file with Flink's own reader, which is the proof that it is whole. */
final class MetadataReader {
    static final int MAX_BYTES = 64 << 20;

    /** The file holds Java-serialized objects, and any job can write one. These are all that Flink puts there. */
    private static final String ALLOWED = "maxdepth=8;maxarray=1000;java.lang.Enum;"
            + "org.apache.flink.runtime.checkpoint.CheckpointProperties;"
            + "org.apache.flink.runtime.checkpoint.CheckpointType;"
            + "org.apache.flink.runtime.checkpoint.SavepointType;"
            + "org.apache.flink.runtime.checkpoint.SavepointType$PostCheckpointAction;"
            + "org.apache.flink.runtime.checkpoint.SnapshotType$SharingFilesStrategy;"
            + "org.apache.flink.core.execution.SavepointFormatType;!*";

    /** A file up to this size takes no permits, so that it never waits behind a large one on storage that hangs. */
    private static final int SMALL_BYTES = 1 << 20;

    /**
     * The reader looks up the snapshot's place with Flink's own file systems, and takes any file for it without opening
     * that. Every JVM has this one.
     */
    private static final String PLACEHOLDER = "file:" + Path.of(System.getProperty("java.home"), "lib", "modules");

    /** Bounds the bytes of all larger files that are in memory at once. */
    private static final Semaphore MEMORY_PERMITS = new Semaphore(MAX_BYTES, true);

    static {
        // Flink opens its own object streams, so only the JVM's filter reaches them. Nothing else here uses one.
        ObjectInputFilter.Config.setSerialFilter(ObjectInputFilter.Config.createFilter(ALLOWED));
    }

    /**
     * What a snapshot says of itself.
     *
     * @param files the state files that it needs, each with the least size that it must have
     * @param deletedAt the outcomes of its job at which Flink deletes it. Formats 2 and 3 do not say.
     * @param operators empty for format 2, which leaves out those without state
     */
    record Contents(
            long checkpointId,
            Map<Location, Long> files,
            Set<JobState> deletedAt,
            Set<String> operators,
            boolean changelog,
            List<DataChecked.Operator> withState,
            KafkaState kafka) {}

    private MetadataReader() {}

    static Contents read(Storage storage, Storage.Entry file) throws IOException {
        if (file.size() > MAX_BYTES) {
            throw new IOException("its _metadata is larger than " + (MAX_BYTES >> 20) + " MB");
        }
        int size = (int) file.size();
        int permits = size <= SMALL_BYTES ? 0 : size;
        if (permits > 0) {
            MEMORY_PERMITS.acquireUninterruptibly(permits);
        }
        try (InputStream in = storage.open(file.location())) {
            byte[] bytes = in.readNBytes(size);
            CheckpointMetadata metadata = load(bytes);
            StateFiles state = StateFiles.of(metadata, file.location().parent());
            return new Contents(
                    metadata.getCheckpointId(),
                    state.files(),
                    deletedAt(metadata.getCheckpointProperties()),
                    ByteBuffer.wrap(bytes).getInt(Integer.BYTES) < 3 ? Set.of() : operators(metadata),
                    state.changelog(),
                    OperatorStates.withState(metadata),
                    OperatorStates.kafka(metadata, storage, file.location().parent()));
        } finally {
            MEMORY_PERMITS.release(permits);
        }
    }

    private static Set<String> operators(CheckpointMetadata metadata) {
        return metadata.getOperatorStates().stream()
                .map(operator -> operator.getOperatorID().toHexString())
                .collect(toSet());
    }

    private static Set<JobState> deletedAt(@Nullable CheckpointProperties properties) {
        return Stream.of(CheckpointRetentionPolicy.values())
                .filter(policy -> CheckpointProperties.forCheckpoint(policy).equals(properties))
                .map(policy -> switch (policy) {
                    case RETAIN_ON_CANCELLATION -> Set.of(JobState.FINISHED);
                    case RETAIN_ON_FAILURE -> Set.of(JobState.FINISHED, JobState.CANCELED);
                    case NEVER_RETAIN_AFTER_TERMINATION ->
                        Set.of(JobState.FINISHED, JobState.CANCELED, JobState.FAILED);
                })
                .findFirst()
                .orElse(Set.of());
    }

    private static CheckpointMetadata load(byte[] bytes) throws IOException {
        if (bytes.length < Integer.BYTES || ByteBuffer.wrap(bytes).getInt() != Checkpoints.HEADER_MAGIC_NUMBER) {
            throw new DamagedSnapshotException("its _metadata is empty, or is not Flink's");
        }
        EofTrackingStream in = new EofTrackingStream(bytes);
        try {
            return Checkpoints.loadCheckpointMetadata(
                    new DataInputStream(in), MetadataReader.class.getClassLoader(), PLACEHOLDER);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError | LinkageError e) {
            // Errors are caught too, because Flink's reader trusts any length and any depth that the file gives.
            if (in.reachedEof) {
                throw new DamagedSnapshotException("its _metadata is cut short");
            }
            // It may be a format that is newer than our reader.
            throw new IOException("its _metadata cannot be read: " + Text.reason(e));
        }
    }

    /** Records whether the reader read past the end, which means that the file is truncated. */
    private static final class EofTrackingStream extends ByteArrayInputStream {
        boolean reachedEof;

        EofTrackingStream(byte[] bytes) {
            super(bytes);
        }

        @Override
        public synchronized int read() {
            return note(super.read());
        }

        @Override
        public synchronized int read(byte[] into, int offset, int length) {
            return note(super.read(into, offset, length));
        }

        private int note(int result) {
            reachedEof |= result < 0;
            return result;
        }
    }
}
