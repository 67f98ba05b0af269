package io.tidewatch.settings;

import static java.util.stream.Collectors.joining;

import io.smallrye.common.net.CidrAddress;
import io.smallrye.common.net.Inet;
import io.smallrye.config.common.utils.StringUtil;
import io.tidewatch.events.Durations;
import io.tidewatch.messages.MessageTemplate;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads a setting's text. Each throws {@link IllegalArgumentException}, with words that follow the key and never quote the value. */
final class ValueParsers {
    static final Map<Class<?>, Function<String, ?>> BY_TYPE = Map.ofEntries(
            parser(Duration.class, Durations::parse),
            parser(HttpUrl.class, HttpUrl::parse),
            parser(Location.class, text -> Location.parse(text.strip())),
            parser(NamePattern.class, NamePattern::parse),
            parser(Cron.class, Cron::parse),
            parser(ZoneId.class, ValueParsers::zone),
            parser(MessageTemplate.class, MessageTemplate::parse),
            parser(Boolean.class, ValueParsers::truth),
            parser(CidrAddress.class, ValueParsers::addressRange),
            parser(Integer.class, text -> number(text, Integer::valueOf)),
            parser(Long.class, text -> number(text, Long::valueOf)),
            parser(Short.class, text -> number(text, Short::valueOf)),
            // People put a space after a list's comma, and a secret from a file ends in a line break.
            parser(String.class, String::strip));

    private ValueParsers() {}

    /** For a type of {@link #BY_TYPE}, or an enum. Text of any other type stays as it is. */
    static Object parse(String text, Class<?> type) {
        return type.isEnum()
                ? choice(text, type)
                : BY_TYPE.getOrDefault(type, item -> item).apply(text);
    }

    private static <T> Map.Entry<Class<?>, Function<String, ?>> parser(Class<T> type, Function<String, T> parser) {
        return Map.entry(type, parser);
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text.strip());
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("must be a time zone, such as Europe/Berlin or UTC");
        }
    }

    /** The library reads every other word as false, so a typing mistake would turn a check off. */
    private static Boolean truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("must be true or false");
        };
    }

    private static <N extends Number> N number(String text, Function<String, N> parser) {
        try {
            return parser.apply(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("must be a whole number");
        }
    }

    /** One of an enum's constants. */
    private static <T> T choice(String text, Class<T> type) {
        List<T> choices = List.of(type.getEnumConstants());
        Function<T, String> name = choice -> nameOf((Enum<?>) choice);
        return choices.stream()
                .filter(choice -> name.apply(choice).equals(hyphenated(text)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("must be one of the allowed values: "
                        + choices.stream().map(name).collect(joining(","))));
    }

    static String nameOf(Enum<?> choice) {
        return hyphenated(choice.name());
    }

    /** JOB_FAILED and jobFailed both give job-failed. */
    static String hyphenated(String text) {
        return text.isBlank() ? "" : StringUtil.skewer(text.strip());
    }

    private static CidrAddress addressRange(String text) {
        String address = text.strip();
        return Optional.ofNullable(Inet.parseCidrAddress(
                        address.contains("/") ? address : address + (address.contains(":") ? "/128" : "/32")))
                .orElseThrow(() -> new IllegalArgumentException("must be IP addresses, or ranges such as 10.0.0.0/24"));
    }
}
