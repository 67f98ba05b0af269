package io.tidewatch.archive.checks;

import static io.tidewatch.events.RestorePoint.Status.NONE;
import static io.tidewatch.events.RestorePoint.Status.UNVERIFIED;
import static io.tidewatch.events.RestorePoint.Status.VERIFIED;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.archive.storage.AllowListStorage;
import io.tidewatch.archive.storage.LocalStorage;
import io.tidewatch.archive.storage.Storage;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.DirectoryUse;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Json;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.SymbolicLink;
import io.tidewatch.settings.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateBackendHandle.ChangelogStateBackendHandleImpl;
import org.apache.flink.runtime.state.changelog.ChangelogStateHandle;
import org.apache.flink.runtime.state.changelog.ChangelogStateHandleStreamImpl;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On the _metadata files of real clusters. Times are seconds after the run's start. */
class RestoreCheckTest {
    private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
    private static final String JOB = "5f1c2a9be07d4c36a8e1b04f7d93c265";
    private static final List<String> VERTICES =
            List.of("d26ff0dc063f8d3cd6c4a2bd95937d1e", "bc4197a480c92c793190a9f8c0afc54c");
    private static final byte[] WHOLE = sample("1.20.5", "checkpoint");

    @TempDir
    Path root;

    private Storage storage = new LocalStorage();
    private Instant until;
    private JobState state = JobState.FAILED;
    private Instant now = START;
    private Instant end = START;
    private Instant endSeenAt;
    private DirectoryUse use;

    @ParameterizedTest
    @ValueSource(strings = {"1.8.3", "1.13.6", "1.17.2", "1.20.5", "2.3.0"})
    void acceptsEachVersionsMetadataAndRejectsEveryTruncation(String version) throws IOException {
        for (String kind : List.of("checkpoint", "savepoint")) {
            byte[] whole = sample(version, kind);
            assertThat(check(checkpoint(1, 1, whole)).status()).isEqualTo(VERIFIED);
            for (int length = 0; length < whole.length; length++) {
                assertThat(check(checkpoint(1, 1, Arrays.copyOf(whole, length))).status())
                        .as("%d bytes", length)
                        .isEqualTo(NONE);
            }
        }
    }

    @Test
    void findsTheNewerCheckpointWhenTheReportedOneIsDeleted() throws IOException {
        Snapshot polled = checkpoint(9, 9, null);
        checkpoint(10, 10, WHOLE);
        assertVerified(check(polled), "chk-10", false);
    }

    @Test
    void skipsATruncatedOrMissingMetadataFile() throws IOException {
        checkpoint(7, 7, WHOLE);
        Snapshot torn = checkpoint(8, 8, Arrays.copyOf(WHOLE, 229));
        checkpoint(9, 9, null);
        CheckAnswered answer = check(torn);
        assertVerified(answer, "chk-7", true);
        assertThat(answer.reason()).contains("chk-8: its _metadata is cut short");
    }

    @Test
    void trustsStorageOverTheDiscardedFlag() throws IOException {
        assertThat(check(checkpoint(3, 3, null)))
                .extracting(CheckAnswered::status, CheckAnswered::snapshot)
                .containsExactly(NONE, null);
        Snapshot kept = checkpoint(3, 3, WHOLE);
        assertVerified(check(new Snapshot(kept.kind(), 3, kept.path(), kept.completedAt(), true)), "chk-3", false);
    }

    @Test
    void aCheckpointThatFlinkIsAboutToDeleteIsNotOffered() throws IOException {
        Snapshot retainedUnlessFinished = checkpoint(3, 3, WHOLE);
        state = JobState.FINISHED;
        assertThat(check(retainedUnlessFinished).reason()).contains("not retained");
        now = START.plusSeconds(30);
        assertVerified(check(retainedUnlessFinished), "chk-3", false);
    }

