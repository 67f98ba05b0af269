package io.tidewatch.plugin.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Collection;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.StringUtils;
import org.slf4j.LoggerFactory;

/** Tells the poller, through a setting of the engine, which of a job's tokens its grant does not replace. Never their bytes. */
public final class UncoveredTokens {
    public static final String KEY = "tidewatch.uncovered";

    /** YARN replaces these itself, or a running job does not need them. */
    private static final Pattern OF_YARN =
            Pattern.compile("YARN_.*|(RM|MR|TIMELINE)_DELEGATION_TOKEN|NMToken|ContainerToken|Localizer");

    private UncoveredTokens() {}

    /** The setting's value for this process. It is empty if the grant's tokens could not be read, and it never throws into the engine. */
    public static String besides(byte[] granted) {
        try {
            return granted.length == 0
                    ? ""
                    : describe(
                            UserGroupInformation.getCurrentUser()
                                    .getCredentials()
                                    .getAllTokens(),
                            Container.parse(granted).getAllTokens());
        } catch (Throwable failure) {
            LoggerFactory.getLogger(UncoveredTokens.class)
                    .warn("Cannot tell which tokens the grant does not cover: {}", failure.toString());
            return "";
        }
    }

    /** Each is {@code KIND:ISSUED:END}. The kind is in hexadecimal, since both engines hide what has "token" in it. */
    static String describe(Collection<? extends Token<?>> held, Collection<? extends Token<?>> granted)
            throws IOException {
        StringJoiner all = new StringJoiner(",");
        for (Token<?> token : held) {
            String kind = token.getKind().toString();
            if (!OF_YARN.matcher(kind).matches() && granted.stream().noneMatch(fresh -> replaces(fresh, token))) {
                Lifetime.of(token)
                        .ifPresent(life -> all.add(StringUtils.byteToHexString(kind.getBytes(UTF_8)) + ":"
                                + life.issuedAt + ":" + life.endsAt));
            }
        }
        return all.toString();
    }

    /** Hadoop's versions name one KMS in different ways, and try both. */
    private static boolean replaces(Token<?> fresh, Token<?> held) {
        return fresh.getKind().equals(held.getKind())
                && (fresh.getService().equals(held.getService())
                        || held.getKind().toString().equals("kms-dt"));
    }
}
