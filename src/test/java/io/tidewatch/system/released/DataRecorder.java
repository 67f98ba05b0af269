package io.tidewatch.system.released;

import static io.tidewatch.system.released.Recorder.DIRECTORY;
import static io.tidewatch.system.released.Recorder.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Json;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Archives;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Http;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** Gives {@code ./tidewatch up} something of each kind to store, stops it, and keeps its data directory. */
final class DataRecorder {
    private static final String SETTINGS = """
            tidewatch:
              public-url: https://tidewatch.example.com
              history: { public-url: "https://history.example.com" }
              sources:
                east: { type: flink }
                west: { type: flink }
              archives:
                refresh-interval: 1s
                dirs:
                  done: { source: east }
              alerts:
                repeat-interval: 36500d
                rules:
                  cluster-unreachable: { enabled: false }
                  monitor-blind: { enabled: false }
                overrides:
                  west:
                    match: { sources: [west] }
                    rules:
                      cluster-unreachable: { enabled: true, after: 5s }
                receivers:
                  ops: { type: webhook }
                  pager: { type: webhook }
                routes:
                  all: { receivers: [ops] }
                  payments: { receivers: [pager], match: { job: payments } }
              retention: { snapshots: 36500d, batches: 36500d, flow: 36500d, alerts: 36500d, deliveries: 36500d }
            """;

    private final SampleData sample;
    private final ApiClient api;
    private final Path release;

    private DataRecorder(SampleData sample, Path release) {
        this.sample = sample;
        this.api = sample.api;
        this.release = release;
    }

    static void record(Path release) throws Exception {
        try (SampleData sample = new SampleData(DIRECTORY)) {
            DataRecorder recorder = new DataRecorder(sample, release);
            recorder.describeCluster();
            try (Command up = sample.up(Files.writeString(release.resolve(SampleData.SETTINGS), SETTINGS))) {
                up.awaitOutput("Tidewatch is ready");
                recorder.keepRecordsForever();
                recorder.fill();
                recorder.saveAnswers();
                recorder.stopWithUnconsumedRecords(up);
            }
            recorder.pack();
        }
    }

