package io.tidewatch.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Phrases, of which one must be in a text. Case is ignored, and a star stands for any text. */
final class Phrases {
    /** Each phrase, split at its stars. */
    private final List<List<String>> phrases;

    Phrases(Stream<String> phrases) {
        this.phrases = phrases.map(phrase -> Stream.of(SearchText.lower(phrase).split("\\*"))
                        .filter(part -> !part.isEmpty())
                        .toList())
                .filter(parts -> !parts.isEmpty())
                .toList();
    }

    boolean isEmpty() {
        return phrases.isEmpty();
    }

    boolean areIn(SearchText text) {
        return find(text).isPresent();
    }

    /** Where the first phrase that is in the text is. */
    Optional<Span> find(SearchText text) {
        for (List<String> parts : phrases) {
            int start = text.indexOf(parts.get(0), 0);
            int end = start < 0 ? -1 : start + parts.get(0).length();
            for (int i = 1; i < parts.size() && end >= 0; i++) {
                int at = text.indexOf(parts.get(i), end);
                end = at < 0 ? -1 : at + parts.get(i).length();
            }
            if (end >= 0) {
                return Optional.of(new Span(start, end));
            }
        }
        return Optional.empty();
    }
}
