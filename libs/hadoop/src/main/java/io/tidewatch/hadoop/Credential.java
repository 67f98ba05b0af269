package io.tidewatch.hadoop;

import io.tidewatch.events.TokenTimes;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.apache.hadoop.security.token.delegation.web.DelegationTokenIdentifier;
import org.jspecify.annotations.Nullable;

/** A delegation token, under the alias by which a job looks it up. It does not print. */
public record Credential(String alias, Token<?> token, String owner, TokenTimes times) {
    /** Leaves out what is no delegation token. */
    static List<Credential> allOf(Credentials credentials) throws IOException {
        List<Credential> all = new ArrayList<>();
        for (var entry : credentials.getTokenMap().entrySet()) {
            Token<?> token = entry.getValue();
            if (identifierOf(token) instanceof AbstractDelegationTokenIdentifier identifier) {
                TokenTimes times = new TokenTimes(
                        token.getKind().toString(),
                        token.getService().toString(),
                        Instant.ofEpochMilli(identifier.getIssueDate()),
                        null,
                        null,
                        Instant.ofEpochMilli(identifier.getMaxDate()));
                all.add(new Credential(
                        entry.getKey().toString(),
                        token,
                        HadoopProfile.shortName(identifier.getOwner().toString()),
                        times));
            }
        }
        return all;
    }

    /** Hive's class is not here. It has the same fields as Hadoop's. */
    private static @Nullable TokenIdentifier identifierOf(Token<?> token) throws IOException {
        if (!token.getKind().toString().equals(MetastoreTokenIssuer.KIND)) {
            return token.decodeIdentifier();
        }
        TokenIdentifier identifier = new DelegationTokenIdentifier(token.getKind());
        identifier.readFields(new DataInputStream(new ByteArrayInputStream(token.getIdentifier())));
        return identifier;
    }

    static Credentials bundle(Collection<Credential> all) {
        Credentials credentials = new Credentials();
        all.forEach(
                credential -> credentials.addToken(new org.apache.hadoop.io.Text(credential.alias), credential.token));
        return credentials;
    }

    @Override
    public String toString() {
        return times.toString();
    }
}
