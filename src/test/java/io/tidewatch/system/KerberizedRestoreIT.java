package io.tidewatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.hadoop.HadoopProfile;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.HadoopCluster;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.Kdc;
import io.tidewatch.stack.Server;
import io.tidewatch.system.rig.Archives;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Restore points of real Flink jobs on a real Kerberized HDFS, with a second, plain HDFS beside it. */
@Tag("slow")
@ParameterizedClass
@EnumSource(FlinkVersion.class)
class KerberizedRestoreIT {
    private static Kdc kdc;
    private static HadoopCluster lake;
    private static HadoopCluster pond;
    private static HadoopProfile admin;
    private static FlinkCluster flink;
    private static Rig rig;

    @Parameter
    FlinkVersion version;

    @BeforeAll
    static void startHadoop() throws IOException {
        var directory = Stores.directory("hadoop");
        kdc = new Kdc(Stores.HOME, directory.resolve("kdc"), List.of("alice", "tidewatch"));
        Stores.start(kdc);
        lake = new HadoopCluster(Stores.HOME, directory.resolve("lake"), Optional.of(kdc));
        pond = new HadoopCluster(Stores.HOME, directory.resolve("pond"), Optional.empty());
        Stores.start(lake, pond);
        System.setProperty("java.security.krb5.conf", kdc.krb5Conf().toString());
        admin = new HadoopProfile(
                "admin", Optional.of(lake.confDir()), Optional.of("hadoop/localhost"), Optional.of(kdc.keytab()));
        makeForAlice("/");
    }

    @AfterAll
    static void stopHadoop() {
        Stream.of(lake, pond, kdc).forEach(Server::close);
    }

