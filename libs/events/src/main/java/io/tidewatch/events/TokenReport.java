package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a round of the token service did for a grant, and what the grant's file holds since.
 *
 * @param tokens empty if the file could not be read
 * @param failures how many rounds in a row have failed
 * @param cause why the last one did, with the fix
 */
@RecordBuilder
public record TokenReport(
        String grant,
        Action action,
        List<TokenTimes> tokens,
        int failures,
        @Nullable String cause,
        Instant observedAt) implements Event, TokenReportBuilder.With {
    public enum Action {
        @JsonProperty("obtained")
        OBTAINED,
        @JsonProperty("renewed")
        RENEWED,
        @JsonProperty("replaced")
        REPLACED,
        @JsonProperty("failed")
        FAILED
    }

    public TokenReport {
        grant = Text.name(requireNonNull(grant, "grant"));
        requireNonNull(action, "action");
        tokens = List.copyOf(requireNonNull(tokens, "tokens"));
        cause = cause == null ? null : Text.message(cause);
        observedAt = Times.checked(observedAt, "observedAt");
    }

    /** When the first of its tokens stops working, if nothing more is done. */
    public Optional<Instant> diesAt() {
        return tokens.stream().map(TokenTimes::diesAt).min(Comparator.naturalOrder());
    }

    @Override
    public EventType type() {
        return switch (action) {
            case OBTAINED -> EventType.TOKEN_OBTAINED;
            case RENEWED -> EventType.TOKEN_RENEWED;
            case REPLACED -> EventType.TOKEN_REPLACED;
            case FAILED -> EventType.TOKEN_FAILED;
        };
    }

    @Override
    public String key() {
        return grant;
    }

    @Override
    public Instant time() {
        return observedAt;
    }
}
