package io.tidewatch.settings;

import static java.util.stream.Collectors.joining;

import io.smallrye.common.net.CidrAddress;
import io.smallrye.common.net.Inet;
import io.smallrye.config.ConfigMappings;
import io.smallrye.config.ConfigValidationException;
import io.smallrye.config.ConfigValidationException.Problem;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.Converters;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.microprofile.config.spi.Converter;

/**
 * The keys of the settings file, overridden by the environment, and checked.
 *
 * @param platform the file's keys for Quarkus and the Kafka client, with their variables expanded
 */
public record Configuration(Settings settings, Map<String, String> platform) {
    private static final Pattern PLATFORM_KEY = Pattern.compile("(quarkus|kafka|mp)\\..+");
    private static final Pattern KEY = Pattern.compile("tidewatch\\.\\S+");

    private static final String ALERTS = "tidewatch.alerts.";
    private static final String CONVERSION = "whilst being converted ";
    private static final Pattern UNSET = Pattern.compile("\\$\\{([^}:]+)}");

    /** Throws a {@link SettingsException} that names every wrong key. */
    public static Configuration of(Map<String, String> keys, Map<String, String> environment) {
        Map<String, String> given = new TreeMap<>(keys);
        // A section with all its entries commented out reads as an empty value.
        given.entrySet().removeIf(entry -> entry.getValue().isEmpty() && SettingsCheck.isSection(entry.getKey()));

        SmallRyeConfig values = builder(given, environment).build();
        List<String> problems = new ArrayList<>();
        Map<String, String> platform = new TreeMap<>();
        for (String key : given.keySet()) {
            ConfigValue value = values.getConfigValue(key);
            if (value.getValue() == null) {
                // An optional key would otherwise be dropped in silence, and webhooks go out unsigned.
                problems.add(key + " needs " + variables(value.getRawValue()) + " in the environment");
            } else if (PLATFORM_KEY.matcher(key).matches()) {
                platform.put(key, value.getValue());
            } else if (!key.startsWith("tidewatch.")) {
                problems.add(key + " is not a setting: keys belong under tidewatch, kafka or quarkus");
            } else if (value.getValue().isEmpty()) {
                problems.add(key + " has no value");
            }
        }
        if (!problems.isEmpty()) {
            throw new SettingsException(problems);
        }
        Set<String> overrides =
                map(builder(given, environment)).alerts().overrides().keySet();
        Settings settings = map(builder(given, environment).withSources(inherited(overrides, values)));
        SettingsCheck.check(
                settings, key -> values.getOptionalValue(key, String.class).isPresent());
        return new Configuration(settings, platform);
    }

    /** What an override does not set, it takes from the rules for all jobs. */
    private static PropertiesConfigSource inherited(Set<String> overrides, SmallRyeConfig values) {
        Map<String, String> copies = new TreeMap<>();
        ConfigMappings.getProperties(ConfigMappings.ConfigClass.configClass(Settings.class)).keySet().stream()
                .filter(key -> key.startsWith(ALERTS + "rules."))
                .forEach(key -> values.getOptionalValue(key, String.class)
                        .ifPresent(value -> overrides.forEach(
                                name -> copies.put(key.replace(ALERTS, ALERTS + "overrides." + name + "."), value))));
        return new PropertiesConfigSource(copies, "inherited", 50);
    }

    /** One value, before the rest is checked. */
    public static Optional<String> value(String key, Map<String, String> keys, Map<String, String> environment) {
        return builder(keys, environment).build().getOptionalValue(key, String.class);
    }

    private static SmallRyeConfigBuilder builder(Map<String, String> keys, Map<String, String> environment) {
        return new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(new EnvConfigSource(environment, 300), new PropertiesConfigSource(keys, "settings", 100));
    }

    private static Settings map(SmallRyeConfigBuilder builder) {
        try {
            return builder.withConverter(Duration.class, 200, optional(Durations::parse))
                    .withConverter(HttpUrl.class, 200, optional(HttpUrl::parse))
                    .withConverter(Location.class, 200, optional(text -> Location.parse(text.strip())))
                    .withConverter(NamePattern.class, 200, optional(NamePattern::parse))
                    .withConverter(Boolean.class, 200, optional(Configuration::truth))
                    .withConverter(CidrAddress.class, 200, optional(Configuration::range))
                    // People put a space after a list's comma, and a secret from a file ends in a line break.
                    .withConverter(String.class, 200, optional(String::strip))
                    .withMapping(Settings.class)
                    .build()
                    .getConfigMapping(Settings.class);
        } catch (ConfigValidationException e) {
            throw new SettingsException(IntStream.range(0, e.getProblemCount())
                    .mapToObj(e::getProblem)
                    .map(Configuration::explain)
                    .toList());
        }
    }

    /** The library's own messages quote the value, which may be a secret. */
    private static String explain(Problem problem) {
        Matcher found = KEY.matcher(problem.getMessage());
        String key = found.find() ? found.group() : "a key";
        if (problem.getMessage().contains("does not map to any root")) {
            return key + " is not a setting";
        }
        int converted = problem.getMessage().lastIndexOf(CONVERSION);
        if (converted < 0) {
            return key + " is required";
        }
        String reason = problem.getMessage().substring(converted + CONVERSION.length());
        if (reason.startsWith("SRCFG")) {
            int choices = reason.lastIndexOf("allowed values: ");
            return key + (choices < 0 ? " must be a whole number" : " must be one of the " + reason.substring(choices));
        }
        return key + " " + reason;
    }

    private static String variables(String text) {
        return UNSET.matcher(text).results().map(match -> match.group(1)).collect(joining(" and "));
    }

    private static <T> Converter<T> optional(Function<String, T> parser) {
        return Converters.newEmptyValueConverter(parser::apply);
    }

    private static CidrAddress range(String text) {
        String address = text.strip();
        return Optional.ofNullable(Inet.parseCidrAddress(
                        address.contains("/") ? address : address + (address.contains(":") ? "/128" : "/32")))
                .orElseThrow(() -> new IllegalArgumentException("must be IP addresses, or ranges such as 10.0.0.0/24"));
    }

    /** The library reads every other word as false, so a typing slip would turn a check off. */
    private static Boolean truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("must be true or false");
        };
    }
}