    @BeforeParameterizedClassInvocation
    static void start(FlinkVersion version) throws IOException {
        String root = lake.uri() + "/" + version.name();
        makeForAlice(root);
        makeForAlice(root + "/archives");
        rig = new Rig("kerberos", Map.of("KRB5_CONFIG", kdc.krb5Conf().toString()));
        flink = new FlinkCluster(
                version,
                Stores.HOME,
                rig.directory.resolve("flink"),
                Map.of(
                        "execution.checkpointing.dir",
                        root + "/checkpoints",
                        "execution.checkpointing.savepoint-dir",
                        root + "/savepoints",
                        "execution.checkpointing.data-inline-threshold",
                        "0",
                        "jobmanager.archive.fs.dir",
                        root + "/archives",
                        "security.kerberos.login.principal",
                        "alice",
                        "security.kerberos.login.keytab",
                        kdc.keytab().toString(),
                        "security.delegation.tokens.enabled",
                        "false"),
                Map.of(
                        "HADOOP_CONF_DIR",
                        lake.confDir().toString(),
                        "JAVA_TOOL_OPTIONS",
                        "-Djava.security.krb5.conf=" + kdc.krb5Conf()));
        Stores.start(flink);
        rig.set("hadoop.lake.conf-dir", lake.confDir().toString())
                .set("hadoop.lake.principal", "tidewatch@" + Kdc.REALM)
                .set("hadoop.lake.keytab", kdc.keytab().toString())
                .set("hadoop.pond.conf-dir", pond.confDir().toString())
                .source("east", flink.url())
                .set("sources.east.hadoop", "lake")
                .set("archives.dirs.lake.uri", "hdfs:///" + version.name() + "/archives")
                .set("archives.dirs.lake.hadoop", "lake")
                .set("archives.dirs.pond.uri", "hdfs:///")
                .set("archives.dirs.pond.hadoop", "pond")
                .set("archives.refresh-interval", "1s")
                .start();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        rig.close();
        flink.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancelled", "failed", "killed"})
    void tenOfTenAnswersAreTheNewestWholeCheckpointAndItRestores(String ending) {
        List<JobPlan> plans = IntStream.range(0, 10)
                .mapToObj(n -> n < 2 ? rocksDb(ending + n) : JobPlan.named(ending + n))
                .toList();
        List<FlinkJob> jobs = plans.stream().map(flink::submit).toList();
        jobs.parallelStream().forEach(FlinkJob::awaitCheckpoint);
        jobs.forEach(job -> rig.api.awaitState(job.id(), "RUNNING"));
        switch (ending) {
            case "cancelled" -> jobs.forEach(FlinkJob::cancel);
            case "failed" -> jobs.forEach(job -> job.fail("Boom"));
            default -> {
                flink.close();
                Stores.start(flink);
            }
        }

        for (FlinkJob job : jobs) {
            rig.api.awaitRun(job.id(), run -> run.hasNonNull("endedAt"));
            JsonNode point = point(job.id());
            assertThat(point.path("status").asText() + " " + point.path("older"))
                    .as(point.toString())
                    .isEqualTo("verified false");
            assertThat(point.path("path").asText()).isEqualTo(highestWithMetadata(job));
            if (ending.equals("failed")) {
                assertThat(Wait.forOne(() -> rig.hook.about(job.id()))
                                .alert()
                                .at("/restorePoint/command")
                                .asText())
                        .isEqualTo("flink run -s " + highestWithMetadata(job));
            }
        }
        assertRestores(plans.get(0));
        assertRestores(plans.get(9));
    }

    static Stream<JobPlan> kindsOfState() {
        return Stream.of(
                JobPlan.named("heap"),
                rocksDb("rocksdb"),
                JobPlan.named("unaligned").with("execution.checkpointing.unaligned.enabled", "true"),
                rocksDb("merged").with("execution.checkpointing.file-merging.enabled", "true"),
                // Its files stay open from one checkpoint to the next.
                JobPlan.named("merged-across")
                        .with("execution.checkpointing.file-merging.enabled", "true")
                        .with("execution.checkpointing.file-merging.across-checkpoint-boundary", "true"));
    }

    @ParameterizedTest
    @MethodSource("kindsOfState")
    void eachStateFileIsNeeded(JobPlan plan) {
        FlinkJob job = flink.submit(plan);
        job.awaitCheckpoint();
        JsonNode live = point(job.id());
        assertThat(live.path("status").asText() + live.path("mayBeRunning") + live.path("command"))
                .as(live.toString())
                .isEqualTo("verifiedtruenull");
        end(job);
        JsonNode ended = point(job.id());
        assertThat(ended.path("status").asText())
                .as(ended + " " + filesUnder(new Path(highestWithMetadata(job)).getParent()))
                .isEqualTo("verified");
        Path checkpoint = new Path(ended.path("path").asText());

        // Each file in turn goes missing. A merged file that the last checkpoint does not use may be left over.
        List<Path> stateFiles = filesUnder(checkpoint.getParent()).stream()
                .filter(file -> !file.getName().equals("_metadata"))
                .toList();
        List<Path> needed = stateFiles.stream()
                .filter(file -> {
                    hdfs(files -> files.rename(file, new Path("/hidden")));
                    JsonNode point = point(job.id());
                    hdfs(files -> files.rename(new Path("/hidden"), file));
                    return point.path("status").asText().equals("none")
                            && point.path("reason").asText().contains(file.getName() + " is missing");
                })
                .toList();
        assertThat(needed)
                .isNotEmpty()
                .containsAll(stateFiles.stream()
                        .filter(file -> file.getParent().equals(checkpoint))
                        .toList());

        // And no other file is: it restores without them.
        stateFiles.stream()
                .filter(file -> !needed.contains(file))
                .forEach(file -> hdfs(files -> files.delete(file, false)));
        assertRestores(plan);
    }

    @Test
    void aSavepointRestoresAndIsTheAnswerUntilTheRestoredJobHasItsOwn() {
        FlinkJob job = flink.submit(rocksDb("stopped"));
        job.awaitCheckpoint();
        String savepoint = job.savepoint(true);
        rig.api.awaitRun(job.id(), run -> run.hasNonNull("endedAt") && run.hasNonNull("lastSavepoint"));
        assertThat(point("stopped").path("command").asText()).isEqualTo("flink run -s " + savepoint);

        FlinkJob restored = flink.submit(rocksDb("stopped").withoutCheckpoints().restoredFrom(savepoint));
        assertThat(restored.awaitFirstCount()).isPositive();
        end(restored);
        // So short a run can be archived before it is polled. Until then, its cluster is not known.
        rig.api.awaitRun(
                restored.id(),
                run -> run.hasNonNull("restoredFrom")
                        && run.path("cluster").asText().equals("east"));
        JsonNode point = point("stopped");
        assertThat(List.of("status", "kind", "older", "path"))
                .map(field -> point.path(field).asText())
                .containsExactly("verified", "savepoint", "false", savepoint);
    }

    @Test
    void fallsBackFromTruncatedMetadataButNotFromAForbiddenRoot() {
        FlinkJob job = flink.submit(JobPlan.named("torn"));
        job.awaitCheckpoint();
        end(job);
        String newest = highestWithMetadata(job);
        // What a kill leaves of a next checkpoint, where Flink writes its _metadata in place.
        Path torn = new Path(new Path(newest).getParent(), "chk-9999");
        hdfs(files -> {
            try (InputStream whole = files.open(new Path(newest, "_metadata"));
                    FSDataOutputStream out = files.create(new Path(torn, "_metadata"))) {
                out.write(whole.readNBytes(229));
            }
            return null;
        });
        JsonNode point = point("torn");
        assertThat(point.path("status").asText() + " " + point.path("path").asText())
                .isEqualTo("verified " + newest);
        assertThat(point.path("reason").asText()).contains(torn + ": its _metadata is cut short");

        chmod(new Path(newest).getParent().getParent(), "700");
        JsonNode denied = point("torn");
        chmod(new Path(newest).getParent().getParent(), "755");
        assertThat(denied.path("status").asText()).isEqualTo("unverified");
        assertThat(denied.path("reason").asText()).contains("no permission");
    }

    @Test
    void leftoversKnowsThatALiveJobUsesADeadJobsFiles() throws Exception {
        FlinkJob kept = flink.submit(JobPlan.named("kept"));
        kept.awaitCheckpoint();
        end(kept);
        assertThat(point("kept").path("status").asText()).isEqualTo("verified");
        FlinkJob unused = flink.submit(JobPlan.named("chain"));
        unused.awaitCheckpoint();
        end(unused);
        FlinkJob dead = flink.submit(rocksDb("chain"));
        dead.awaitCheckpoint();
        end(dead);
        // It claims the files, and never compacts them away.
        FlinkJob live = flink.submit(rocksDb("chain")
                .with("state.backend.rocksdb.compaction.style", "NONE")
                .with("execution.state-recovery.claim-mode", "CLAIM")
                .restoredFrom(point("chain").path("path").asText()));
        live.awaitCheckpoint();
        rig.api.awaitRun(live.id(), run -> run.hasNonNull("lastCheckpoint"));

        List<String> lines =
                Command.run("leftovers", "--url", rig.api.url()).out().lines().toList();
        assertThat(lines)
                .filteredOn(line -> line.contains(dead.id()))
                .singleElement()
                .asString()
                .contains("in-use", "the live job chain");
        assertThat(lines)
                .filteredOn(line -> line.contains(unused.id()))
                .singleElement()
                .asString()
                .contains("unused");
        assertThat(lines)
                .filteredOn(line -> line.startsWith("kept"))
                .singleElement()
                .asString()
                .contains("the restore point of kept");
        assertThat(lines).noneMatch(line -> line.contains(live.id()));
        end(live);
    }

    @Test
    void archivesAreReadFromBothClustersAtOnce() throws IOException {
        FlinkJob cancelled = flink.submit(JobPlan.named("lake-cancelled"));
        FlinkJob failed = flink.submit(JobPlan.named("lake-failed"));
        Stream.of(cancelled, failed).forEach(job -> rig.api.awaitState(job.id(), "RUNNING"));
        end(cancelled);
        failed.fail("Boom");
        String id = Archives.newId();
        byte[] archive = Archives.failed(id, "pond", Instant.EPOCH.plusSeconds(1), Instant.EPOCH.plusSeconds(2))
                .getBytes(UTF_8);
        new HadoopProfile("pond", Optional.of(pond.confDir()), Optional.of(HadoopCluster.SUPERUSER), Optional.empty())
                .onHdfs(pond.authority(), files -> {
                    try (FSDataOutputStream out = files.create(new Path("/draft"))) {
                        out.write(archive);
                    }
                    return files.rename(new Path("/draft"), new Path("/" + id));
                });
        Wait.until(() -> assertThat(rig.history.json("/jobs/overview").findValuesAsText("name"))
                .contains("pond", "lake-cancelled", "lake-failed"));
        assertThat(rig.api.list("runs?job=lake-failed")).hasSize(1);
    }

    private static JobPlan rocksDb(String name) {
        return JobPlan.named(name)
                .with("state.backend.type", "rocksdb")
                .with("execution.checkpointing.incremental", "true");
    }

    private static void assertRestores(JobPlan plan) {
        FlinkJob restored =
                flink.submit(plan.restoredFrom(point(plan.name()).path("path").asText()));
        assertThat(restored.awaitFirstCount()).isPositive();
        end(restored);
    }

    private static void end(FlinkJob job) {
        job.cancel();
        rig.api.awaitState(job.id(), "CANCELED");
    }

    private static JsonNode point(String job) {
        return rig.api.get("restore-point?job=%s", job);
    }

    private String highestWithMetadata(FlinkJob job) {
        return Stream.of(hdfs(files -> files.globStatus(
                        new Path("/" + version.name() + "/checkpoints/" + job.id() + "/chk-*/_metadata"))))
                .map(file -> file.getPath().getParent())
                .max(comparing(
                        checkpoint -> Integer.parseInt(checkpoint.getName().substring(4))))
                .orElseThrow()
                .toString();
    }

    private static List<Path> filesUnder(Path directory) {
        return Stream.<FileStatus>of(hdfs(files -> files.listStatus(directory)))
                .flatMap(child ->
                        child.isDirectory() ? filesUnder(child.getPath()).stream() : Stream.of(child.getPath()))
                .toList();
    }

    private static void makeForAlice(String directory) {
        hdfs(files -> {
            files.mkdirs(new Path(directory));
            files.setOwner(new Path(directory), "alice", null);
            return null;
        });
    }

    private static void chmod(Path path, String mode) {
        hdfs(files -> {
            files.setPermission(path, new FsPermission(mode));
            return null;
        });
    }

    private static <T> T hdfs(HadoopProfile.FileWork<T> work) {
        try {
            return admin.onHdfs(lake.authority(), work);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
