package io.tidewatch.plugin.tokens;

import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;

/** Hive's client takes the first token of its kind and service, under any alias. So a new one must replace the old under the engine's. */
final class HiveTokens {
    /** Flink's is the kind, as in a grant's file. */
    private static final Text SPARKS_ALIAS = new Text("hive.server2.delegation.token");

    private static final Text KIND = new Text("HIVE_DELEGATION_TOKEN");

    private HiveTokens() {}

    static boolean isOne(Token<?> token) {
        return token.getKind().equals(KIND);
    }

    static void addAliases(Credentials fresh) {
        Token<?> token = fresh.getToken(KIND);
        if (token != null) {
            fresh.addToken(SPARKS_ALIAS, token);
        }
    }
}
