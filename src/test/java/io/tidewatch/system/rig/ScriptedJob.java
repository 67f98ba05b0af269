package io.tidewatch.system.rig;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** A job of a {@link ScriptedCluster}. */
public final class ScriptedJob {
    private static final JsonNode ROW = capture("b-failed/jobs-overview").at("/jobs/0");
    private static final JsonNode RUNNING_TASKS =
            ROW.path("tasks").<ObjectNode>deepCopy().put("running", 2).put("canceled", 0);
    private static final String CHECKPOINTS = blankCheckpoints();
    private static final JsonNode LAST_CHECKPOINT =
            capture("b-failed/job-checkpoints").at("/latest/completed");
    private static final JsonNode SETTINGS = capture("a-healthy/job-checkpoints-config");
    private static final String PLAN = capture("a-healthy/job-plan").toString();
    private static final String NO_EXCEPTIONS =
            capture("a-healthy/job-exceptions").toString();
    private static final String EXCEPTIONS = capture("b-failed/job-exceptions").toString();
    private static final String CAPTURED_MESSAGE = "连接被拒绝: Größe überschritten 💥\\nsecond line <b>&</b>";

    private static final int INTERVAL_MS = 30_000;
    /** For benchmarks: each snapshot has read 2,135 records of both partitions of topic orders, and holds a transaction. */
    public static final boolean ON_KAFKA = Boolean.getBoolean("kafka");

    private static final Path METADATA = Stores.HOME.resolve("archive-service/src/test/resources/"
            + (ON_KAFKA ? "kafka/1.20/dropped-uid.restored-savepoint" : "metadata/1.20.5/checkpoint") + "/_metadata");

    public final String id = UUID.randomUUID().toString().replace("-", "");
    public final String name;
    public final Instant startedAt;
    private final Duration clockOffset;

    private volatile String checkpointRoot = "hdfs://lake/checkpoints";
    private volatile String restored = "null";
    private volatile Map<String, String> parameters = Map.of();
    private volatile String plan = PLAN;
    private String state = "RUNNING";
    private boolean retaining = true;
    private int recordsPerSecond;
    private long signalledCheckpoints = -1;
    private Instant checkpointingUntil;
    private Instant endedAt;
    private String row;
    private Instant modifiedAt;
    private String exceptions = NO_EXCEPTIONS;
    private Instant cachedUntil = Instant.EPOCH;

    public ScriptedJob(String name) {
        this(name, Duration.ZERO);
    }

    /** On a JobManager whose clock is so far ahead. */
    public ScriptedJob(String name, Duration clockOffset) {
        this.name = name;
        this.clockOffset = clockOffset;
        startedAt = Instant.now().plus(clockOffset).truncatedTo(ChronoUnit.MILLIS);
        checkpointingUntil = startedAt;
        modifiedAt = startedAt;
    }

    /** By its JobManager's clock. */
    public Instant now() {
        return Instant.now().plus(clockOffset);
    }

    /** That raises the advice no-restore-point. */
    public synchronized void notRetainingCheckpoints() {
        retaining = false;
    }

    public synchronized boolean retainsCheckpoints() {
        return retaining;
    }

    public ScriptedJob labelled(String key, String value) {
        parameters = Map.of(JobLabels.PARAMETER + key, value, "password", "hunter2");
        return this;
    }

    /** It is the first in the job's plan. */
    public ScriptedJob withOperator(String description) {
        JsonNode changed = capture("a-healthy/job-plan");
        changed.withObject("/plan/nodes/0").put("description", description);
        plan = changed.toString();
        return this;
    }

    public ScriptedJob checkpointingTo(String root) {
        checkpointRoot = root;
        return this;
    }

    public ScriptedJob restoredFrom(String path) {
        restored = Json.write(Map.of(
                "id",
                19,
                "restore_timestamp",
                startedAt.toEpochMilli() - 1,
                "is_savepoint",
                false,
                "external_path",
                path));
        return this;
    }

    /** With a real {@code _metadata} file there. */
    public ScriptedJob keepingCheckpointsIn(Path root) {
        checkpointingTo("file:" + root).writeCheckpoint();
        return this;
    }

    /** Only the checkpoint that will be looked at is written. */
    public Instant failWithItsCheckpointOnDisk(String message) {
        stopCheckpointing().writeCheckpoint();
        return fail(message);
    }

    public synchronized boolean hasFailed() {
        return state.equals("FAILED");
    }

