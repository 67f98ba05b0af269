package io.tidewatch.settings;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.smallrye.config.ConfigMappingInterface.Property;
import io.smallrye.config.ConfigMappings;
import io.tidewatch.events.Json;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the JSON Schema of the settings from the code, with the manual's descriptions. */
final class SchemaWriter {
    private static final String VARIABLE = "\\$\\{";
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z][^`]*)` \\|[^|]*\\| (.*?) \\|");
    private static final int WIDTH = 160;

    private final Map<String, String> descriptions = new HashMap<>();
    private final boolean typed;

    /** Without {@code typed} it has only the keys, as Helm's values may have any scalar. */
    SchemaWriter(boolean typed) throws IOException {
        this.typed = typed;
        for (String page : List.of("settings", "alerts")) {
            ROW.matcher(Files.readString(Path.of("../../docs/" + page + ".md")))
                    .results()
                    .forEach(row ->
                            descriptions.put(row.group(1), row.group(2).replaceAll("\\[([^]]*)]\\([^)]*\\)", "$1")));
        }
    }

    ObjectNode settings() {
        ObjectNode root = section(Json.MAPPER.createObjectNode());
        new TreeMap<>(ConfigMappings.getProperties(ConfigMappings.ConfigClass.configClass(Settings.class)))
                .forEach((full, property) -> {
                    String key = full.substring("tidewatch.".length());
                    String rules = key.replaceFirst("^(alerts.(overrides.\\*.)?rules)\\..*", "$1");
                    if (!rules.equals(key)) {
                        at(root, rules).put("$ref", "#/definitions/rules");
                    } else if (!key.endsWith("[*]")) {
                        describe(at(root, key), key, property);
                    }
                });
        return root;
    }

    ObjectNode rules() {
        ObjectNode all = section(Json.MAPPER.createObjectNode());
        for (RuleDefinition rule : RuleDefinition.values()) {
            ObjectNode own = section(at(all, rule.toString()));
            if (typed) {
                own.put("description", descriptions.get(rule.toString()));
            }
            for (RuleSetting setting : rule.settings()) {
                ObjectNode node = at(own, setting.key().name());
                if (typed) {
                    type(node, setting.key().type());
                    if (!setting.defaultText().isEmpty()) {
                        node.set("default", typedDefault(setting.defaultText()));
                    }
                }
            }
        }
        return all;
    }

    private ObjectNode at(ObjectNode root, String key) {
        ObjectNode node = root;
        for (String part : key.split("\\.", -1)) {
            section(node);
            if (part.equals("*") && node.path("additionalProperties").isBoolean()) {
                node.putObject("additionalProperties");
            }
            node = part.equals("*")
                    ? node.withObjectProperty("additionalProperties")
                    : node.withObjectProperty("properties").withObjectProperty(part);
        }
        return node;
    }

    /** In the file, a section may be empty, and a key with dots stands for nested keys. */
    private ObjectNode section(ObjectNode node) {
        if (!node.has("type")) {
            node.set("type", Json.MAPPER.valueToTree(typed ? List.of("object", "null") : "object"));
            node.put("additionalProperties", false);
            if (typed) {
                node.putObject("patternProperties").putObject("\\.");
            }
        }
        return node;
    }

    private void describe(ObjectNode node, String key, Property property) {
        if (!typed) {
            return;
        }
        node.put(
                "description",
                descriptions.getOrDefault(
                        key, descriptions.get(key.replaceFirst(".*\\*.match", "alerts.routes.*.match"))));
        Type type = property.getMethod().getGenericReturnType();
        boolean list = type.getTypeName().matches(".*(List|Map)<.*") || key.startsWith("diagnosis.");
        while (type instanceof ParameterizedType generic) {
            type = generic.getActualTypeArguments()[0];
        }
        Class<?> plain = MethodType.methodType((Class<?>) type).wrap().returnType();
        if (list) {
            // One value, or a list of them.
            node.withArrayProperty("anyOf")
                    .add(type(node.objectNode(), String.class))
                    .addObject()
                    .put("type", "array")
                    .set("items", key.matches(".*(command|args)") ? node.objectNode() : type(node.objectNode(), plain));
        } else {
            type(node, plain);
        }
        if (property.hasDefaultValue()) {
            node.set("default", typedDefault(property.getDefaultValue()));
        }
    }

    private static ObjectNode type(ObjectNode node, Class<?> type) {
        if (type.isEnum()) {
            ArrayNode choices = node.withArrayProperty("anyOf").addObject().putArray("enum");
            Stream.of(type.getEnumConstants())
                    .forEach(choice -> choices.add(
                            ((Enum<?>) choice).name().toLowerCase(Locale.ROOT).replace('_', '-')));
            node.withArrayProperty("anyOf").addObject().put("type", "string").put("pattern", VARIABLE);
        } else if (type == Duration.class) {
            node.put("type", "string").put("pattern", "^([0-9.]+ ?(ms|s|m|min|h|d) ?)+$|" + VARIABLE);
        } else if (type == Boolean.class) {
            node.put("pattern", "^(true|false|yes|no|on|off)$|" + VARIABLE)
                    .putArray("type")
                    .add("boolean")
                    .add("string");
        } else if (Number.class.isAssignableFrom(type)) {
            node.put("pattern", "^[0-9]+$|" + VARIABLE)
                    .putArray("type")
                    .add("integer")
                    .add("string");
        } else {
            node.putArray("type").add("string").add("number").add("boolean");
        }
        return node;
    }

    private static JsonNode typedDefault(String text) {
        return text.matches("true|false|\\d+") ? Json.read(text, JsonNode.class) : Json.MAPPER.valueToTree(text);
    }

    /** What fits on a line stays on one. */
    static String format(JsonNode node, String indent) {
        return !node.isObject() || node.toString().length() <= WIDTH
                ? node.toString()
                : node.propertyStream()
                        .map(field -> indent + "  " + Json.write(field.getKey()) + ": "
                                + format(field.getValue(), indent + "  "))
                        .collect(joining(",\n", "{\n", "\n" + indent + "}"));
    }
}
