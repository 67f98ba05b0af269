package io.tidewatch.notification.alerting.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.notification.Timeline;
import io.tidewatch.settings.RuleDefinition;
import java.io.File;
import java.util.Locale;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the manual   to the rules. */
class RulesPageTest {
    private static final Pattern ROW =
            Pattern.compile("(?m)^\\| `([a-z-]+)` \\| (critical|warning|info) \\|.*\\|([^|]*)\\|$");

    private static String read(String file) {
        return Assertions.contentOf(new File("../" + file), UTF_8);
    }

    /** Such as "job-lost critical `after: 60s`". */
    private static String row(RuleDefinition rule) {
        String settings = rule.thresholds().stream()
                .map(setting -> "`" + setting.key().name()
                        + (setting.defaultText().isEmpty() ? "" : ": " + setting.defaultText()) + "`")
                .collect(joining(", "));
        return rule + " " + rule.defaultSeverity().name().toLowerCase(Locale.ROOT) + " " + settings;
    }

    @Test
    void theManualHasEachRuleWithItsSeverityAndDefaultsAndNoOther() {
        assertThat(ROW.matcher(read("docs/alerts.md"))
                        .results()
                        .map(row -> row.group(1) + " " + row.group(2) + " "
                                + row.group(3).strip()))
                .containsExactlyInAnyOrderElementsOf(Rules.ALL.stream()
                        .map(Rule::definition)
                        .map(RulesPageTest::row)
                        .toList());
    }

    @Test
    void theRunbookHasAnEntryForEachRuleAndNoOther() {
        assertThat(read("docs/runbook.md").lines().filter(line -> line.startsWith("## ")))
                .containsExactlyInAnyOrderElementsOf(
                        Rules.ALL.stream().map(rule -> "## " + rule.name()).toList());
    }

    @Test
    void eachDefinitionHasOneRule() {
        assertThat(Rules.ALL.stream().map(Rule::definition)).containsExactly(RuleDefinition.values());
    }

    @Test
    void onlyRulesAboutHealthAreMutedWhileAClusterIsUnreachable() {
        assertThat(Rules.ofKind(RunRule.class).stream()
                        .filter(RunRule::isMutedWhileUnreachable)
                        .map(Rule::name))
                .containsExactly(
                        "backpressure",
                        "batches-queueing",
                        "checkpoints-failing",
                        "checkpoints-slow",
                        "checkpoints-stalled",
                        "data-skew",
                        "driver-bound",
                        "job-restarted",
                        "job-stuck",
                        "kafka-unreachable",
                        "late-records",
                        "no-records",
                        "query-failed",
                        "query-stalled",
                        "restart-loop",
                        "source-lag",
                        "state-growing",
                        "watermark-stalled");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            restart-loop.count=21        | restart-loop.count must be from 1 to 20
            checkpoints-failing.count=10 | checkpoints-failing.count must be from 1 to 9
            monitor-blind.after=9s       | monitor-blind.after must be at least 10s
            job-failed.after=1m          | job-failed.after is not a setting
            """)
    void aWrongSettingIsNamed(String setting, String message) {
        assertThatThrownBy(() -> Timeline.configuration("alerts.rules." + setting))
                .hasMessageContaining(message);
    }
}
