package io.tidewatch.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Severity;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfiguredRulesTest {
    @Test
    void anOverrideInheritsWhatItDoesNotSetAndTheEnvironmentWins() {
        ConfiguredRules rules = Configuration.of(
                        Map.of(
                                "tidewatch.alerts.rules.backpressure.after", "2m",
                                "tidewatch.alerts.rules.backpressure.percent", "10",
                                "tidewatch.alerts.overrides.prod.rules.backpressure.severity", "Critical"),
                        Map.of("TIDEWATCH_ALERTS_RULES_BACKPRESSURE_PERCENT", "20"))
                .rules();
        RuleValues forProd = rules.byOverride().get("prod").get("backpressure");
        assertThat(forProd.severity()).isEqualTo(Severity.CRITICAL);
        assertThat(forProd.get(RuleKey.AFTER)).hasMinutes(2);
        assertThat(forProd.get(RuleKey.PERCENT)).isEqualTo(20);
        assertThat(rules.forAllJobs().get("backpressure").severity()).isEqualTo(Severity.WARNING);
    }

    @Test
    void aRouteNamesRulesInEachUsualSpelling() {
        AlertSettings.AlertMatch match = Configuration.of(
                        Map.of(
                                "tidewatch.alerts.receivers.ops.type", "webhook",
                                "tidewatch.alerts.receivers.ops.url", "http://127.0.0.1:1/",
                                "tidewatch.alerts.routes.r.receivers", "ops",
                                "tidewatch.alerts.routes.r.match.rules", "JOB_LOST, jobLost, data-skew"),
                        Map.of())
                .settings()
                .alerts()
                .routes()
                .get("r")
                .match();
        assertThat(match.ruleNames()).contains(List.of("job-lost", "job-lost", "data-skew"));
    }
}
