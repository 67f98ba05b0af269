package io.tidewatch.settings;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One key of one rule.
 *
 * @param defaultText as a user would type it; empty where the key is optional
 * @param parser throws {@link IllegalArgumentException}, with words that follow the name of the key
 */
public record RuleSetting(RuleKey<?> key, String defaultText, Function<String, ?> parser) {
    static RuleSetting of(RuleKey<?> key, String defaultText) {
        return new RuleSetting(key, defaultText, key::parse);
    }

    static RuleSetting duration(RuleKey<Duration> key, String defaultText) {
        return of(key, defaultText);
    }

    static RuleSetting duration(RuleKey<Duration> key, String defaultText, Duration least) {
        return limited(
                key, defaultText, value -> value.compareTo(least) >= 0, "must be at least " + least.toSeconds() + "s");
    }

    static RuleSetting optional(RuleKey<Duration> key) {
        return of(key, "");
    }

    static RuleSetting number(RuleKey<Long> key, long defaultValue) {
        return of(key, Long.toString(defaultValue));
    }

    static RuleSetting number(RuleKey<Long> key, long defaultValue, long max) {
        return limited(
                key, Long.toString(defaultValue), value -> value >= 1 && value <= max, "must be from 1 to " + max);
    }

    static RuleSetting optionalNumber(RuleKey<Long> key) {
        return limited(key, "", value -> value >= 1, "must be at least 1");
    }

    private static <T> RuleSetting limited(RuleKey<T> key, String defaultText, Predicate<T> allowed, String problem) {
        return new RuleSetting(key, defaultText, text -> {
            T value = key.parse(text);
            if (!allowed.test(value)) {
                throw new IllegalArgumentException(problem);
            }
            return value;
        });
    }
}
