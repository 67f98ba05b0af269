package io.tidewatch.plugin.tokens;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.security.token.delegation.web.DelegationTokenIdentifier;

/** When a token was issued and when it ends, in milliseconds. */
final class Lifetime {
    /** By default. Neither YARN nor an engine renews a metastore's token. */
    private static final long HIVE_UNRENEWED = Duration.ofDays(1).toMillis();

    final long issuedAt;
    final long endsAt;

    private Lifetime(long issuedAt, long endsAt) {
        this.issuedAt = issuedAt;
        this.endsAt = endsAt;
    }

    /** Empty for a token that does not tell. HBase's identifier is no subclass of Hadoop's, so the getters are found by name. */
    static Optional<Lifetime> of(Token<?> token) throws IOException {
        if (HiveTokens.isOne(token)) {
            DelegationTokenIdentifier hive = new DelegationTokenIdentifier(token.getKind());
            hive.readFields(new DataInputStream(new ByteArrayInputStream(token.getIdentifier())));
            return Optional.of(new Lifetime(
                    hive.getIssueDate(), Math.min(hive.getMaxDate(), hive.getIssueDate() + HIVE_UNRENEWED)));
        }
        Optional<TokenIdentifier> decoded = Optional.ofNullable(token.decodeIdentifier());
        return decoded.flatMap(identifier -> time(identifier, "getIssueDate")
                .flatMap(issued ->
                        time(identifier, "getMaxDate", "getExpirationDate").map(end -> new Lifetime(issued, end))));
    }

    private static Optional<Long> time(TokenIdentifier identifier, String... getters) {
        for (String getter : getters) {
            try {
                return Optional.of(
                        (Long) identifier.getClass().getMethod(getter).invoke(identifier));
            } catch (ReflectiveOperationException | ClassCastException e) {
                // The next name may fit.
            }
        }
        return Optional.empty();
    }
}
