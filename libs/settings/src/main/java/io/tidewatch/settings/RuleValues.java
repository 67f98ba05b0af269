package io.tidewatch.settings;

import io.tidewatch.events.Severity;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The settings of one rule, for all jobs or for those of one override. The user has set the keys in {@code given}. */
public record RuleValues(Map<RuleKey<?>, Object> byKey, Set<RuleKey<?>> given) {
    static final RuleValues NONE = new RuleValues(Map.of(), Set.of());

    /** {@code usual} where the user has set none, for a rule whose default depends on the case. */
    public Severity severityOr(Severity usual) {
        return given.contains(RuleKey.SEVERITY) ? severity() : usual;
    }

    public boolean enabled() {
        return get(RuleKey.ENABLED);
    }

    public Severity severity() {
        return get(RuleKey.SEVERITY);
    }

    public <T> T get(RuleKey<T> key) {
        return find(key).orElseThrow();
    }

    /** For a key that has no default. */
    public <T> Optional<T> find(RuleKey<T> key) {
        return Optional.ofNullable(byKey.get(key)).map(key.type()::cast);
    }
}
