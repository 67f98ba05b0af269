package io.tidewatch.token.refresh;

import io.tidewatch.events.TokenReport;
import io.tidewatch.events.TokenTimes;
import io.tidewatch.hadoop.Credential;
import io.tidewatch.hadoop.Faults;
import io.tidewatch.hadoop.TokenFile;
import io.tidewatch.hadoop.TokenIssuer;
import io.tidewatch.token.schedule.RenewalSchedule;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Reads a grant's file once, renews or replaces its tokens, and writes it back. If a server fails, its old tokens
 * are kept.
 */
final class TokenRefresh {
    private static final Logger LOG = Logger.getLogger(TokenRefresh.class);

    private final String grant;
    private final TokenFile file;
    private final Map<Credential, TokenTimes> times;
    private final Clock clock;
    private final List<Credential> obtained = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private boolean renewed;

    /** {@code times} holds the known expiry of each token in the file. {@link #run} updates it. */
    TokenRefresh(String grant, TokenFile file, Map<Credential, TokenTimes> times, Clock clock) {
        this.grant = grant;
        this.file = file;
        this.times = times;
        this.clock = clock;
    }

    /** Why it failed. */
    Optional<String> fault() {
        return faults.stream().findFirst();
    }

    /** Empty if nothing had to be done. */
    Optional<TokenReport.Action> run() {
        try {
            TokenFile.Contents contents = file.read();
            List<Credential> held = contents.credentials();
            List<Credential> next = refresh(held);
            if (!obtained.isEmpty() || (faults.isEmpty() && next.size() != held.size())) {
                // If this fails the new tokens are not cancelled: perhaps only the rename's answer was lost.
                file.write(next);
            }
            if (contents.flaw() != null && !obtained.isEmpty()) {
                LOG.warnf(
                        "The file of grant %s %s, and now has new tokens. Nothing else should change %s",
                        grant, contents.flaw(), file.grant().file());
            }
            times.keySet().retainAll(next);
            next.forEach(credential -> times.putIfAbsent(credential, credential.times()));
            return action(held.isEmpty());
        } catch (IOException | RuntimeException e) {
            faults.add(0, Faults.explain(e));
            times.keySet().removeAll(obtained);
            return Optional.of(TokenReport.Action.FAILED);
        }
    }

    private Optional<TokenReport.Action> action(boolean wasEmpty) {
        if (!faults.isEmpty()) {
            return Optional.of(TokenReport.Action.FAILED);
        }
        if (!obtained.isEmpty()) {
            return Optional.of(wasEmpty ? TokenReport.Action.OBTAINED : TokenReport.Action.REPLACED);
        }
        return renewed ? Optional.of(TokenReport.Action.RENEWED) : Optional.empty();
    }

    private List<Credential> refresh(List<Credential> held) throws IOException {
        Map<String, Credential> byAlias = new TreeMap<>();
        for (TokenIssuer issuer : file.issuers()) {
            try {
                // Two file systems may share a KMS, and so a token.
                List<Credential> offered = Stream.concat(
                                byAlias.values().stream(),
                                held.stream().filter(old -> !byAlias.containsKey(old.alias())))
                        .toList();
                refresh(issuer, issuer.ownAmong(offered))
                        .forEach(credential -> byAlias.put(credential.alias(), credential));
            } catch (IOException e) {
                recordFailure(issuer, e);
            }
        }
        if (!faults.isEmpty()) {
            held.forEach(old -> byAlias.putIfAbsent(old.alias(), old));
        }
        return List.copyOf(byAlias.values());
    }

    /** What was obtained before a server refused is still used, so that a KMS that is down costs no HDFS token. */
    private List<Credential> refresh(TokenIssuer issuer, List<Credential> own) throws IOException {
        List<Credential> kept = own.stream()
                .filter(credential -> renewAndKeep(issuer, credential))
                .toList();
        TokenIssuer.Yield result = issuer.obtainBesides(kept);
        result.refusal().ifPresent(refusal -> recordFailure(issuer, refusal));
        List<Credential> next = new ArrayList<>(kept);
        for (Credential credential : result.obtained()) {
            try {
                // That tells the expiry, and proves that the token can be kept alive.
                renew(issuer, credential);
                obtained.add(credential);
                next.add(credential);
            } catch (IOException e) {
                recordFailure(issuer, e);
                issuer.cancel(credential);
            }
        }
        return next;
    }

    private void recordFailure(TokenIssuer issuer, IOException fault) {
        faults.add(issuer.name() + ": " + Faults.explain(fault));
    }

    private boolean renewAndKeep(TokenIssuer issuer, Credential credential) {
        Instant now = clock.instant();
        TokenTimes known = times.getOrDefault(credential, credential.times());
        try {
            if (RenewalSchedule.needsRenewal(known, now)) {
                renew(issuer, credential);
                renewed = true;
            }
            return !RenewalSchedule.needsReplacement(known, now);
        } catch (IOException forgottenOrUnreachable) {
            // Either way a new one is next. If its server is down that fails too, and says why.
            return false;
        }
    }

    private void renew(TokenIssuer issuer, Credential credential) throws IOException {
        Instant expiry = issuer.renew(credential);
        times.put(credential, credential.times().renewed(clock.instant(), expiry));
    }
}
