package io.tidewatch.settings;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The values under {@code alerts.rules} and {@code alerts.overrides.*.rules}, by rule name. */
public record ConfiguredRules(Map<String, RuleValues> forAllJobs, Map<String, Map<String, RuleValues>> byOverride) {

    private static final String RULES = "tidewatch.alerts.rules.";
    private static final Pattern KEY = Pattern.compile("tidewatch\\.alerts\\.(overrides\\.[^.]+\\.)?rules\\..+");

    static boolean isRuleKey(String key) {
        return KEY.matcher(key).matches();
    }

    /**
     * Throws a {@link SettingsException} that names every wrong key.
     *
     * @param given the keys of the file
     * @param lookUp a key's value, from the environment or the file
     */
    static ConfiguredRules read(AlertSettings alerts, Set<String> given, Function<String, Optional<String>> lookUp) {
        return new Reader(lookUp).read(alerts, given);
    }

    private static final class Reader {

        private final Function<String, Optional<String>> lookUp;
        private final Set<String> knownKeys = new HashSet<>();
        private final List<String> problems = new ArrayList<>();

        Reader(Function<String, Optional<String>> lookUp) {

            this.lookUp = lookUp;
        }

        ConfiguredRules read(AlertSettings alerts, Set<String> given) {
            Map<String, RuleValues> forAllJobs = section(RULES, Map.of());
            Map<String, Map<String, RuleValues>> byOverride = alerts.overrides().keySet().stream()
                    .collect(toMap(
                            name -> name,
                            name -> section("tidewatch.alerts.overrides." + name + ".rules.", forAllJobs)));
            given.stream()
                    .filter(key -> isRuleKey(key) && !knownKeys.contains(key))
                    .forEach(key -> problems.add(key + " is not a setting"));
            Map<String, AlertSettings.RuleMatch> matches = new HashMap<>();
            alerts.routes().forEach((name, route) -> matches.put("routes." + name, route.match()));
            alerts.maintenance().forEach((name, window) -> matches.put("maintenance." + name, window.match()));
            matches.forEach((key, match) -> {
                if (!forAllJobs.keySet().containsAll(match.ruleNames().orElse(List.of()))) {
                    problems.add("tidewatch.alerts." + key + ".match.rules must be one of the allowed values: "
                            + String.join(",", forAllJobs.keySet()));
                }
            });
            if (!problems.isEmpty()) {
                throw new SettingsException(problems);
            }
            return new ConfiguredRules(forAllJobs, byOverride);
        }

        /** What a section does not set comes from {@code inherited}, or else is the default. */
        private Map<String, RuleValues> section(String prefix, Map<String, RuleValues> inherited) {
            Map<String, RuleValues> section = new TreeMap<>();
            for (RuleDefinition rule : RuleDefinition.values()) {
                RuleValues base = inherited.getOrDefault(rule.toString(), RuleValues.NONE);
                Map<RuleKey<?>, Object> values = new HashMap<>(base.byKey());
                Set<RuleKey<?>> given = new HashSet<>(base.given());
                for (RuleSetting setting : rule.settings()) {
                    String key = prefix + rule + "." + setting.key().name();
                    knownKeys.add(key);
                    if (!setting.defaultText().isEmpty()) {
                        values.putIfAbsent(setting.key(), setting.parser().apply(setting.defaultText()));
                    }
                    try {
                        lookUp.apply(key).ifPresent(text -> {
                            values.put(setting.key(), setting.parser().apply(text));
                            given.add(setting.key());
                        });
                    } catch (IllegalArgumentException e) {
                        problems.add(key + " " + e.getMessage());
                    }
                }
                section.put(rule.toString(), new RuleValues(Map.copyOf(values), Set.copyOf(given)));
            }
            return section;
        }
    }
}
