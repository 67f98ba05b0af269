package io.tidewatch.poller.yarn;

import io.tidewatch.hadoop.Faults;
import io.tidewatch.hadoop.HadoopProfile;
import io.tidewatch.hadoop.HdfsTokenIssuer;
import io.tidewatch.service.Threads;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;

/** How long the tokens of a profile's own HDFS live. Asking can hang, so it never holds up a listing. */
final class TokenLifetimes {
    private static final Logger LOG = Logger.getLogger(TokenLifetimes.class);

    private final HadoopProfile profile;
    private volatile Optional<HdfsTokenIssuer.Lifetimes> known = Optional.empty();
    private volatile Instant due = Instant.EPOCH;
    private volatile boolean failing;

    TokenLifetimes(HadoopProfile profile) {
        this.profile = profile;
    }

    /** Empty until the NameNode has answered, and for a cluster that needs no tokens. */
    Optional<HdfsTokenIssuer.Lifetimes> get(Instant now) {
        if (profile.isKerberized() && now.isAfter(due)) {
            due = now.plus(Duration.ofHours(1));
            profile.defaultAuthority()
                    .ifPresent(authority -> Threads.start("token lifetimes", () -> measure(authority, now)));
        }
        return known;
    }

    private void measure(String authority, Instant now) {
        try {
            known = Optional.of(HdfsTokenIssuer.measure(profile, authority));
            failing = false;
        } catch (IOException | RuntimeException e) {
            due = now.plus(Duration.ofMinutes(1));
            if (!failing) {
                LOG.warnf(
                        "Cannot tell how long the tokens of %s live, and so cannot warn of a job's: %s",
                        authority, Faults.explain(e));
            }
            failing = true;
        }
    }
}
