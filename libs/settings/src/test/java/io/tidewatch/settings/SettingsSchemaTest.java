package io.tidewatch.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.tidewatch.events.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds both JSON Schemas to the code. With {@code -Dschemas=write} it writes them. */
class SettingsSchemaTest {
    private static final Path SETTINGS = Path.of("src/main/resources/tidewatch.schema.json");
    private static final Path CHART = Path.of("../../deploy/helm/tidewatch/values.schema.json");

    private static JsonNode schema() throws IOException {
        SchemaWriter writer = new SchemaWriter(true);
        ObjectNode schema = Json.MAPPER
                .createObjectNode()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "Tidewatch's settings")
                .put("type", "object")
                .put("additionalProperties", false);
        schema.putObject("patternProperties").putObject("^(kafka|quarkus|mp)($|\\.)|^tidewatch\\.");
        schema.putObject("properties").set("tidewatch", writer.settings());
        schema.putObject("definitions").set("rules", writer.rules());
        return schema;
    }

    private static void assertHolds(Path file, JsonNode schema) throws IOException {
        String text = SchemaWriter.format(schema, "") + "\n";
        if ("write".equals(System.getProperty("schemas"))) {
            Files.writeString(file, text);
        }
        assertThat(file).as("CONTRIBUTING.md says how to write it anew").hasContent(text);
    }

    private static JsonSchema validator() throws IOException {
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(schema());
    }

    @Test
    void theShippedSchemaIsTheCodes() throws IOException {
        assertThat(schema().findValues("description")).noneMatch(JsonNode::isNull);
        assertHolds(SETTINGS, schema());
    }

    @Test
    void theChartsSchemaHasTheSameKeys() throws IOException {
        SchemaWriter writer = new SchemaWriter(false);
        JsonNode chart = Json.MAPPER.readTree(CHART.toFile());
        chart.withObject("/properties").set("settings", writer.settings());
        chart.withObject("/definitions").set("rules", writer.rules());

        assertHolds(CHART, chart);
    }

    @Test
    void itTakesTheShippedFileAndEachExampleOfTheManual() throws IOException {
        List<String> files = new ArrayList<>(List.of(Files.readString(Path.of("../../deploy/tidewatch.yaml"))));
        try (Stream<Path> pages = Files.list(Path.of("../../docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                Pattern.compile("(?s)```yaml\n(tidewatch:.*?)```")
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(block -> files.add(block.group(1)));
            }
        }
        JsonSchema validator = validator();

        assertThat(files)
                .hasSizeGreaterThan(15)
                .allSatisfy(file ->
                        assertThat(validator.validate(file, InputFormat.YAML)).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{ pol-interval: 1s }",
                "{ poll-interval: 1 }",
                "{ sources: { a: { type: flunk } } }",
                "{ alerts: { rules: { job-lost: { afer: 1m } } } }",
                "{ alerts: { maintenance: { a: { match: { categories: [data] } } } } }"
            })
    void itRefusesAWrongKeyOrValue(String settings) throws IOException {
        assertThat(validator().validate("tidewatch: " + settings, InputFormat.YAML))
                .isNotEmpty();
    }
}
