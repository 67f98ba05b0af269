package io.tidewatch.archive.checks;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.archive.kafka.KafkaState;
import io.tidewatch.events.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Reads the files of a Structured Streaming checkpoint. A failure's message completes "the file ...", and never quotes it. */
final class QueryLogs {
    private static final String DAMAGED = "is damaged or cut short";

    private QueryLogs() {}

    static String idIn(String metadata) throws IOException {
        JsonNode id = json(metadata).path("id");
        if (!id.isTextual()) {
            throw new IOException(DAMAGED);
        }
        return id.asText();
    }

    static JsonNode commit(String file) throws IOException {
        return json(linesOf(file, 2).get(1));
    }

    /** After the version and the batch's settings, there is a line for each source. Those that are not Kafka are left out. */
    static KafkaState offsetsIn(String offsets) throws IOException {
        List<String> lines = linesOf(offsets, 3);
        Map<TopicPartition, KafkaState.Split> splits = new HashMap<>();
        for (String line : lines.subList(2, lines.size())) {
            // Version 2 puts the source's name first.
            String offset = lines.get(0).equals("v2") ? line.substring(line.indexOf(':') + 1) : line;
            JsonNode topics = offset.startsWith("{") ? json(offset) : Json.MAPPER.missingNode();
            if (topics.valueStream().allMatch(QueryLogs::holdsPartitions)) {
                topics.forEachEntry((topic, partitions) -> partitions.forEachEntry((partition, next) -> splits.merge(
                        new TopicPartition(topic, Integer.parseInt(partition)),
                        new KafkaState.Split(next.asLong(), Long.MAX_VALUE),
                        (one, other) -> one.next() <= other.next() ? one : other)));
            }
        }
        return new KafkaState(splits, Set.of(), null, false);
    }

    private static boolean holdsPartitions(JsonNode topic) {
        return topic.isObject()
                && topic.propertyStream()
                        .allMatch(partition -> partition.getKey().matches("\\d{1,9}")
                                && partition.getValue().isIntegralNumber()
                                && partition.getValue().asLong() >= 0);
    }

    private static List<String> linesOf(String file, int atLeast) throws IOException {
        List<String> lines = file.lines().toList();
        String version = lines.isEmpty() ? "" : lines.get(0);
        if (version.matches("v\\d{1,9}") && !version.matches("v[12]")) {
            throw new IOException("has the version " + version + ", which is not known");
        }
        if (lines.size() < atLeast || !version.matches("v[12]")) {
            throw new IOException(DAMAGED);
        }
        return lines;
    }

    private static JsonNode json(String text) throws IOException {
        try {
            return Json.read(text, JsonNode.class);
        } catch (IllegalArgumentException e) {
            throw new IOException(DAMAGED);
        }
    }
}
