package io.tidewatch.events;

import java.util.Locale;
import java.util.Optional;

/** The Kafka topics. */
public enum Topic {
    CLUSTERS,
    JOBS,
    CHECKS,
    RESTORE_POINTS,
    ARCHIVES,
    TOKENS,
    ALERTS,
    DEAD_LETTERS,
    RECOVERY_ORDERS,
    RECOVERY_REPORTS,
    PLUGIN_SIGNALS,
    LOG_REQUESTS,
    LOGS;

    /** Which settings need a topic. */
    public enum Need {
        ALWAYS,
        WITH_A_RECOVERY_POLICY,
        WITH_A_PLUGIN_TOKEN,
        WITH_LOGS
    }

    public Need need() {
        return switch (this) {
            case RECOVERY_ORDERS, RECOVERY_REPORTS -> Need.WITH_A_RECOVERY_POLICY;
            case PLUGIN_SIGNALS -> Need.WITH_A_PLUGIN_TOKEN;
            case LOG_REQUESTS, LOGS -> Need.WITH_LOGS;
            default -> Need.ALWAYS;
        };
    }

    /** It exists only once the settings need it, so that an upgrade needs no new right in Kafka. */
    public boolean isOptional() {
        return need() != Need.ALWAYS;
    }

    public String named(String prefix) {
        return prefix + "." + word();
    }

    /** Its name without the prefix. */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean isCompacted() {
        return this == CLUSTERS;
    }

    /** What is wrong with this {@code cleanup.policy}, and the fix. "compact,delete" is wrong too: it deletes by age. */
    public Optional<String> cleanupProblem(String prefix, String policy) {
        if (!isCompacted() || policy.strip().equals("compact")) {
            return Optional.empty();
        }
        return Optional.of(
                ("%1$s has cleanup.policy=%2$s, so Kafka deletes its old records, and a poller that starts later can miss clusters."
                                + " Run: kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic %1$s --add-config cleanup.policy=compact")
                        .formatted(named(prefix), policy));
    }
}
