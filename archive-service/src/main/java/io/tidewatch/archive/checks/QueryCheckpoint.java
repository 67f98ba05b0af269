package io.tidewatch.archive.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import io.tidewatch.archive.kafka.KafkaState;
import io.tidewatch.archive.storage.Storage;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.RestorePoint.Status;
import io.tidewatch.events.Snapshot;
import io.tidewatch.settings.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What storage holds of one Structured Streaming query.
 *
 * @param snapshot its last committed batch, if that is verified
 * @param reason completes "Query orders ..."
 */
record QueryCheckpoint(
        CheckRequested.Query query, Status status, @Nullable Snapshot snapshot, KafkaState kafka, String reason) {
    private static final int MAX_BYTES = 1 << 20;

    private interface Reader<T> {
        T read(String text) throws IOException;
    }

    static QueryCheckpoint read(Storage storage, CheckRequested.Query query) {
        String path = query.location();
        if (path == null) {
            return without(
                    query,
                    Status.UNVERIFIED,
                    "does not tell its checkpoint location. Add CheckpointPlugin to spark.plugins, or set tidewatch.jobs.NAME.checkpoint-location");
        }
        try {
            Location directory = SnapshotCandidate.location(path);
            if (storage.find(directory.resolve("metadata")).isEmpty()) {
                // Throws if the parent directory is missing too, since this may then be the wrong file system.
                storage.stat(directory.parent());
                return without(
                        query,
                        Status.NONE,
                        "has no checkpoint in " + path + ". It was deleted, or the query writes elsewhere");
            }
            if (!read(storage, directory.resolve("metadata"), QueryLogs::idIn).equals(query.id())) {
                return without(
                        query,
                        Status.UNVERIFIED,
                        "did not write the checkpoint in " + path + ", which has another query id");
            }
            Optional<Storage.Entry> commit = commitsIn(storage, directory).stream()
                    .filter(file -> file.location().name().matches("\\d{1,18}"))
                    .max(comparingLong(QueryCheckpoint::batchOf));
            return commit.isEmpty()
                    ? without(query, Status.NONE, "has committed no batch in " + path)
                    : committed(storage, query, directory, commit.get());
        } catch (IOException e) {
            return without(query, Status.UNVERIFIED, "could not be checked in " + path + ": " + Storage.reason(e));
        }
    }

    private static QueryCheckpoint committed(
            Storage storage, CheckRequested.Query query, Location directory, Storage.Entry commit) throws IOException {
        long batch = batchOf(commit);
        read(storage, commit.location(), QueryLogs::commit);
        KafkaState kafka = read(storage, offsetsOf(directory, batch), QueryLogs::offsetsIn);
        // A restart runs the batch that was begun again, and fails if it cannot read its offsets.
        if (storage.find(offsetsOf(directory, batch + 1)).isPresent()) {
            read(storage, offsetsOf(directory, batch + 1), QueryLogs::offsetsIn);
        }
        return new QueryCheckpoint(
                query,
                Status.VERIFIED,
                new Snapshot(Snapshot.Kind.CHECKPOINT, batch, directory.toString(), commit.modifiedAt(), false),
                kafka,
                "resumes after batch " + batch + " from " + directory);
    }

    /** The offsets that its latest start went on from, and when they were written. Spark keeps them for 100 batches. */
    Optional<Resumed> resumed(Storage storage) {
        Long batch = query.resumedAfter();
        if (batch == null || snapshot == null || snapshot.path() == null) {
            return Optional.empty();
        }
        try {
            Location file = offsetsOf(SnapshotCandidate.location(snapshot.path()), batch);
            return Optional.of(new Resumed(
                    read(storage, file, QueryLogs::offsetsIn),
                    storage.stat(file).modifiedAt()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    record Resumed(KafkaState kafka, Instant writtenAt) {}

    private static QueryCheckpoint without(CheckRequested.Query query, Status status, String reason) {
        return new QueryCheckpoint(query, status, null, KafkaState.NONE, reason);
    }

    private static List<Storage.Entry> commitsIn(Storage storage, Location directory) throws IOException {
        try {
            return storage.list(directory.resolve("commits"));
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private static long batchOf(Storage.Entry file) {
        return Long.parseLong(file.location().name());
    }

    private static Location offsetsOf(Location directory, long batch) {
        return directory.resolve("offsets/" + batch);
    }

    private static <T> T read(Storage storage, Location file, Reader<T> reader) throws IOException {
        byte[] bytes;
        try (InputStream in = storage.open(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        if (bytes.length == 0 || bytes.length > MAX_BYTES) {
            throw new IOException(file + (bytes.length == 0 ? " is empty" : " is larger than 1 MB"));
        }
        try {
            return reader.read(new String(bytes, UTF_8));
        } catch (IOException e) {
            throw new IOException(file + " " + e.getMessage());
        }
    }
}
