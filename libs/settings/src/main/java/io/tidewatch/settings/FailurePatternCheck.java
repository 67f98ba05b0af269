package io.tidewatch.settings;

import java.util.Map;
import java.util.regex.Pattern;

/** What the types of {@link DiagnosisSettings} cannot say. */
record FailurePatternCheck(SettingsCheck check) {
    /** A regular expression's time grows with its size, and it runs for each job that fails. */
    private static final int LARGEST_REGEX = 1_000;

    private static final String TOO_LARGE = "is too large. Use * or + in place of large counts such as {1000}";
    private static final Pattern GROUP_COUNT = Pattern.compile("\\)\\{(?:\\d*,)?(\\d{1,9}),?}");

    void pattern(String name, DiagnosisSettings.Pattern pattern) {
        String key = check.named("diagnosis.patterns", name);
        check.require(pattern.signs().isPresent() || pattern.regex().isPresent(), key, "needs .signs or .regex");
        Map.of(
                        "signs",
                        pattern.signs(),
                        "thrown-in",
                        pattern.thrownIn(),
                        "with",
                        pattern.with(),
                        "unless",
                        pattern.unless())
                .forEach((list, phrases) -> check.require(
                        phrases.stream()
                                .flatMap(String::lines)
                                .noneMatch(phrase -> phrase.replace('*', ' ').isBlank()),
                        key + "." + list,
                        "has an entry without words, which would match every failure"));
        pattern.regex().ifPresent(regex -> regex(key + ".regex", regex));
    }

    private void regex(String key, String text) {
        // The library writes out each repeat, so compiling counts inside counts would fill the memory.
        double repeats = GROUP_COUNT
                .matcher(text)
                .results()
                .mapToDouble(count -> Math.max(1, Integer.parseInt(count.group(1))))
                .reduce(1, (a, b) -> a * b);
        if (repeats > LARGEST_REGEX) {
            check.require(false, key, TOO_LARGE);
            return;
        }
        check.parsed(key, text, NamePattern::parse).ifPresent(regex -> {
            check.require(!regex.matches(""), key, "matches an empty text, and so every failure");
            check.require(regex.regex().programSize() <= LARGEST_REGEX, key, TOO_LARGE);
        });
    }
}
