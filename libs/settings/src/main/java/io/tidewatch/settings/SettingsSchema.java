package io.tidewatch.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import io.tidewatch.events.Severity;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The JSON Schema of the settings file. A test of the notification service writes it from the code and the manual. */
public final class SettingsSchema {
    private SettingsSchema() {}

    public static String text() {
        try (InputStream in = requireNonNull(SettingsSchema.class.getResourceAsStream("/tidewatch.schema.json"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a service that lacks the rules themselves. It must refuse the same files as the notification service. */
    public static List<RuleDefinition> rules() {
        return Json.read(text(), JsonNode.class)
                .at("/definitions/rules/properties")
                .propertyStream()
                .map(rule -> rule(rule.getKey(), rule.getValue().path("properties")))
                .toList();
    }

    private static RuleDefinition rule(String name, JsonNode keys) {
        return new RuleDefinition(
                name,
                ValueParsers.choice(keys.at("/severity/default").asText(), Severity.class),
                keys.propertyStream()
                        .filter(key -> key.getValue().has("x-form"))
                        .<RuleSetting<?>>map(key -> threshold(key.getKey(), key.getValue()))
                        .toList());
    }

    private static RuleSetting<?> threshold(String key, JsonNode schema) {
        RuleSetting.Form form = Json.MAPPER.convertValue(schema.path("x-form"), RuleSetting.Form.class);
        return new RuleSetting<>(
                key, schema.path("default").asText(), form, text -> text.isEmpty() ? text : form.parse(text));
    }
}
