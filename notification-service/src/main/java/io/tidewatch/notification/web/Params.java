package io.tidewatch.notification.web;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Durations;
import io.tidewatch.events.Json;
import io.tidewatch.events.Text;
import io.tidewatch.settings.RuleDefinition;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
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

    /** For a filter. */
    public static @Nullable UUID id(String parameter, @Nullable String value) {
        return value == null || value.isEmpty()
                ? null
                : id(value).orElseThrow(() -> ProblemException.badRequest(parameter + " must be an alert's id."));
    }

    /** A time such as 2026-03-01T12:00:00Z, or an age such as 2h. */
    public static @Nullable Instant time(String parameter, @Nullable String value, Instant now) {
        if (value == null || value.isEmpty()) {
            return null;
        }
        try {
            // A "+" that was not encoded arrives as a space.
            Instant time = value.contains(":")
                    ? OffsetDateTime.parse(value.replace(' ', '+')).toInstant()
                    : now.minus(Durations.parse(value));
            return Collections.max(List.of(Instant.EPOCH, Collections.min(List.of(time, LAST_TIME))));
        } catch (DateTimeException | IllegalArgumentException e) {
            throw ProblemException.badRequest(
                    parameter + " must be a time such as 2026-03-01T12:00:00Z, or an age such as 2h.");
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
