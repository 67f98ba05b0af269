package io.tidewatch.hadoop;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.crypto.key.KeyProviderTokenIssuer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.DelegationTokenIssuer;
import org.apache.hadoop.security.token.Token;

/** The tokens that one user needs for one HDFS: the NameNode's, and that of its KMS if it has one. */
public record HdfsTokenIssuer(HadoopProfile profile, String user, String authority) implements TokenIssuer {
    /** How long a token lives if it is not renewed, and at most. */
    public record Lifetimes(Duration unrenewed, Duration maximum) {}

    @Override
    public String name() {
        return "hdfs://" + authority;
    }

    /**
     * Measures the lifetimes of a NameNode's tokens. No API gives them, so this obtains a token and then cancels it.
     */
    public static Lifetimes measure(HadoopProfile profile, String authority) throws IOException {
        TokenIssuer own = new HdfsTokenIssuer(profile, profile.userName(), authority);
        Credentials credentials = new Credentials();
        Token<?> token = profile.onHdfs(authority, files -> files.getDelegationToken(profile.principalName()));
        credentials.addToken(token.getService(), token);
        Credential sample = Credential.allOf(credentials).get(0);
        try {
            Instant issuedAt = sample.times().issuedAt();
            return new Lifetimes(
                    Duration.between(issuedAt, own.renew(sample)),
                    Duration.between(issuedAt, sample.times().endsAt()));
        } finally {
            own.cancel(sample);
        }
    }

    @Override
    public List<Credential> ownAmong(Collection<Credential> credentials) throws IOException {
        Set<String> services = profile.onHdfsAs(user, authority, files -> {
            Set<String> names = new HashSet<>();
            addServices(files, names);
            if (files instanceof KeyProviderTokenIssuer encrypting && encrypting.getKeyProviderUri() != null) {
                names.add(encrypting.getKeyProviderUri().toString());
            }
            return names;
        });
        return credentials.stream()
                .filter(credential -> credential.owner().equals(user)
                        && services.contains(credential.alias())
                        && services.contains(credential.token().getService().toString()))
                .toList();
    }

    private static void addServices(DelegationTokenIssuer issuer, Set<String> names) throws IOException {
        names.add(issuer.getCanonicalServiceName());
        for (DelegationTokenIssuer other :
                requireNonNullElse(issuer.getAdditionalTokenIssuers(), new DelegationTokenIssuer[0])) {
            addServices(other, names);
        }
    }

    @Override
    public Yield obtainBesides(List<Credential> kept) throws IOException {
        if (!profile.isKerberized()) {
            throw new IOException("profile " + profile.name()
                    + " does not use Kerberos, so its jobs need no tokens. Remove the grant");
        }
        Credentials credentials = Credential.bundle(kept);
        String renewer = profile.principalName();
        Optional<IOException> refusal = Optional.empty();
        try {
            profile.onHdfsAs(user, authority, files -> files.addDelegationTokens(renewer, credentials));
        } catch (IOException e) {
            refusal = Optional.of(e);
        }
        return new Yield(
                Credential.allOf(credentials).stream()
                        .filter(credential -> !kept.contains(credential))
                        .toList(),
                refusal);
    }

    @Override
    public Instant renew(Credential credential) throws IOException {
        return Instant.ofEpochMilli(profile.asSelf(() -> credential.token().renew(profile.configuration())));
    }

    @Override
    public boolean cancel(Credential credential) {
        try {
            return profile.asSelf(() -> {
                credential.token().cancel(profile.configuration());
                return true;
            });
        } catch (IOException e) {
            return false;
        }
    }
}
