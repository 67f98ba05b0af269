package io.tidewatch.hadoop;

import io.tidewatch.settings.GrantSettings;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;

/** One user's token for a Hive metastore. */
record MetastoreTokenIssuer(HadoopProfile profile, String user, GrantSettings.Hive hive) implements TokenIssuer {
    /** Also its alias in a grant's file. */
    static final String KIND = "HIVE_DELEGATION_TOKEN";

    @Override
    public String name() {
        return "the metastore " + hive.uris().get(0).authority();
    }

    @Override
    public List<Credential> ownAmong(Collection<Credential> credentials) {
        return credentials.stream()
                .filter(credential -> credential.owner().equals(user)
                        && credential.alias().equals(KIND)
                        && credential.times().kind().equals(KIND)
                        && credential.token().getService().toString().equals(service()))
                .toList();
    }

    @Override
    public Yield obtainBesides(List<Credential> kept) throws IOException {
        if (!kept.isEmpty()) {
            return new Yield(List.of(), Optional.empty());
        }
        Token<?> token = new Token<>();
        token.decodeFromUrlString(metastore().call("get_delegation_token", user, profile.principalName()));
        token.setService(new Text(service()));
        Credentials credentials = new Credentials();
        credentials.addToken(new Text(KIND), token);
        return new Yield(Credential.allOf(credentials), Optional.empty());
    }

    @Override
    public Instant renew(Credential credential) throws IOException {
        return Instant.ofEpochMilli(Long.parseLong(
                metastore().call("renew_delegation_token", credential.token().encodeToUrlString())));
    }

    @Override
    public boolean cancel(Credential credential) {
        try {
            metastore().call("cancel_delegation_token", credential.token().encodeToUrlString());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private String service() {
        return hive.signature().orElse("");
    }

    private Metastore metastore() {
        return new Metastore(profile, hive);
    }
}
