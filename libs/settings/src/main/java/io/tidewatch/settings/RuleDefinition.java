package io.tidewatch.settings;

import static io.tidewatch.events.Severity.CRITICAL;
import static io.tidewatch.events.Severity.INFO;
import static io.tidewatch.events.Severity.WARNING;
import static io.tidewatch.settings.RuleKey.AFTER;
import static io.tidewatch.settings.RuleKey.COUNT;
import static io.tidewatch.settings.RuleKey.MAX_DELAY;
import static io.tidewatch.settings.RuleKey.MAX_RECORDS;
import static io.tidewatch.settings.RuleKey.MEGABYTES;
import static io.tidewatch.settings.RuleKey.OLDER_BY;
import static io.tidewatch.settings.RuleKey.PERCENT;
import static io.tidewatch.settings.RuleKey.RAN_FOR;
import static io.tidewatch.settings.RuleKey.RECORDS;
import static io.tidewatch.settings.RuleKey.SLOTS_WITHIN;
import static io.tidewatch.settings.RuleKey.STARTS_WITHIN;
import static io.tidewatch.settings.RuleKey.WARM_UP;
import static io.tidewatch.settings.RuleKey.WITHIN;
import static io.tidewatch.settings.RuleSetting.duration;
import static io.tidewatch.settings.RuleSetting.number;
import static io.tidewatch.settings.RuleSetting.optional;
import static io.tidewatch.settings.RuleSetting.optionalNumber;

import io.tidewatch.events.Crashes;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Severity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Each alert rule, with its default severity and its thresholds. They are declared here, and not beside the rules in the
 * notification service, so that every service and the command refuse the same files.
 */
