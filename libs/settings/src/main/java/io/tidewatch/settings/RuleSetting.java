package io.tidewatch.settings;

import io.tidewatch.events.Durations;
import io.tidewatch.events.Severity;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One key under {@code alerts.rules.<rule>}.
 *
 * @param defaultText as a user would type it; empty where the key is optional
 * @param form what the schema says of it
 * @param parser throws {@link IllegalArgumentException}, with words that follow the name of the key
 */
public record RuleSetting<T>(String key, String defaultText, Form form, Function<String, T> parser) {
    static final RuleSetting<Boolean> ENABLED =
            new RuleSetting<>("enabled", "true", new Form(Kind.BOOLEAN, null, null), ValueParsers::truth);

    public enum Kind {
        BOOLEAN,
        SEVERITY,
        DURATION,
        NUMBER
    }

    /** The limits of a duration are in seconds. */
    public record Form(
            Kind kind, @Nullable Long least, @Nullable Long most) {
        Object parse(String text) {
            return switch (kind) {
                case BOOLEAN -> ValueParsers.truth(text);
                case SEVERITY -> ValueParsers.choice(text, Severity.class);
                case DURATION -> duration(text);
                case NUMBER -> number(text);
            };
        }

        private Duration duration(String text) {
            Duration value = Durations.parse(text);
            if (least != null && value.toSeconds() < least) {
                throw new IllegalArgumentException("must be at least " + least + "s");
            }
            return value;
        }

        private Long number(String text) {
            long value = ValueParsers.number(text, Long::valueOf);
            if (least != null && (value < least || (most != null && value > most))) {
                throw new IllegalArgumentException(
                        most == null ? "must be at least " + least : "must be from " + least + " to " + most);
            }
            return value;
        }
    }

    public static RuleSetting<Duration> duration(String key, String defaultText) {
        return new RuleSetting<>(key, defaultText, new Form(Kind.DURATION, null, null), Durations::parse);
    }

    public static RuleSetting<Duration> duration(String key, String defaultText, Duration least) {
        Form form = new Form(Kind.DURATION, least.toSeconds(), null);
        return new RuleSetting<>(key, defaultText, form, form::duration);
    }

    public static RuleSetting<Optional<Duration>> optionalDuration(String key) {
        return duration(key, "").optional();
    }

    public static RuleSetting<Long> number(String key, long defaultValue) {
        Form form = new Form(Kind.NUMBER, null, null);
        return new RuleSetting<>(key, Long.toString(defaultValue), form, form::number);
    }

    /** At least 1, if it is set. */
    public static RuleSetting<Optional<Long>> optionalNumber(String key) {
        Form form = new Form(Kind.NUMBER, 1L, null);
        return new RuleSetting<>(key, "", form, form::number).optional();
    }

    /** From 1 to {@code max}. */
    public static RuleSetting<Long> number(String key, long defaultValue, long max) {
        Form form = new Form(Kind.NUMBER, 1L, max);
        return new RuleSetting<>(key, Long.toString(defaultValue), form, form::number);
    }

    static RuleSetting<Severity> severity(Severity defaultValue) {
        return new RuleSetting<>(
                "severity",
                defaultValue.name().toLowerCase(Locale.ROOT),
                new Form(Kind.SEVERITY, null, null),
                text -> ValueParsers.choice(text, Severity.class));
    }

    private RuleSetting<Optional<T>> optional() {
        return new RuleSetting<>(
                key, "", form, text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)));
    }
}
