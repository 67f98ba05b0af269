package io.tidewatch.settings;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The keys that say what a recovery policy runs. Only the recovery service has the variables that they name. */
public final class RecoveryKeys {
    private static final Pattern ACTION =
            Pattern.compile("tidewatch\\.recovery\\.[^.]+\\.(command|flink-jar\\.|webhook\\.).*");

    private RecoveryKeys() {}

    static boolean isAction(String key) {
        return ACTION.matcher(key).matches();
    }

    /** The same keys, with the variables of each action left as they were typed. */
    public static Map<String, String> unexpanded(Map<String, String> keys) {
        Map<String, String> escaped = new TreeMap<>(keys);
        escaped.replaceAll(
                (key, value) -> isAction(key) ? value.replace("\\$", "$").replace("$", "\\$") : value);
        return escaped;
    }
}
