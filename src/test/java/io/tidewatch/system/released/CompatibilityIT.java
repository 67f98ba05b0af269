package io.tidewatch.system.released;

import static io.tidewatch.system.released.Releases.missing;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Event;
import io.tidewatch.events.Json;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds this build to what each release left behind, in resources/released. Those files are never edited. */
class CompatibilityIT {
    /** Changed on purpose, with an upgrade step. */
    private static final List<String> CHANGED_DEFAULTS = List.of(
            "tidewatch.alerts.rules.driver-ended.severity = info",
            "tidewatch.alerts.overrides.*.rules.driver-ended.severity = info");

    @ParameterizedTest
    @MethodSource(Releases.ALL)
    void itsEventsAreReadAndLoseNoField(Path release) throws Exception {
        List<String> lines = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(release, "*.jsonl")) {
            for (Path file : files) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        assertThat(lines).isNotEmpty();
        for (String line : lines) {
            JsonNode record = Json.read(line, JsonNode.class);
            Map<String, String> headers = record.path("headers")
                    .propertyStream()
                    .collect(
                            toMap(Map.Entry::getKey, header -> header.getValue().asText()));
            CloudEvent released = new CloudEvent(headers, record.path("data").toString());
            Event event = released.event().orElseThrow();
            CloudEvent again = CloudEvent.of(
                    event,
                    headers.get("ce_source").replace("/tidewatch/", ""),
                    UUID.fromString(headers.get("ce_id")),
                    headers.containsKey("ce_shard") ? released.stamp() : null);
            assertThat(event.key()).isEqualTo(record.path("key").asText());
            if (record.has("topic")) {
                assertThat(event.type().topic().named("tidewatch"))
                        .isEqualTo(record.path("topic").asText());
            }
            assertThat(again.headers()).containsAllEntriesOf(headers);
            assertThat(missing(record.path("data"), Json.read(again.data(), JsonNode.class), headers.get("ce_type")))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource(Releases.ALL)
    void itsSettingsAndDatabaseOpenAndItsRoutesAnswerAsTheyDid(Path release) throws IOException {
        try (Rig rig = new Rig("released")) {
            useSettings(release, rig);
            rig.sql(Files.readString(release.resolve(DatabaseRecorder.DUMP)));
            List<String> unsent = rig.sql("SELECT CAST(data AS jsonb) #>> '{job,name}' FROM archive.outbox");
            Stores.start(rig.notification, rig.archive);
            ApiClient api = rig.api.with("Authorization", "Bearer sample-token-0123456789");

            JsonNode answers = Releases.corrected(Json.MAPPER.readTree(
                    release.resolve(DatabaseRecorder.ANSWERS).toFile()));
            assertThat(answers.size()).isPositive();
            ApiClient history = new ApiClient(rig.history.port(), api.headers());
            assertThat(answers.propertyStream().flatMap(then -> {
                        String path = then.getKey();
                        return missing(then.getValue(), (path.startsWith("/api/") ? api : history).json(path), path)
                                .stream();
                    }))
                    .isEmpty();
            JsonNode described =
                    Json.MAPPER.readTree(release.resolve("openapi.json").toFile());
            // Wording may change.
            described.findParents("summary").stream()
                    .filter(parent -> parent.path("summary").isTextual())
                    .forEach(parent -> ((ObjectNode) parent).remove("summary"));
            ((ObjectNode) described).retain("paths", "components");
            assertThat(missing(described, api.json("/q/openapi?format=json"), "openapi"))
                    .isEmpty();

            unsent.forEach(job -> api.awaitState(job, "FAILED"));
            assertTheRecoveryServiceOpensItsSchema(rig);
        }
    }

    /** The settings under which the database was written count most. What would be sent goes to the rig's receiver. */
    private static void useSettings(Path release, Rig rig) {
        Stream.of("settings.yaml", DatabaseRecorder.SETTINGS)
                .map(release::resolve)
                .filter(Files::exists)
                .forEach(file -> SettingsFile.read(file)
                        .forEach((key, value) -> rig.setPlatform(
                                key,
                                key.matches("tidewatch\\.(alerts\\.receivers|recovery)\\..*\\.url")
                                        ? rig.hook.url()
                                        : value)));
    }

    private static void assertTheRecoveryServiceOpensItsSchema(Rig rig) {
        if (!rig.sql("SELECT nspname FROM pg_namespace WHERE nspname = 'recovery'")
                .isEmpty()) {

            Stores.start(rig.service("recovery-service", SandboxPorts.free()));
            assertThat(rig.sql("SELECT DISTINCT outcome FROM recovery.claim")).contains("SUBMITTED", "FAILED");
        }
    }

    @ParameterizedTest
    @MethodSource(Releases.ALL)
    void itsCommandsAndOptionsStillExist(Path release) throws Exception {
        assertNoneIsGone(release.resolve(Contract.COMMANDS), Contract.commands());
    }

    @ParameterizedTest
    @MethodSource(Releases.ALL)
    void itsSettingsStillExistWithTheSameDefaults(Path release) throws Exception {
        assertThat(Stores.HOME.resolve("CHANGELOG.md")).content().contains("alerts.rules.driver-ended.severity: info");
        assertNoneIsGone(
                release.resolve(Contract.SETTINGS),
                Stream.concat(Contract.settings().stream(), CHANGED_DEFAULTS.stream())
                        .toList());
    }

    /** Users have these names in the settings of Flink and Spark. */
    @ParameterizedTest
    @CsvSource({
        "jobmanager, io.tidewatch.plugin.jobmanager.SignalEnricher",
        "jobmanager, io.tidewatch.plugin.jobmanager.SignalReporterFactory",
        "spark, io.tidewatch.plugin.spark.GrantPlugin"
    })
    void aPluginsJarHasTheClassThatUsersName(String plugin, String className) throws IOException {
        Path file = Stores.HOME.resolve("plugins/" + plugin + "/target/tidewatch-" + plugin + "-plugin.jar");
        try (JarFile jar = new JarFile(file.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName)).contains(className.replace('.', '/') + ".class");
        }
    }

    private static void assertNoneIsGone(Path file, Collection<String> now) throws IOException {
        List<String> released = Files.readAllLines(file);
        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(line -> !now.contains(line)))
                .as("the lines of %s that this build no longer has", file)
                .isEmpty();
    }
}
