package io.tidewatch.notification.web;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Json;
import io.tidewatch.events.Text;
import io.tidewatch.events.TypedTimes;
import io.tidewatch.settings.RuleDefinition;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads query and path parameters. An empty one counts as absent. */
public final class Params {
    private static final Instant LAST_TIME = Instant.parse("9999-01-01T00:00:00Z");

    private Params() {}

    /** As it would have been stored, so that a name too long to keep whole is still found. */
    public static @Nullable String name(@Nullable String value) {
        return value == null || value.isEmpty() ? null : Text.name(value);
    }

    /** As {@link #name}, for what a person has typed or pasted into a search. */
    public static @Nullable String search(@Nullable String value) {
        return value == null
                ? null
                : name(Normalizer.normalize(value.replace('\u00a0', ' ').strip(), Normalizer.Form.NFC));
    }

    /** The name of one of the constants, given in any case. */
    public static <E extends Enum<E>> @Nullable String choice(String parameter, @Nullable String value, Class<E> type) {
        if (value == null || value.isEmpty()) {
            return null;
        }
        return EnumSet.allOf(type).stream()
                .map(Enum::name)
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> ProblemException.badRequest(parameter + " must be one of "
                        + EnumSet.allOf(type).stream()
                                .map(choice -> Json.MAPPER.convertValue(choice, String.class))
                                .collect(joining(", "))
                        + "."));
    }

    /** For an id in a path. {@code what} is such as "alert". */
    public static UUID idOf(String what, String value) {
        return id(value).orElseThrow(() -> ProblemException.noSuch(what));
    }

    private static Optional<UUID> id(String value) {
        try {
            return Optional.of(UUID.fromString(value));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** A time or an age. A time without an offset is in UTC. */
    public static @Nullable Instant time(String parameter, @Nullable String value, Instant now) {
        String typed = search(value);
        return typed == null
                ? null
                : Collections.max(List.of(
                        Instant.EPOCH,
                        Collections.min(List.of(
                                parsed(parameter, () -> TypedTimes.past(typed, now.atZone(ZoneOffset.UTC))),
                                LAST_TIME))));
    }

    /** For {@link #time}, where a time without an offset is in this zone. Any other text stays as it is. */
    public static @Nullable String withZone(String parameter, @Nullable String value, ZoneId zone) {
        return value == null
                ? null
                : parsed(
                        parameter,
                        () -> TypedTimes.absolute(value, zone)
                                .map(Instant::toString)
                                .orElse(value));
    }

    /** The parser's error must follow the name of a field. */
    public static <T> T parsed(String field, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest(field + " " + e.getMessage() + ".");
        }
    }

    /** For a page, which says what is wrong beside the field. Empty if {@code read} finds nothing wrong. */
    public static String errorOf(Runnable read) {
        try {
            read.run();
            return "";
        } catch (ProblemException wrong) {
            return wrong.problem().detail();
        }
    }

    /** Such as "a,b". */
    public static List<UUID> ids(String parameter, @Nullable String value) {
        return Stream.of(requireNonNullElse(value, "").split(","))
                .filter(part -> !part.isEmpty())
                .map(part ->
                        id(part).orElseThrow(() -> ProblemException.badRequest(parameter + " must be a list of ids.")))
                .toList();
    }

    public static RuleDefinition rule(String parameter, @Nullable String value) {
        String names =
                Stream.of(RuleDefinition.values()).map(RuleDefinition::toString).collect(joining(", "));
        return RuleDefinition.named(String.valueOf(value))
                .orElseThrow(() -> ProblemException.badRequest(parameter + " must be one of " + names + "."));
    }

    /** For a filter. */
    public static @Nullable String ruleName(String parameter, @Nullable String value) {
        return name(value) == null ? null : rule(parameter, value).toString();
    }

    /** The path from a page to the root. It is relative, so that it works behind a proxy with a path prefix. */
    public static String root(String path) {
        long slashes = path.chars().filter(letter -> letter == '/').count();
        return "./" + "../".repeat((int) slashes - 1);
    }
}
