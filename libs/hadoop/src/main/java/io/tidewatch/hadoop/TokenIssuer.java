package io.tidewatch.hadoop;

import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A server that gives one user delegation tokens. */
public sealed interface TokenIssuer permits HdfsTokenIssuer, MetastoreTokenIssuer {
    /** The tokens that were obtained, and the failure that stopped the rest, if any. */
    record Yield(List<Credential> obtained, Optional<IOException> refusal) {}

    /** For a message. */
    String name();

    /**
     * Keeps only this user's tokens for this server. A file's owner can add any token, and renewing it would send our login to the
     * server that it names.
     */
    List<Credential> ownAmong(Collection<Credential> credentials) throws IOException;

    /** Obtains the tokens that {@code kept} lacks. */
    Yield obtainBesides(List<Credential> kept) throws IOException;

    /** Returns its new expiry. We renew as ourselves, not as the token's owner. */
    Instant renew(Credential credential) throws IOException;

    /** Cancels a token that no job has received. Returns false if that fails, and the token then expires by itself. */
    boolean cancel(Credential credential);
}