public enum RuleDefinition {
    ARCHIVE_UNREADABLE(INFO),
    ARCHIVES_NOT_KEPT(INFO),
    BACKPRESSURE(WARNING, number(PERCENT, 50, 99), duration(AFTER, "10m"), duration(WARM_UP, "15m")),
    BATCH_FAILED(WARNING),
    BATCHES_QUEUEING(WARNING, number(COUNT, 5, 100)),
    /** Flink lists the last ten, and one of those may be in progress. */
    CHECKPOINTS_FAILING(CRITICAL, number(COUNT, 3, 9)),
    CHECKPOINTS_SLOW(WARNING, number(PERCENT, 80, 99)),
    CHECKPOINTS_STALLED(CRITICAL, optional(AFTER)),
    CLUSTER_UNREACHABLE(CRITICAL, duration(AFTER, "60s")),
    CONTAINERS_RUNAWAY(CRITICAL, duration(AFTER, "5m")),
    DATA_AT_RISK(CRITICAL, duration(WITHIN, "1h")),
    DATA_LOST(CRITICAL),
    DATA_SKEW(INFO, duration(AFTER, "15m"), duration(WARM_UP, "15m")),
    DEPLOYMENT_ROLLED_BACK(INFO),
    DRIVER_BOUND(WARNING, number(PERCENT, 50, 99)),
    DRIVER_ENDED(WARNING, duration(AFTER, "2m")),
    JARS_NOT_PERSISTENT(INFO),
    JARS_VANISHED(WARNING),
    JOB_DUPLICATED(WARNING, duration(AFTER, "5m")),
    JOB_FAILED(CRITICAL),
    JOB_KILLED(WARNING, duration(AFTER, "10m")),
    JOB_LOST(CRITICAL, duration(AFTER, "60s")),
    JOB_MISSING(CRITICAL),
    JOB_NOT_SUBMITTED(CRITICAL, duration(AFTER, "60s"), duration(STARTS_WITHIN, "10m")),
    JOB_RESTARTED(INFO),
    JOB_STOPPED(INFO, duration(AFTER, "30m"), duration(RAN_FOR, "1h")),
    JOB_STUCK(WARNING, duration(AFTER, "5m"), duration(SLOTS_WITHIN, "90s")),
    JOBMANAGER_FAILING(
            CRITICAL,
            duration(AFTER, "60s"),
            duration(STARTS_WITHIN, "10m"),
            number(COUNT, 3, Crashes.MAX_TIMES),
            duration(WITHIN, "10m")),
    KAFKA_UNREACHABLE(CRITICAL, duration(AFTER, "60s")),
    LATE_RECORDS(INFO, number(PERCENT, 1, 99), duration(AFTER, "15m")),
    MONITOR_BLIND(CRITICAL, duration(AFTER, "60s", Heartbeat.INTERVAL.multipliedBy(2))),
    NO_HIGH_AVAILABILITY(INFO),
    NO_KEYTAB(INFO),
    NO_RECORDS(WARNING, duration(AFTER, "15m"), duration(WARM_UP, "15m")),
    NO_RESTORE_POINT(INFO),
    /** Most drivers exit, which is job-failed, or start the query again. */
    QUERY_FAILED(CRITICAL, duration(AFTER, "60s")),
    QUERY_STALLED(CRITICAL, duration(AFTER, "15m")),
    RECOVERY_FAILED(CRITICAL),
    RESTART_LOOP(CRITICAL, number(COUNT, 3, RuleDefinition.MAX_RESTARTS), duration(WITHIN, "10m")),
    RESTORED_FROM_OLD(WARNING, duration(OLDER_BY, "10m")),
    RESTORED_FROM_OTHER_JOB(WARNING),
    SETTINGS_REJECTED(WARNING),
    SOURCE_LAG(
            WARNING,
            number(RECORDS, 1),
            optionalNumber(MAX_RECORDS),
            optional(MAX_DELAY),
            duration(AFTER, "10m"),
            duration(WARM_UP, "15m")),
    SOURCE_UNREACHABLE(WARNING, duration(AFTER, "5m")),
    STARTED_WITHOUT_STATE(WARNING),
    STATE_DROPPED(WARNING),
    STATE_GROWING(INFO, number(MEGABYTES, 100), number(PERCENT, 100, 10_000)),
    STREAMING_METRICS_OFF(INFO),
    TOKEN_EXPIRING(WARNING),
    TOKEN_RENEWAL_FAILING(CRITICAL),
    WATERMARK_STALLED(WARNING, duration(AFTER, "15m"), duration(WARM_UP, "15m"));

    /** A run keeps the times of this many restarts. */
    public static final int MAX_RESTARTS = 20;

    private final String ruleName = ValueParsers.nameOf(this);
    private final Severity defaultSeverity;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<RuleSetting> thresholds;

    RuleDefinition(Severity defaultSeverity, RuleSetting... thresholds) {
        this.defaultSeverity = defaultSeverity;
        this.thresholds = List.of(thresholds);
    }

    /** Empty for a rule of a later release, whose alerts another replica may have stored. */
    public static Optional<RuleDefinition> named(String name) {
        return Stream.of(values()).filter(rule -> rule.ruleName.equals(name)).findFirst();
    }

    /** By the class's name. */
    public static RuleDefinition of(Class<?> rule) {
        return Stream.of(values())
                .filter(each -> each.ruleName.replace("-", "").equalsIgnoreCase(rule.getSimpleName()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(rule + " needs a RuleDefinition of its name"));
    }

    public Severity defaultSeverity() {
        return defaultSeverity;
    }

    /** Its keys besides {@code enabled} and {@code severity}. */
    public List<RuleSetting> thresholds() {
        return thresholds;
    }

    public List<RuleSetting> settings() {
        return Stream.concat(
                        Stream.of(
                                RuleSetting.of(RuleKey.ENABLED, "true"),
                                RuleSetting.of(RuleKey.SEVERITY, ValueParsers.nameOf(defaultSeverity))),
                        thresholds.stream())
                .toList();
    }

    /** Its name in alerts and in the settings, such as job-failed. */
    @Override
    public String toString() {
        return ruleName;
    }
}
