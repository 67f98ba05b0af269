package io.tidewatch.settings;

import java.util.Map;
import java.util.stream.Stream;

/** Selects the jobs that have each of these labels. A value may list several, with commas between them. */
public record LabelSelector(Map<String, String> wanted) {
    public boolean matches(Map<String, String> labels) {
        return wanted.entrySet().stream().allMatch(label -> {
            String value = labels.get(label.getKey());
            return label.getValue().equals(value)
                    || Stream.of(label.getValue().split(","))
                            .map(String::strip)
                            .anyMatch(choice -> choice.equals(value));
        });
    }
}
