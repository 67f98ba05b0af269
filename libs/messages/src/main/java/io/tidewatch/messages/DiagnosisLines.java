package io.tidewatch.messages;

import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Text;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A diagnosis as a message says it, without saying anything twice. */
record DiagnosisLines(Diagnosis diagnosis) {
    private static final int MAX_TITLE = 60;

    /** A cause that the summary quotes for this long says nothing new. */
    private static final int COMPARED_CHARACTERS = 60;

    private static final Pattern CLASS_NAME = Pattern.compile("^[\\w.$]++: ");

    /** Such as "storage, NameNode in safe mode". */
    String kind() {
        return diagnosis.category() == Diagnosis.Category.UNKNOWN || summaryHas(diagnosis.title())
                ? diagnosis.category().toString()
                : diagnosis.category() + ", " + brief(diagnosis.title(), MAX_TITLE);
    }

    String summary() {
        return Text.oneLine(diagnosis.summary());
    }

    /** Each part has at most {@code limit} characters. */
    Optional<String> where(int limit) {
        String parts = Stream.of(
                        part("operator ", diagnosis.operator(), limit),
                        part("worker ", diagnosis.worker(), limit),
                        part("at ", diagnosis.frame(), limit))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", "));
        return Optional.of(parts).filter(text -> !text.isEmpty());
    }

    private Optional<String> part(String label, @Nullable String value, int limit) {
        return Optional.ofNullable(value).filter(unused -> limit > 0).map(text -> label + brief(text, limit));
    }

    boolean quotes(String cause) {
        String words = CLASS_NAME.matcher(Text.oneLine(cause)).replaceFirst("");
        // A class without a message may be quoted without its package.
        String telling = words.contains(" ") ? words : words.substring(words.lastIndexOf('.') + 1);
        return summaryHas(telling.substring(0, Math.min(telling.length(), COMPARED_CHARACTERS)));
    }

    private boolean summaryHas(String words) {
        return comparable(summary()).contains(comparable(words));
    }

    private static String comparable(String text) {
        return text.toLowerCase(Locale.ROOT).replace(" ", "");
    }

    static String brief(String text, int limit) {
        return Text.oneLine(Text.shortened(text, limit));
    }
}
