package io.tidewatch.events;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The times of a delegation token. Its bytes are never published.
 *
 * @param renewedAt null, as is {@code expiresAt}, until the token service has renewed it: only a renewal tells
 * @param endsAt the end of its maximum life, which no renewal can pass
 */
@RecordBuilder
public record TokenTimes(
        String kind,
        String service,
        Instant issuedAt,
        @Nullable Instant renewedAt,
        @Nullable Instant expiresAt,
        Instant endsAt)
        implements TokenTimesBuilder.With {
    public TokenTimes {
        kind = Text.name(requireNonNull(kind, "kind"));
        service = Text.name(requireNonNull(service, "service"));
        issuedAt = Times.checked(issuedAt, "issuedAt");
        renewedAt = renewedAt == null ? null : Times.checked(renewedAt, "renewedAt");
        expiresAt = expiresAt == null ? null : Times.checked(expiresAt, "expiresAt");
        endsAt = Times.checked(endsAt, "endsAt");
    }

    public TokenTimes renewed(Instant at, Instant until) {
        return withRenewedAt(at).withExpiresAt(until);
    }

    /** When it stops working, if nothing more is done. */
    public Instant diesAt() {
        return requireNonNullElse(expiresAt, endsAt);
    }
}