    public void writeCheckpoint() {
        try {
            Files.write(
                    Files.createDirectories(Path.of(checkpointPath().substring("file:".length())))
                            .resolve("_metadata"),
                    metadata());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A real one, whose state is all in the file. */
    public static byte[] metadata() throws IOException {
        return Files.readAllBytes(METADATA);
    }

    /** From now on it completes a checkpoint every 30 s, at moments of its own. Otherwise it has only the one. */
    public synchronized ScriptedJob checkpointingOn() {
        checkpointingUntil = Instant.MAX;
        return this;
    }

    /** It has read 1,000 records a second since its start. Otherwise it has read none. */
    public synchronized ScriptedJob reading() {
        recordsPerSecond = 1_000;
        return this;
    }

    public synchronized ScriptedJob stopCheckpointing() {
        checkpointingUntil = Collections.min(List.of(checkpointingUntil, now()));
        return this;
    }

    public String checkpointPath() {
        return checkpointPath(checkpoints());
    }

    private String checkpointPath(long count) {
        return checkpointRoot + "/" + id + "/chk-" + (20 + count);
    }

    private synchronized long checkpoints() {
        Instant until = Collections.min(List.of(checkpointingUntil, requireNonNullElse(endedAt, now())));
        return (Duration.between(startedAt, until).toMillis() + phase()) / INTERVAL_MS;
    }

    private long phase() {
        return Math.floorMod(id.hashCode(), INTERVAL_MS);
    }

    public synchronized ScriptedJob become(String next) {
        state = next;
        modifiedAt = now();
        endedAt = List.of("FAILED", "FINISHED", "CANCELED").contains(next) ? modifiedAt : null;
        row = null;
        return this;
    }

    /** The root cause is an IOException with this message. Returns the time of the failure. */
    public synchronized Instant fail(String message) {
        return survive(message).become("FAILED").modifiedAt;
    }

    /** It has this failure, and runs again before the next poll. */
    public synchronized ScriptedJob survive(String message) {
        String quoted = escaped(Json.MAPPER.valueToTree(message));
        exceptions = EXCEPTIONS.replace(CAPTURED_MESSAGE, quoted.substring(1, quoted.length() - 1));
        return become("RUNNING");
    }

    /** As Flink does for up to 3 s after someone else has asked. */
    public synchronized void failBehindTheCache(String message) {
        cachedUntil = Instant.now().plusSeconds(3);
        fail(message);
    }

    /** Made once for each state, since a fleet asks for ten thousand a second. */
    synchronized String row() {
        if (row == null) {
            ObjectNode fields = ROW.deepCopy();
            fields.remove("duration");
            fields.set("tasks", state.equals("RUNNING") ? RUNNING_TASKS : ROW.path("tasks"));
            row = escaped(fields.put("jid", id)
                            .put("name", name)
                            .put("state", state)
                            .put("start-time", startedAt.toEpochMilli())
                            .put("end-time", endedAt == null ? -1 : endedAt.toEpochMilli())
                            .put("last-modification", modifiedAt.toEpochMilli()))
                    .substring(1);
        }
        return "{\"duration\":"
                + Duration.between(startedAt, requireNonNullElse(endedAt, now()))
                        .toMillis() + "," + row;
    }

    /** As a heartbeat of the plugin has it. Empty if the call before gave the same. */
    synchronized Optional<Map<String, Object>> newSnapshot() {
        long count = checkpoints();
        if (count == signalledCheckpoints) {
            return Optional.empty();
        }
        signalledCheckpoints = count;
        return Optional.of(Map.of(
                "jobId",
                id,
                "snapshotId",
                20 + count,
                "snapshotPath",
                checkpointPath(count),
                "snapshotAt",
                checkpointTime(count),
                "snapshotBytes",
                LAST_CHECKPOINT.path("state_size"),
                "snapshotDurationMs",
                LAST_CHECKPOINT.path("end_to_end_duration")));
    }

    private long checkpointTime(long count) {
        return startedAt.toEpochMilli() + Math.max(0, count * INTERVAL_MS - phase());
    }

    synchronized String detail(String route, String query) {
        return switch (route) {
            case "/exceptions" -> Instant.now().isBefore(cachedUntil) ? NO_EXCEPTIONS : exceptions;
            case "/checkpoints/config" -> {
                ObjectNode settings = SETTINGS.<ObjectNode>deepCopy().put("interval", INTERVAL_MS);
                settings.withObject("/externalization").put("enabled", retaining);
                yield settings.toString();
            }
            case "/checkpoints" ->
                CHECKPOINTS
                        .replace("\"@id\"", "" + (20 + checkpoints()))
                        .replace("\"@time\"", "" + checkpointTime(checkpoints()))
                        .replace("\"@path\"", Json.write(checkpointPath()))
                        .replace("\"@restored\"", restored);
            case "/plan" -> plan;
            case "/config" ->
                Json.write(
                        Map.of("jid", id, "execution-config", Map.of("job-parallelism", 1, "user-config", parameters)));
            case "/metrics" -> "[{\"id\":\"numRestarts\",\"value\":\"0\"}]";
            case "" -> flow().job(now());
            default -> query == null ? ScriptedFlow.NAMES : flow().gauges(now());
        };
    }

    private ScriptedFlow flow() {
        return new ScriptedFlow(startedAt, recordsPerSecond);
    }

    private static String blankCheckpoints() {
        JsonNode reply = capture("b-failed/job-checkpoints");
        reply.withObject("/latest/completed")
                .put("id", "@id")
                .put("external_path", "@path")
                .put("trigger_timestamp", "@time")
                .put("latest_ack_timestamp", "@time");
        reply.withObject("/latest").put("restored", "@restored");
        return reply.toString();
    }

    /** Half a surrogate pair survives only as an escape. */
    private static String escaped(JsonNode json) {
        return Pattern.compile("\\p{Cs}")
                .matcher(json.toString())
                .replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)));
    }

    static JsonNode capture(String name) {
        try (InputStream in = ScriptedJob.class.getResourceAsStream("/captures/1.20.5/" + name + ".json")) {
            return Json.MAPPER.readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
