package io.tidewatch.system;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Event;
import io.tidewatch.events.Json;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds this build to what each release left behind, in resources/released. Those files are never edited. */
class CompatibilityIT {

    static List<Path> releases() throws IOException {
        try (Stream<Path> all = Files.list(Stores.HOME.resolve("src/test/resources/released"))) {
            return all.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsEventsAreReadAndLoseNoField(Path release) throws Exception {
        List<String> lines = Files.readAllLines(release.resolve("events.jsonl"));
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
            assertThat(again.headers()).containsAllEntriesOf(headers);
            assertThat(missing(record.path("data"), Json.read(again.data(), JsonNode.class), headers.get("ce_type")))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsSettingsAndDatabaseOpenAndItsRoutesAnswerAsTheyDid(Path release) throws IOException {
        try (Rig rig = new Rig("released")) {
            SettingsFile.read(release.resolve("settings.yaml")).forEach(rig::setPlatform);
            rig.sql(Files.readString(release.resolve("database.sql")));
            Stores.start(rig.notification, rig.archive);
            ApiClient api = rig.api.with("Authorization", "Bearer sample-token-0123456789");

            JsonNode answers =
                    Json.MAPPER.readTree(release.resolve("answers.json").toFile());
            assertThat(answers.size()).isPositive();
            answers.forEachEntry((path, answer) -> {
                ApiClient server = path.startsWith("/api/") ? api : new ApiClient(rig.history.port(), api.headers());
                assertThat(missing(answer, server.json(path), path)).isEmpty();
            });
            JsonNode described =
                    Json.MAPPER.readTree(release.resolve("openapi.json").toFile());
            // Wording may change.
            described.findParents("summary").stream()
                    .filter(parent -> parent.path("summary").isTextual())
                    .forEach(parent -> ((ObjectNode) parent).remove("summary"));
            ((ObjectNode) described).retain("paths", "components");
            assertThat(missing(described, api.json("/q/openapi?format=json"), "openapi"))
                    .isEmpty();
        }
    }

    /** The places where {@code now} lacks something of {@code then}. It may have more, and in another order. */
    private static List<String> missing(JsonNode then, JsonNode now, String place) {
        if (then.isObject() && now.isObject()) {
            return then.propertyStream()
                    .flatMap(field ->
                            missing(field.getValue(), now.path(field.getKey()), place + "/" + field.getKey()).stream())
                    .toList();
        }
        if (then.isArray() && now.isArray()) {
            return then.valueStream()
                    .flatMap(item -> now
                            .valueStream()
                            .map(other -> missing(item, other, place + "[]"))
                            .min(comparing(List::size))
                            .orElse(List.of(place + " is empty"))
                            .stream())
                    .toList();
        }
        return then.equals(now) ? List.of() : List.of(place + " was " + then + " and is " + now);
    }
}
