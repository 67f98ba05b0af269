package io.tidewatch.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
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
    private static final Pattern OF_A_PLUGIN =
            Pattern.compile("\\b((?:\\p{XDigit}{2}){1,100}):(\\d{1,13}):(\\d{1,13})\\b");
    private static final int MAX_OF_A_PLUGIN = 20;

    public TokenTimes {
        kind = Text.name(requireNonNull(kind, "kind"));
        service = Text.name(requireNonNull(service, "service"));
        issuedAt = Times.checked(issuedAt, "issuedAt");
        renewedAt = renewedAt == null ? null : Times.checked(renewedAt, "renewedAt");
        expiresAt = expiresAt == null ? null : Times.checked(expiresAt, "expiresAt");
        endsAt = Times.checked(endsAt, "endsAt");
    }

    /**
     * The token plugins write each as {@code KIND:ISSUED:END}, with commas between. The times are in milliseconds. The kind is in
     * hexadecimal, since Flink and Spark hide what has "token" in it.
     */
    public static List<TokenTimes> fromPlugin(String setting) {
        return OF_A_PLUGIN
                .matcher(setting)
                .results()
                .limit(MAX_OF_A_PLUGIN)
                .map(token -> new TokenTimes(
                        new String(HexFormat.of().parseHex(token.group(1)), UTF_8),
                        "",
                        Instant.ofEpochMilli(Long.parseLong(token.group(2))),
                        null,
                        null,
                        Instant.ofEpochMilli(Long.parseLong(token.group(3)))))
                .toList();
    }

    public TokenTimes renewed(Instant at, Instant until) {
        return withRenewedAt(at).withExpiresAt(until);
    }

    /** When it stops working, if nothing more is done. */
    public Instant diesAt() {
        return requireNonNullElse(expiresAt, endsAt);
    }
}
