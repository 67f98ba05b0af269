package io.tidewatch.events;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Says whether the name of a setting, a parameter or a header means that its value is a secret. */
public final class SecretKeys {
    private static final int MAX_LENGTH = 200;

    /** Anywhere in a key, once all but its letters are taken out. They cover the keys that Flink and Hadoop hide. */
    private static final List<String> PARTS = List.of(
            "password",
            "passwd",
            "passphrase",
            "passcode",
            "storepass",
            "keypass",
            "secret",
            "credential",
            "apikey",
            "accesskey",
            "accountkey",
            "privatekey",
            "servicekey",
            "encryptionkey",
            "signingkey",
            "masterkey",
            "licensekey",
            "subscriptionkey",
            "sharedkey",
            "authkey",
            "appkey",
            "authparams",
            "basicauth",
            "userinfo",
            "jaasconfig",
            "httpheaders",
            "azuresas");

    /** Only as a key's last word: "tokenizer" and "token.renewer" are no secrets. */
    private static final Set<String> LAST_WORDS = Set.of(
            "token",
            "accesstoken",
            "authtoken",
            "apitoken",
            "sessiontoken",
            "refreshtoken",
            "pwd",
            "pass",
            "pw",
            "psw",
            "auth",
            "authorization",
            "cookie",
            "sig",
            "signature",
            "sas",
            "jwt",
            "jsessionid");

    /** A key that ends in one of these tells about a secret, and does not hold it. */
    private static final Set<String> ABOUT = Set.of(
            "file",
            "path",
            "location",
            "dir",
            "provider",
            "providers",
            "class",
            "factory",
            "manager",
            "type",
            "source",
            "mode",
            "enabled",
            "required",
            "url",
            "uri",
            "endpoint",
            "arn",
            "name",
            "ref",
            "length",
            "size",
            "count",
            "timeout",
            "interval",
            "expiry",
            "expiration",
            "algorithm",
            "policy",
            "exception",
            "error",
            "failed",
            "expired",
            "java",
            "scala",
            "kt",
            "py");

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^A-Za-z]++|(?<=[a-z])(?=[A-Z])");

    /** Each process has one settings file, and every text passes here, so these are not handed down to each record. */
    private static volatile List<String> added = List.of();

    private SecretKeys() {}

    /** Those of {@code tidewatch.secret-keys}. */
    public static void setAdded(Collection<String> keys) {
        added = keys.stream()
                .map(SecretKeys::plain)
                .filter(key -> !key.isEmpty())
                .toList();
        Text.forgetCleanTraces();
    }

    public static boolean isSecret(String key) {
        String end = key.substring(Math.max(0, key.length() - MAX_LENGTH));
        String plain = plain(end);
        if (holdsAny(plain, added)) {
            return true;
        }
        boolean hasAPart = holdsAny(plain, PARTS);
        if (!hasAPart && !holdsAny(plain, LAST_WORDS)) {
            return false;
        }
        List<String> words = BETWEEN_WORDS
                .splitAsStream(end)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        String last = words.isEmpty() ? "" : words.get(words.size() - 1);
        return hasAPart
                ? !ABOUT.contains(last)
                : LAST_WORDS.contains(last)
                        || plain.endsWith("token")
                        || plain.endsWith("tokenvalue")
                        || plain.endsWith("tokenstring");
    }

    /** Whether people choose its value, which can then be any word. */
    static boolean isPassword(String key) {
        String plain = plain(key);
        return plain.contains("pass") || plain.endsWith("pwd");
    }

    /** A loop, since it is asked of each word of each trace. */
    private static boolean holdsAny(String key, Collection<String> parts) {
        for (String part : parts) {
            if (key.contains(part)) {
                return true;
            }
        }
        return false;
    }

    /** In lower case, without what separates its words. */
    private static String plain(String key) {
        StringBuilder letters = new StringBuilder(key.length());
        for (int at = 0; at < key.length(); at++) {
            if (Character.isLetterOrDigit(key.charAt(at))) {
                letters.append(Character.toLowerCase(key.charAt(at)));
            }
        }
        return letters.toString();
    }
}
