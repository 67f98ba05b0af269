package io.tidewatch.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.params.provider.MethodSource;

class EventsFuzz {
    /** Each is a type's name, a space, and its data. */
    static List<byte[]> realEvents() throws IOException {
        return Files.readAllLines(Path.of("../../src/test/resources/released/0.1.0/events.jsonl")).stream()
                .map(line -> Json.read(line, JsonNode.class))
                .map(event -> (event.at("/headers/ce_type").asText() + " " + event.path("data")).getBytes(UTF_8))
                .toList();
    }

    @MethodSource("realEvents")
    @FuzzTest(maxDuration = "10m")
    void anEventIsRefusedOrSurvivesBeingSentOn(byte[] record) throws UnreadableEventException {
        String[] parts = (new String(record, UTF_8) + " ").split(" ", 2);
        Optional<Event> read;
        try {
            read = new CloudEvent(Map.of("ce_type", parts[0]), parts[1]).event();
        } catch (UnreadableEventException e) {
            assertThat(e.reason()).hasSizeLessThanOrEqualTo(Text.MAX_MESSAGE);
            return;
        }
        if (read.isPresent()) {
            assertThat(read.get().key()).isNotNull();
            assertThat(CloudEvent.of(read.get(), "fuzz", new UUID(0, 0), null).event())
                    .isEqualTo(read);
        }
    }
}