    /** Kafka would otherwise delete these old records 30 s after a test has started it. */
    private void keepRecordsForever() throws Exception {
        AlterConfigOp forever =
                new AlterConfigOp(new ConfigEntry(TopicConfig.RETENTION_MS_CONFIG, "-1"), AlterConfigOp.OpType.SET);
        try (Admin admin = sample.topics().admin()) {
            for (String topic : admin.listTopics().names().get()) {
                admin.incrementalAlterConfigs(
                                Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(forever)))
                        .all()
                        .get();
            }
        }
    }

    private void fill() throws IOException {
        sample.pager.answerWith(Hook.status(503));
        ScriptedJob running = sample.east.submit("orders").checkpointingOn();
        String firstCheckpoint = running.checkpointPath();
        ScriptedJob failing = sample.east.submit("payments").keepingCheckpointsIn(DIRECTORY.resolve("checkpoints"));
        // A file gets the real time, and a checkpoint from after its run's end is passed over.
        Files.setLastModifiedTime(
                Path.of(URI.create(failing.checkpointPath() + "/_metadata")), FileTime.from(failing.startedAt));
        ScriptedJob recovering = sample.east.submit("订单同步");
        sample.west.submit("clicks");
        for (String job : List.of("orders", "payments", "订单同步", "clicks")) {
            api.awaitRun(job, run -> run.hasNonNull("lastCheckpoint"));
        }

        alert("archives-not-kept");

        failing.fail("Connection refused: payments-db:5432");
        sample.ops.await("payments", "job-failed firing");
        assertThat(alert("job-failed").at("/restorePoint/status").asText()).isEqualTo("verified");

        recovering.fail("Größe überschritten");
        sample.ops.await("订单同步", "job-failed firing");
        sample.east.submit("订单同步");
        sample.ops.await("订单同步", "job-failed firing", "job-failed resolved");

        sample.west.override("/jobs/overview", Hook.status(503));
        post(
                "alerts/" + alert("cluster-unreachable").path("id").asText() + "/acknowledge",
                "{\"by\":\"on-call\",\"comment\":\"The network is being repaired\"}");
        post("silences", "{\"match\":{\"job\":\"backfill\"},\"reason\":\"Upgrade\",\"duration\":\"2h\"}");

        Instant end = Instant.now().minus(Duration.ofHours(1));
        Path draft = Files.writeString(
                DIRECTORY.resolve("draft"), Archives.failed(Archives.FAILED_ID, "archived", end.minusSeconds(21), end));
        Files.move(draft, sample.archives.resolve(Archives.FAILED_ID));
        api.awaitState("archived", "FAILED");

        Wait.until(() -> assertThat(running.checkpointPath()).isNotEqualTo(firstCheckpoint));
        String last = running.stopCheckpointing().checkpointPath();
        api.awaitRun("orders", run -> run.at("/lastCheckpoint/path").asText().equals(last));
        Wait.until(() -> assertThat(api.list("deliveries?state=pending"))
                .extracting(delivery -> delivery.path("receiver").asText())
                .containsExactly("pager"));
    }

    /** As a real one, but without its directories. That it has none for archives opens advice. */
    private void describeCluster() throws IOException {
        String release = capture("config").toString();
        String settings = Json.write(capture("jobmanager-config")
                .valueStream()
                .filter(entry -> !entry.path("value").asText().contains("/"))
                .toList());
        sample.east.override("/config", exchange -> Http.reply(exchange, 200, release));
        sample.east.override("/jobmanager/config", exchange -> Http.reply(exchange, 200, settings));
    }

    static JsonNode capture(String name) throws IOException {
        try (InputStream in = DataRecorder.class.getResourceAsStream("/captures/1.20.5/a-healthy/" + name + ".json")) {
            return Json.MAPPER.readTree(in);
        }
    }

    private JsonNode alert(String rule) {
        return Wait.forOne(() -> api.list("alerts?rule=%s", rule));
    }

    private void post(String route, String body) {
        assertThat(api.post("/api/v1/" + route, body).statusCode()).isBetween(200, 201);
    }

    private void saveAnswers() throws IOException {
        List<String> routes = new ArrayList<>(List.of(
                "jobs",
                "runs",
                "alerts",
                "deliveries",
                "silences",
                "clusters",
                "receivers",
                "tokens",
                "route?rule=job-failed&source=east&job=payments",
                "restore-point?job=orders"));
        api.list("runs").forEach(run -> routes.add("runs/" + run.path("id").asText()));
        api.list("alerts")
                .forEach(alert -> routes.add("alerts/" + alert.path("id").asText() + "/timeline"));
        ObjectNode answers = Json.MAPPER.createObjectNode();
        routes.forEach(route -> answers.set("/api/v1/" + route, sample.answer("/api/v1/" + route)));
        for (String path : List.of("overview", Archives.FAILED_ID, Archives.FAILED_ID + "/exceptions")) {
            answers.set("/jobs/" + path, sample.answer("/jobs/" + path));
        }
        Files.writeString(release.resolve(SampleData.ANSWERS), answers.toPrettyString() + "\n");
        Files.writeString(
                release.resolve("openapi.json"),
                api.request("/q/openapi?format=json").body());
    }

    /** {@code up} is paused meanwhile, or it would start the notification service again. */
    private void stopWithUnconsumedRecords(Command up) throws Exception {
        run("kill", "-STOP", "" + up.process.pid());
        try {
            stop(up, "notification-service");
            sample.east.submit(SampleData.UNCONSUMED_JOB).fail(SampleData.UNCONSUMED_CAUSE);
            Wait.until(() -> assertThat(sample.topics().read(EventType.JOB_CHANGED))
                    .anyMatch(record -> record.value().contains(SampleData.UNCONSUMED_CAUSE)));
            stop(up, "poller-service");
            Files.write(release.resolve(SampleData.RECORDS), sample.records(), UTF_8);
            up.process.toHandle().destroy();
        } finally {
            run("kill", "-CONT", "" + up.process.pid());
        }
    }

    private static void stop(Command up, String service) {
        ProcessHandle process = Wait.forOne(() -> up.process
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains(service))
                .toList());
        process.destroy();
        // It counts as alive until its paused parent has seen it end.
        Wait.until(() -> assertThat(process.info().command()).isEmpty());
    }

    /** Without what each start writes anew. */
    private void pack() throws Exception {
        run(
                "tar",
                "--create",
                "--use-compress-program=xz -9e",
                "--file=" + release.resolve(SampleData.ARCHIVE),
                "--directory=" + DIRECTORY,
                "--sort=name",
                "--numeric-owner",
                "--exclude=data/logs",
                "--exclude=data/classes",
                "--exclude=data/postgres/programs",
                "data");
    }
}
