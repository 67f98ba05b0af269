package io.tidewatch.flink;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Uploads;
import io.tidewatch.replies.Reply;
import java.util.List;
import java.util.Optional;

/** The reply to {@code /jars}. */
public record JarList(JsonNode files) {
    public static final String PATH = "/jars";

    public static JarList read(byte[] body) {
        return new JarList(Reply.field(Reply.parse(body), "files", JsonNode::isArray));
    }

    public List<Uploads.Jar> jars() {
        return files.valueStream()
                .map(file -> new Uploads.Jar(Reply.text(file, "id"), Reply.text(file, "name")))
                .toList();
    }

    /** The id of the jar of this name that was uploaded last. */
    public Optional<String> newest(String name) {
        return files.valueStream()
                .filter(file -> file.path("name").asText().equals(name))
                .max(comparing(file -> file.path("uploaded").asLong()))
                .map(file -> file.path("id").asText());
    }
}
