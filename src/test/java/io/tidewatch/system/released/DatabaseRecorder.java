package io.tidewatch.system.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.Json;
import io.tidewatch.events.Topic;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Archives;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.TopicProbe;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs the services through {@link SampleIncidents}, and keeps their database, their answers and their events. */
final class DatabaseRecorder {
    static final String SETTINGS = "database-settings.yaml";
    static final String DUMP = "database.sql";
    static final String ANSWERS = "answers.json";

    private static final Path ARCHIVES = Recorder.DIRECTORY.resolve("archives");

    private final Rig rig;
    private final ApiClient api;
    private final Path release;
    private final Instant start = Instant.now();

    private DatabaseRecorder(Rig rig, Path release) {
        this.rig = rig;
        this.api = rig.api;
        this.release = release;
    }

    static void record(Path release) throws Exception {
        try (Rig rig = new Rig("sample")) {
            SettingsFile.read(release.resolve(SETTINGS)).forEach(rig::setPlatform);
            rig.set("topics.prefix", "tidewatch");
            new DatabaseRecorder(rig, release).record();
        }
    }

    private void record() throws Exception {
        Files.createDirectory(ARCHIVES);
        try (SampleIncidents incidents = new SampleIncidents(rig)) {
            JavaProcess recovery = rig.service("recovery-service", SandboxPorts.free());
            Stores.start(recovery);

            rig.set("digests.daily.receivers", "ops").set("digests.daily.cron", "0 0 * * *");
            rig.start();
            addArchive("archived", start.minus(Duration.ofHours(2)));
            incidents.play(Files.readAllBytes(release.resolveSibling("changelog-metadata.bin")));
            incidents.leaveAChangedRun();
            // A report's time after the last heartbeat would later count as unknown.
            Instant end = Instant.now();
            rig.settle();
            rig.poller.close();
            recovery.close();
            saveAnswers(end);
            rig.notification.close();
        }
        TopicProbe topics = new TopicProbe(rig.stores.kafka(), "tidewatch");
        Files.write(
                release.resolve("events.jsonl"),
                SampleEvents.distinctIn(Stream.of(Topic.values())
                        .filter(topic -> topic != Topic.PLUGIN_SIGNALS)
                        .flatMap(topic -> topics.read(topic).stream())
                        .map(SampleData::line)));
        leaveAnUnsentArchive();
        rig.sql("DROP FUNCTION keep CASCADE");
        assertEveryTableHasRows();
        dump();
    }

    private void addArchive(String job, Instant end) throws IOException {
        String id = Archives.newId();
        Path draft = Files.writeString(
                Recorder.DIRECTORY.resolve("draft"), Archives.failed(id, job, end.minusSeconds(21), end));
        Files.move(draft, ARCHIVES.resolve(id));
    }

    /** It is read while Kafka is down, so only the outbox knows of it. */
    private void leaveAnUnsentArchive() throws IOException {
        rig.stores.kafka().close();
        addArchive("unsent", start.minus(Duration.ofHours(1)));
        Wait.until(
                () -> assertThat(rig.sql("SELECT history FROM archive.outbox")).containsExactly("t"));
        rig.archive.kill();
    }

    private void saveAnswers(Instant end) throws IOException {
        List<String> routes = new ArrayList<>(List.of(
                "jobs",
                "jobs?label=team=payments",
                "runs",
                "alerts",
                "deliveries",
                "silences",
                "clusters",
                "recoveries",
                "route?rule=job-failed&source=east&job=payments&label=team=payments&category=external-system",
                "report?since=" + start + "&until=" + end));
        for (JsonNode run : api.list("runs")) {
            routes.add("runs/" + run.path("id").asText());
        }
        routes.add("runs/" + api.awaitState("clicks", "RUNNING").path("id").asText() + "/flow?since=" + start);
        for (JsonNode alert : api.list("alerts")) {
            String id = alert.path("id").asText();
            routes.add("alerts/" + id + "/timeline");
            routes.add((alert.path("groups").isEmpty() ? "route?alert=" : "alerts?storm=") + id);
        }
        ObjectNode answers = Json.MAPPER.createObjectNode();
        routes.forEach(route -> answers.set("/api/v1/" + route, api.json("/api/v1/" + route)));
        answers.set("/jobs/overview", rig.history.json("/jobs/overview"));
        Files.writeString(release.resolve(ANSWERS), lasting(answers).toPrettyString() + "\n");
    }

    /** Without what a service changes when it opens the database a year later, on right settings. */
    static JsonNode lasting(ObjectNode answers) {
        remove(answers, "durationMs", run -> run.path("endedAt").isNull());
        for (String field : List.of("state", "resolvedAt")) {
            remove(answers, field, alert -> alert.path("rule").asText().matches("settings-rejected|recovery-failed"));
        }
        // The silence is over, so the alert about backfill is checked again and sent. That is one more page in each
        // sum.
        for (JsonNode alert : answers.findParents("muted")) {
            if (alert.path("muted").asText().startsWith("silence ")) {
                ((ObjectNode) alert).remove("muted");
                remove(alert, "restorePoint", any -> true);
            }
        }
        remove(answers, "pages", row -> row.path("name").asText("backfill").equals("backfill"));
        // The unsent archive adds a job, whose time is unknown.
        answers.findValues("totals").forEach(totals -> ((ObjectNode) totals).remove(List.of("jobs", "unknownMs")));
        // Retention thins the readings. A run's first one stays.
        answers.forEachEntry((route, answer) -> {
            if (route.contains("/flow")) {
                JsonNode readings = answer.path("items");
                ((ObjectNode) answer).putArray("items").add(readings.get(readings.size() - 1));
            }
        });
        return answers;
    }

    private static void remove(JsonNode node, String field, Predicate<JsonNode> from) {
        if (node instanceof ObjectNode object && from.test(object)) {
            object.remove(field);
        }
        node.forEach(child -> remove(child, field, from));
    }

    private void assertEveryTableHasRows() {
        List<String> tables = rig.sql("SELECT schemaname || '.' || relname FROM pg_stat_user_tables");
        // Only Spark, a grant, and a receiver with a rate limit fill these.
        assertThat(tables.stream()
                        .filter(table ->
                                rig.sql("SELECT 1 FROM " + table + " LIMIT 1").isEmpty()))
                .as("the empty tables")
                .isSubsetOf("notification.batch", "notification.token_grant", "notification.pace");
    }

    private void dump() throws Exception {
        Path dump = Recorder.DIRECTORY.resolve(DUMP);
        try (Connection connection = rig.connect()) {
            URI database = URI.create(connection.getMetaData().getURL().replace("jdbc:", ""));
            Recorder.run(
                    "env",
                    "PGPASSWORD=" + rig.stores.postgres().password(),
                    "pg_dump",
                    "--inserts",
                    "--no-owner",
                    "--username=" + rig.stores.postgres().username(),
                    "--file=" + dump,
                    database.toString());
        }
        // Without comments, and without the commands that only psql knows.
        Files.write(
                release.resolve(DUMP),
                Files.readAllLines(dump).stream()
                        .filter(line -> !line.matches("|--.*|\\\\(un)?restrict .*"))
                        .toList());
    }
}
