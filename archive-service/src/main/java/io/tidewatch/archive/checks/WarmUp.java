package io.tidewatch.archive.checks;

import io.tidewatch.archive.storage.LocalStorage;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.DirectoryUse;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Json;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.CheckpointRetentionPolicy;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.util.FileUtils;

/** Checks an empty checkpoint of its own, so that the first real check loads little code. */
final class WarmUp {
    private static final String JOB_ID = "8de5911717404ac5f88539c247f76c9d";

    private WarmUp() {}

    /** Returns the last answer, as JSON. */
    static String run(int times, Instant now) throws IOException {
        Path root = Files.createTempDirectory("tidewatch-warm-up").toAbsolutePath();
        try {
            Path checkpoint = Files.createDirectories(root.resolve(JOB_ID).resolve("chk-1"));
            CheckpointProperties properties =
                    CheckpointProperties.forCheckpoint(CheckpointRetentionPolicy.RETAIN_ON_FAILURE);
            try (OutputStream file = Files.newOutputStream(checkpoint.resolve("_metadata"))) {
                Checkpoints.storeCheckpointMetadata(new CheckpointMetadata(1, List.of(), List.of(), properties), file);
            }
            String answer = "";
            for (int time = 0; time < times; time++) {
                CheckRequested request = Json.read(Json.write(requestFor(checkpoint, now)), CheckRequested.class);
                answer = Json.write(
                        new RestoreCheck(new LocalStorage(), now).check(request).answer());
            }
            return answer;
        } finally {
            FileUtils.deleteDirectory(root.toFile());
        }
    }

    private static CheckRequested requestFor(Path checkpoint, Instant now) {
        UUID id = UUID.randomUUID();
        Snapshots snapshots =
                new Snapshots(new Snapshot(Snapshot.Kind.CHECKPOINT, 1, "file:" + checkpoint, now, false), null, null);
        var run = new CheckRequested.Traces(
                id, JOB_ID, JobState.FAILED, now, now, now, snapshots, null, now, DirectoryUse.UNKNOWN, null);
        return new CheckRequested(id, "", run, null, false, now, now, List.of(), null);
    }
}
