package io.tidewatch.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamSettingsTest {
    private static final String CHAT = "tidewatch.alerts.receivers.chat: { type: slack, url: 'http://chat' }\n";

    private static OfflineCheck check(String yaml) {
        return OfflineCheck.of(
                SettingsFile.parse(Path.of("settings.yaml"), CHAT + "tidewatch: { " + yaml + " }"), Map.of());
    }

    @Test
    void aLabelsKeyMayHaveDotsAndSlashesAndAMatchMayListValues() {
        Settings settings = check(
                        "jobs: { a: { match: { labels: { app.kubernetes.io/name: [x, y] } }, labels: { example.com/Team: 007 } } }")
                .configuration()
                .settings();
        LabelSelector selector =
                new LabelSelector(settings.jobs().get("a").match().labels());

        assertThat(settings.jobs().get("a").labels()).isEqualTo(Map.of("example.com/Team", "007"));
        assertThat(Stream.of("x", "y", "z").map(value -> selector.matches(Map.of("app.kubernetes.io/name", value))))
                .containsExactly(true, true, false);
        assertThat(selector.matches(Map.of())).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            jobs.a.labels: team=payments                                              | jobs.a.labels must be keys and values
            jobs.a.labels: { team: [a, b] }                                           | jobs.a.labels.team must be one value
            jobs.a.labels: { 'my team': a }                                           | needs a key of at most 100
            jobs.a.labels: { team: }                                                  | jobs.a.labels.team has no value
            jobs.a.match.job: x                                                       | jobs.a needs .labels, .runbook or
            jobs.a.runbook: 'javascript:alert(1)'                                     | jobs.a.runbook must be a URL
            gauge-labels: [team, source]                                              | gauge-labels must be keys
            access.limited-operators.a.users: ana                                     | limited-operators.a.labels is required
            access.tokens.a: { token: 0123456789abcdef, labels: { team: a } }         | tokens.a.labels limits only
            alerts.maintenance.a: { cron: '0 2 * *', duration: 1h }                   | maintenance.a.cron must be five fields
            alerts.maintenance.a: { cron: '0 0 2 * * *', duration: 1h }               | maintenance.a.cron must be five fields
            alerts.maintenance.a: { cron: '0 25 * * *', duration: 1h }                | maintenance.a.cron must be five fields
            alerts.maintenance.a: { cron: '0 2 30 2 *', duration: 1h }                | maintenance.a.cron names a day
            alerts.maintenance.a: { cron: '0 2 * * *' }                               | maintenance.a.duration is required
            alerts.maintenance.a: { cron: '0 2 * * *', duration: 1h, zone: Berlin }   | maintenance.a.zone must be a time zone
            alerts.maintenance.a: { cron: '0 2 * * *', duration: 1h, match.rules: x } | maintenance.a.match.rules must be one of
            alerts.routes.a: { receivers: chat, mentions: ['<!channel>'] }            | routes.a.mentions must be
            alerts.receivers.chat.template.text: '{{#firing}}a'                       | template.text is not a Mustache template
            alerts.receivers.chat.template.text: '{{summary'                          | template.text must have each field
            alerts.receivers.chat.template.text: '{{{summary}}}'                      | template.text must have each field
            alerts.receivers.chat.template.text: '{{sumary}}'                         | template.text names sumary
            alerts.receivers.chat.template.text: '{{summary.class.classLoader}}'      | which is no field
            alerts.receivers.chat.template.title: '{{> /etc/passwd}}'                 | template.title may not include
            digests.a.receivers: nobody                                               | digests.a.receivers names nobody
            """)
    void aWrongValueIsRefusedWithItsKey(String yaml, String message) {
        assertThatThrownBy(() -> check(yaml))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message);
    }

    @Test
    void withoutItsVariablesTheRestOfAFileIsStillChecked() {
        String secrets =
                "alerts.receivers.hook: { type: webhook, url: '${URL}', secret: '${SECRET}' }, access.tokens.ci.token: '${TOKEN}', history.port: '${PORT}'";

        assertThat(check(secrets).unset().values()).containsExactlyInAnyOrder("URL", "SECRET", "TOKEN", "PORT");
        assertThatThrownBy(() -> check(secrets + ", alerts.rules.job-lost.after: soon"))
                .hasMessageContaining("job-lost.after must be a duration");
    }
}
