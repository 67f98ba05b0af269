package io.tidewatch.settings;

import io.smallrye.common.net.CidrAddress;
import io.smallrye.config.SmallRyeConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that can be checked of the settings without a network, without other files, and without the secrets. It gives the
 * same result in each service and in a team's CI.
 *
 * @param configuration with a stand-in for each value that is not known
 * @param unset by key, the variables that it needs and that the environment lacks
 */
public record OfflineCheck(Configuration configuration, Map<String, String> unset) {
    private static final Map<Class<?>, String> STAND_INS = Map.of(
            String.class, "unset",
            Path.class, "unset",
            NamePattern.class, "unset",
            HttpUrl.class, "http://unset",
            Location.class, "hdfs://unset/unset",
            CidrAddress.class, "127.0.0.1",
            Duration.class, "1m",
            Cron.class, "0 0 * * *");

    /** Throws a {@link SettingsException} that names every wrong key. */
    public static OfflineCheck of(Map<String, String> typed, Map<String, String> environment) {
        Map<String, String> keys = RecoveryKeys.unexpanded(typed);
        SmallRyeConfig values = Configuration.builder(keys, environment).build();
        Map<String, String> unset = new TreeMap<>();
        keys.forEach((key, value) -> {
            if (values.getConfigValue(key).getValue() == null) {
                unset.put(key, Configuration.variables(value));
            }
        });
        unset.keySet().forEach(key -> keys.compute(key, (same, value) -> standIn(key)));
        return new OfflineCheck(Configuration.of(keys, environment, unset.keySet()), unset);
    }

    /** Null where the key's default will do. */
    private static @Nullable String standIn(String key) {
        Class<?> type = SettingsMapper.declared(key)
                .<Class<?>>map(property ->
                        SettingsMapper.elementType(property.getMethod().getGenericReturnType()))
                .orElse(String.class);
        return ConfiguredRules.isRuleKey(key) ? null : STAND_INS.get(type);
    }
}