    @Test
    void ignoresCheckpointsOfOtherRunsWithTheSameJobId() throws IOException {
        checkpoint(50, -1, WHOLE);
        Snapshot own = checkpoint(2, 2, WHOLE);
        checkpoint(1, 31, WHOLE);
        until = START.plusSeconds(30);
        assertVerified(check(own), "chk-2", false);

        Snapshots later = new Snapshots(checkpoint(2, 32, WHOLE), null, null);
        use = new DirectoryUse(
                false,
                true,
                new DirectoryUse.Ids(0, 4),
                List.of(new DirectoryUse.OtherRun(
                        "orders", DirectoryUse.Order.LATER, new DirectoryUse.Ids(0, 4), later)));
        assertThat(check(own).reason()).contains("a later run with the same job id");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1200, -300, 300, 1200})
    void theStoragesClockChangesNoAnswer(int ahead) throws IOException {
        end = START.plusSeconds(10);
        until = end.plusSeconds(60);
        Snapshot reported = reportedAt(4, checkpoint(4, 4 + ahead, WHOLE));
        assertVerified(check(reported), "chk-4", false);
        checkpoint(5, 5 + ahead, WHOLE);
        assertVerified(check(reported), "chk-5", false);
        Files.delete(root.resolve(JOB + "/chk-4/_metadata"));
        assertVerified(check(reported), "chk-5", false);
    }

    @Test
    void flinksTimeToCleanUpIsCountedOnOurClock() throws IOException {
        state = JobState.FINISHED;
        now = START.plusSeconds(301);
        endSeenAt = START.plusSeconds(300);
        assertThat(check(checkpoint(3, 0, WHOLE)).reason()).contains("not retained");
    }

    @Test
    void withoutASubdirectoryOnlyTheReportedCheckpointIsVerified() throws IOException {
        use = new DirectoryUse(true, true, new DirectoryUse.Ids(0, 12), List.of());
        Snapshots reported = new Snapshots(flat(10, 10), null, null, VERTICES, false);
        flat(500, 11);
        assertVerified(check(reported), "chk-10", false);

        flat(11, 11);
        assertInDoubt(check(reported), "chk-11 may be another job's");
    }

    @Test
    void withoutASubdirectoryAFileWithAnotherTimeOrOtherOperatorsIsNotVerified() throws IOException {
        Snapshot own = flat(10, 10);
        Snapshots ofAnotherProgram = new Snapshots(own, null, null, List.of("c".repeat(32), VERTICES.get(1)), false);
        assertInDoubt(check(ofAnotherProgram), "its operators are not this job's");

        flat(10, 40);
        assertInDoubt(check(new Snapshots(own, null, null, VERTICES, false)), "overwritten it, or the clocks differ");
        assertThat(check(ofAnotherProgram).status()).isEqualTo(NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8.3", "1.13.6", "1.17.2", "1.20.5", "2.3.0"})
    void eachVersionsCheckpointFitsItsJobsVertices(String version) throws IOException {
        Snapshot own = write("chk-1", Snapshot.Kind.CHECKPOINT, 1, 1, sample(version, "checkpoint"));
        assertVerified(check(new Snapshots(own, null, null, VERTICES, false)), "chk-1", false);
    }

    @Test
    void aSavepointThatTheJobRolledBackPastComesLast() throws IOException {
        Snapshot checkpoint = checkpoint(5, 5, WHOLE);
        Snapshot savepoint = write("savepoints/savepoint-1", Snapshot.Kind.SAVEPOINT, 6, 6, WHOLE);
        Snapshots reported = new Snapshots(checkpoint, savepoint, reportedAt(9, checkpoint));
        assertVerified(check(reported), "chk-5", false);

        Files.delete(root.resolve(JOB + "/chk-5/_metadata"));
        assertVerified(check(reported), "savepoint-1", true);
        assertThat(check(reported).reason()).contains("restarted from an older snapshot");
    }

    @Test
    void aPathThatIsTooLongIsNotCalledMemoryAndNothingOlderIsOffered() throws IOException {
        Snapshot savepoint = write("savepoint-1", Snapshot.Kind.SAVEPOINT, 1, 1, WHOLE);
        Snapshot tooLong =
                new Snapshot(Snapshot.Kind.CHECKPOINT, 2, "file:/" + "x".repeat(2_000), START.plusSeconds(2), false);
        Snapshots sent = Json.read(Json.write(new Snapshots(tooLong, savepoint, null)), Snapshots.class);
        assertInDoubt(check(sent), "longer than 2000 characters");
    }

    @Test
    void aChangelogCheckpointIsVerifiedAndTellsWhichFilesItUses() throws IOException {
        Path changes = Files.write(Files.createDirectories(root.resolve("dstl")).resolve("changes"), new byte[9]);
        StreamStateHandle file = new FileStateHandle(new org.apache.flink.core.fs.Path("file:" + changes), 9);
        KeyGroupRange keys = KeyGroupRange.of(0, 127);
        ChangelogStateHandle log =
                new ChangelogStateHandleStreamImpl(List.of(Tuple2.of(file, 0L)), keys, 9, 9, "filesystem");
        OperatorState operator = new OperatorState(null, null, new OperatorID(), 1, 128);
        operator.putState(
                0,
                OperatorSubtaskState.builder()
                        .setManagedKeyedState(
                                new ChangelogStateBackendHandleImpl(List.of(), List.of(log), keys, 1, 1, 9))
                        .build());
        ByteArrayOutputStream metadata = new ByteArrayOutputStream();
        Checkpoints.storeCheckpointMetadata(new CheckpointMetadata(1, List.of(operator), List.of()), metadata);

        Snapshot reported = checkpoint(1, 1, metadata.toByteArray());
        assertThat(check(reported))
                .extracting(CheckAnswered::status, CheckAnswered::changelog)
                .containsExactly(VERIFIED, true);
        assertThat(check(reported).uses()).contains("file:" + changes.getParent());
        Files.delete(changes);
        assertThat(check(reported).status()).isEqualTo(NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gs", "abfs", "oss"})
    void aFileSystemThatIsNotConfiguredNamesTheSettingAndTheJar(String scheme) {
        storage = new AllowListStorage(List.of());
        assertThat(check(new Snapshot(Snapshot.Kind.CHECKPOINT, 1, scheme + "://bucket/c/chk-1", START, false))
                        .reason())
                .contains("tidewatch.restore-points.filesystems", "the jar for " + scheme + ":");
    }

    @Test
    void aSymbolicLinkOnTheWayIsNamedWithWhereItLeads() throws IOException {
        Snapshot reported = checkpoint(1, 1, WHOLE);
        assertThat(check(reported).link()).isNull();

        Path elsewhere = Files.move(root.resolve(JOB), root.resolve("elsewhere"));
        Files.createSymbolicLink(root.resolve(JOB), elsewhere);

        assertThat(check(reported).link())
                .isEqualTo(new SymbolicLink("file:" + root.resolve(JOB), "file:" + elsewhere + "/chk-1/_metadata"));
    }

    @Test
    void aNewerSavepointWinsAndAnOlderOneIsMarked() throws IOException {
        Snapshot savepoint =
                write("savepoints/savepoint-1", Snapshot.Kind.SAVEPOINT, 1, 5, sample("2.3.0", "savepoint"));
        assertVerified(check(new Snapshots(checkpoint(4, 4, WHOLE), savepoint, null)), "savepoint-1", false);
        Files.delete(root.resolve(JOB + "/chk-4/_metadata"));
        assertVerified(check(new Snapshots(checkpoint(6, 6, null), savepoint, null)), "savepoint-1", true);
    }

    @Test
    void offersTheRestoredSnapshotUntilTheJobWritesItsOwn() throws IOException {
        Snapshots restored =
                new Snapshots(null, null, write("b".repeat(32) + "/chk-90", Snapshot.Kind.CHECKPOINT, 90, -99, WHOLE));
        assertVerified(check(restored), "chk-90", false);
        checkpoint(91, 1, WHOLE);
        assertVerified(check(restored), "chk-91", false);
    }

    @Test
    void anEarlierRunCountsOnlyIfThisOneNeverHadASnapshot() throws IOException {
        Snapshot old = write("b".repeat(32) + "/chk-5", Snapshot.Kind.CHECKPOINT, 5, -50, WHOLE);
        CheckRequested.Traces earlier = new CheckRequested.Traces(
                UUID.randomUUID(),
                "b".repeat(32),
                JobState.FAILED,
                START,
                START.minusSeconds(99),
                START,
                new Snapshots(old, null, null),
                null,
                null,
                null,
                null);
        assertVerified(check(Snapshots.NONE, earlier), "chk-5", true);
        checkpoint(1, 1, new byte[0]);
        assertThat(check(Snapshots.NONE, earlier).status()).isEqualTo(NONE);
    }

    @Test
    void doesNotFallBackWhenTheCheckpointRootIsMissing() throws IOException {
        Snapshot savepoint = write("savepoint-1", Snapshot.Kind.SAVEPOINT, 1, 1, WHOLE);
        Snapshot elsewhere = new Snapshot(
                Snapshot.Kind.CHECKPOINT,
                2,
                "file:" + root + "/unmounted/" + JOB + "/chk-2",
                START.plusSeconds(2),
                false);
        assertThat(check(new Snapshots(elsewhere, savepoint, null)).status()).isEqualTo(UNVERIFIED);
    }

    @Test
    void doesNotFallBackWhenANewerSnapshotIsUnreadable() throws IOException {
        Snapshot older = checkpoint(1, 1, WHOLE);
        checkpoint(2, 2, ByteBuffer.wrap(WHOLE.clone()).putInt(4, 99).array());
        assertThat(check(older).status()).isEqualTo(UNVERIFIED);
    }

    @Test
    void noOtherClassIsDeserialized() throws IOException {
        int stream = new String(WHOLE, StandardCharsets.ISO_8859_1).indexOf("\u00ac\u00ed\u0000\u0005");
        ByteArrayOutputStream forged = new ByteArrayOutputStream();
        forged.write(WHOLE, 0, stream);
        try (ObjectOutputStream objects = new ObjectOutputStream(forged)) {
            objects.writeObject(new ArrayList<String>());
        }
        assertThat(check(checkpoint(1, 1, forged.toByteArray())).reason()).contains("REJECTED");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hdfs://stranger:8020/c/chk-1",
                "s3://bucket/c/chk-1",
                "ROOT/allowed/../c/chk-1",
                "ROOT/allowed-not/c/chk-1"
            })
    void aPathThatIsNotConfiguredIsNeverOpened(String path) {
        // With nothing behind the guard, any access would throw.
        storage = new AllowListStorage(
                List.of(new AllowListStorage.Root(Location.parse(root + "/allowed"), new AllowListStorage(null))));
        CheckAnswered answer =
                check(new Snapshot(Snapshot.Kind.CHECKPOINT, 1, path.replace("ROOT", "file:" + root), START, false));
        assertThat(answer.status()).isEqualTo(UNVERIFIED);
        assertThat(answer.reason()).contains("not on a configured file system");
    }

    private static void assertVerified(CheckAnswered answer, String name, boolean older) {
        assertThat(answer.status()).as(answer.reason()).isEqualTo(VERIFIED);
        assertThat(answer.snapshot().path()).endsWith("/" + name);
        assertThat(answer.older()).isEqualTo(older);
    }

    private static void assertInDoubt(CheckAnswered answer, String reason) {
        assertThat(answer.status()).isEqualTo(UNVERIFIED);
        assertThat(answer.snapshot()).isNull();
        assertThat(answer.reason()).contains(reason);
    }

    private static Snapshot reportedAt(int second, Snapshot written) {
        return new Snapshot(written.kind(), written.checkpointId(), written.path(), START.plusSeconds(second), false);
    }

    private Snapshot flat(int number, int second) throws IOException {
        return write("chk-" + number, Snapshot.Kind.CHECKPOINT, number, second, WHOLE);
    }

    private CheckAnswered check(Snapshot checkpoint) {
        return check(new Snapshots(checkpoint, null, null));
    }

    private CheckAnswered check(Snapshots reported) {
        return check(reported, null);
    }

    private CheckAnswered check(Snapshots reported, CheckRequested.Traces earlier) {
        var run = new CheckRequested.Traces(
                UUID.randomUUID(), JOB, state, end, START, until, reported, "file:" + root, endSeenAt, use, null);
        return new RestoreCheck(storage, now)
                .check(new CheckRequested(
                        UUID.randomUUID(), "east", run, earlier, false, START, START, List.of(), null))
                .answer();
    }

    private Snapshot checkpoint(int number, int second, byte[] metadata) throws IOException {
        return write(JOB + "/chk-" + number, Snapshot.Kind.CHECKPOINT, number, second, metadata);
    }

    private Snapshot write(String name, Snapshot.Kind kind, int number, int second, byte[] metadata)
            throws IOException {
        Path directory = Files.createDirectories(root.resolve(name));
        if (metadata != null) {
            Files.setLastModifiedTime(
                    Files.write(directory.resolve("_metadata"), metadata), FileTime.from(START.plusSeconds(second)));
        }
        return new Snapshot(kind, number, "file:" + directory, START.plusSeconds(second), false);
    }

    private static byte[] sample(String version, String kind) {
        try (InputStream in =
                RestoreCheckTest.class.getResourceAsStream("/metadata/" + version + "/" + kind + "/_metadata")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
