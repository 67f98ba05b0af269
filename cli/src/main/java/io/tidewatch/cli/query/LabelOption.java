package io.tidewatch.cli.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.cli.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** The flag that selects jobs by their labels. */
final class LabelOption {
    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            description = "A label that the job has, such as team=payments. May be repeated.")
    List<String> labels = new ArrayList<>();

    Map<String, String> asMap() {
        Map<String, String> pairs = new TreeMap<>();
        for (String label : labels) {
            String[] pair = label.split("=", 2);
            if (pair.length < 2 || pairs.put(pair[0].strip(), pair[1].strip()) != null) {
                throw new CommandException("--label takes a key and a value, such as team=payments, and each key once");
            }
        }
        return pairs;
    }

    /** For a cell of a table. */
    static String inWords(JsonNode labels) {
        return labels.propertyStream()
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .collect(joining(", "));
    }
}
