package io.tidewatch.system.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.Event;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Json;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Chooses and makes up the lines of a release's event files. */
final class SampleEvents {
    private static final UUID ID = UUID.fromString("00000000-0000-4000-8000-000000000001");
    private static final int MOST_ENUM_VALUES = 16;

    private SampleEvents() {}

    /** Those that are the first to have some field, or some value of an enum. */
    static List<String> distinctIn(Stream<String> lines) {
        Set<String> seen = new HashSet<>();
        return lines.filter(line -> {
                    JsonNode record = Json.read(line, JsonNode.class);
                    return seen.addAll(fields(record.at("/headers/ce_type").asText(), record.path("data"))
                            .toList());
                })
                .toList();
    }

    /** A value that is one word counts as that of an enum. */
    private static Stream<String> fields(String place, JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream().flatMap(field -> fields(place + "/" + field.getKey(), field.getValue()));
        }
        if (node.isArray()) {
            return node.valueStream().flatMap(item -> fields(place, item));
        }
        return node.isNull()
                ? Stream.empty()
                : Stream.of(node.asText().matches("[A-Za-z_-]+") ? place + "=" + node : place);
    }

    /** Events of every type, with a value in every field. The release's own classes read and write them. */
    static List<String> madeUp() {
        return distinctIn(Stream.of(EventType.values())
                .flatMap(type -> variantsOf(type).stream())
                .map(SampleEvents::line));
    }

    /** Without those that the type refuses, such as the archive of a running job. */
    private static List<Event> variantsOf(EventType type) {
        List<Event> events = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        for (int variant = 0; variant < MOST_ENUM_VALUES; variant++) {
            try {
                events.add(Json.MAPPER.convertValue(
                        value(Json.MAPPER.constructType(type.data()), "", variant), type.data()));
            } catch (IllegalArgumentException e) {
                refusals.add(e.getMessage());
            }
        }
        assertThat(events).as("%s, which refused: %s", type, refusals).isNotEmpty();
        return events;
    }

    /** {@code variant} chooses the value of each enum. */
    private static Object value(JavaType type, String name, int variant) {
        Class<?> raw = type.getRawClass();
        if (raw.isRecord()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            for (RecordComponent field : raw.getRecordComponents()) {
                fields.put(
                        field.getName(),
                        value(Json.MAPPER.constructType(field.getGenericType()), field.getName(), variant));
            }
            return fields;
        }
        if (type.isEnumType()) {
            return raw.getEnumConstants()[variant % raw.getEnumConstants().length];
        }
        if (type.isContainerType()) {
            Object item = value(type.getContentType(), name, variant);
            return type.isMapLikeType() ? Map.of("key", item) : List.of(item);
        }
        return switch (raw.getSimpleName()) {
            case "String" -> name.matches("(?i).*(path|root|directory|uses)") ? "file:/state/" + name : name + "-1";
            case "Instant" -> Instant.parse("2025-01-02T03:04:05.678Z");
            case "UUID" -> ID;
            // A snapshot with a bad path loses its path, and cannot be verified.
            case "boolean", "Boolean" -> !name.equals("badPath") || variant == 1;
            default -> 1;
        };
    }

    private static String line(Event event) {
        CloudEvent written = CloudEvent.of(event, "sample", ID, null);
        ObjectNode line = Json.MAPPER
                .createObjectNode()
                .put("topic", event.type().topic().named("tidewatch"))
                .put("key", event.key());
        line.putPOJO("headers", written.headers());
        return line.set("data", Json.read(written.data(), JsonNode.class)).toString();
    }
}
