package io.tidewatch.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private static final String FILE = """
            # Größe
            tidewatch:
              poll-interval: 2s
              sources:
                my-orders: { type: flink, url: "http://jm:8081/flink/#/job/1 2", username: no, password: 0123 }
              alerts:
                rules:
                  job-lost: { after: 1.5m }
                receivers:
                  ops: { type: webhook, url: "https://ops/hook?key=1", secret: "${OPS_SECRET}" }
            kafka.bootstrap.servers: [a:1, b:2]
            """;

    private static final Map<String, String> ENVIRONMENT = Map.of("OPS_SECRET", "whsec_c2VjcmV0");

    @TempDir
    Path directory;

    static Stream<byte[]> savedForms() {
        return Stream.of(
                FILE.getBytes(UTF_8),
                ("\uFEFF" + FILE.replace("\n", "\r\n")).getBytes(UTF_8),
                ("\uFEFF" + FILE).getBytes(StandardCharsets.UTF_16LE),
                ("---\n" + FILE + "\n\n").getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void readsTheFileHoweverItWasSaved(byte[] file) throws IOException {
        Configuration configuration = Configuration.of(read(file), ENVIRONMENT);
        Settings settings = configuration.settings();
        SourceSettings source = settings.sources().get("my-orders");
        assertThat(settings.pollInterval()).hasSeconds(2);
        assertThat(source.url().orElseThrow().base()).isEqualTo("http://jm:8081/flink");
        assertThat(source.username()).contains("no");
        assertThat(source.password()).contains("0123");
        assertThat(configuration.rules().forAllJobs().get("job-lost").get(RuleKey.AFTER))
                .hasSeconds(90);
        assertThat(configuration.rules().forAllJobs().get("cluster-unreachable").get(RuleKey.AFTER))
                .hasSeconds(60);
        assertThat(settings.alerts().receivers().get("ops").secret()).contains("whsec_c2VjcmV0");
        assertThat(configuration.platform()).containsExactly(Map.entry("kafka.bootstrap.servers", "a:1,b:2"));
    }

    @Test
    void whatIsWrittenReadsBackTheSame() throws IOException {
        Map<String, String> keys = read(FILE.getBytes(UTF_8));
        assertThat(read(SettingsFile.write(keys).getBytes(UTF_8))).isEqualTo(keys);
    }

    @Test
    void theEnvironmentOverridesAndAdds() throws IOException {
        Map<String, String> environment = new HashMap<>(ENVIRONMENT);
        environment.put("TIDEWATCH_POLL_INTERVAL", "250ms");
        environment.put("TIDEWATCH_SOURCES_MY_ORDERS_URL", "https://other/");
        environment.put("TIDEWATCH_SOURCES_EXTRA_TYPE", "flink");
        environment.put("TIDEWATCH_SOURCES_EXTRA_URL", "http://extra");
        // As Kubernetes sets for a Service of that name.
        environment.put("TIDEWATCH_SERVICE_HOST", "tidewatch");
        Settings settings =
                Configuration.of(read(FILE.getBytes(UTF_8)), environment).settings();
        assertThat(settings.pollInterval()).hasMillis(250);
        assertThat(settings.sources()).containsOnlyKeys("my-orders", "extra");
        assertThat(settings.sources().get("my-orders").url().orElseThrow().base())
                .isEqualTo("https://other");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing\n", "tidewatch:\n  sources:\n  # none yet\n", "tidewatch: {sources: {}}"})
    void anEmptyFileOrSectionMeansTheDefaults(String file) throws IOException {
        assertThat(Configuration.of(read(file.getBytes(UTF_8)), Map.of())
                        .settings()
                        .pollInterval())
                .hasSeconds(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            poll-interval: 2s | pol-interval: 2s | tidewatch.pol-interval is not a setting
            poll-interval: 2s | poll-interval: 2 | tidewatch.poll-interval must be a duration
            poll-interval: 2s | poll-interval: 0s | tidewatch.poll-interval must be a duration
            poll-interval: 2s | poll-interval: | tidewatch.poll-interval has no value
            poll-interval: 2s | topics.partitions: many | tidewatch.topics.partitions must be a whole number
            poll-interval: 2s | topics.prefix: a b | tidewatch.topics.prefix may hold only
            poll-interval: 2s | sources: {} | line 4: found duplicate key sources
            poll-interval: 2s | poll-interval: [ | line
            after: 1.5m | severity: high | tidewatch.alerts.rules.job-lost.severity must be one of the allowed values: info,warning,critical
            after: 1.5m | afer: 1m | tidewatch.alerts.rules.job-lost.afer is not a setting
            poll-interval: 2s | alerts.routes.r: {receivers: ops, match.severities: [info, high]} | tidewatch.alerts.routes.r.match.severities must be one of
            job-lost | job-lots | tidewatch.alerts.rules.job-lots.after is not a setting
            type: flink | type: flunk | tidewatch.sources.my-orders.type must be one of the allowed values: flink
            type: flink, | '' | tidewatch.sources.my-orders.type is required
            username: no | usernme: no | tidewatch.sources.my-orders.usernme is not a setting
            username: no, | '' | tidewatch.sources.my-orders.username and .password go together
            username: no | tls.verify-host: ture | tidewatch.sources.my-orders.tls.verify-host must be true or false
            http://jm | jm | tidewatch.sources.my-orders.url must be a URL that starts with http
            ops/hook | ops/ hook | tidewatch.alerts.receivers.ops.url is not a valid URL
            OPS_SECRET | UNSET | tidewatch.alerts.receivers.ops.secret needs UNSET in the environment
            ${OPS_SECRET} | not base64! | tidewatch.alerts.receivers.ops.secret must be base64
            type: flink | type: yarn | tidewatch.sources.my-orders is of type yarn, and takes no .url
            type: flink | type: flink, plugin.token: short | tidewatch.sources.my-orders.plugin.token needs 16 characters
            type: flink | type: flink, plugin.poll-interval: 5m | tidewatch.sources.my-orders.plugin.poll-interval must be at most 1m
            type: flink | type: spark, plugin.token: a-token-for-the-plugin | tidewatch.sources.my-orders.plugin is for Flink only
            type: flink | type: flink, job-name.pattern: "a(" | job-name.pattern is not a regular expression
            type: flink | type: flink, job-name.pattern: "a.*" | job-name.pattern needs a group
            poll-interval: 2s | grants.g: {user: u, file: /tmp/t} | tidewatch.grants.g.file must be a file on hdfs:
            poll-interval: 2s | alerts.routes.r.receivers: [ops, pager] | tidewatch.alerts.routes.r.receivers names pager, which is not
            poll-interval: 2s | alerts.routes.r: {receivers: ops, match.job: "a("} | tidewatch.alerts.routes.r.match.job is not a regular
            poll-interval: 2s | alerts.routes.r: {receivers: ops, match.rules: job-faild} | tidewatch.alerts.routes.r.match.rules
            poll-interval: 2s | alerts.routes.r: {receivers: ops, match.sources: west} | tidewatch.alerts.routes.r.match.sources names west
            poll-interval: 2s | alerts.repeat-interval: often | tidewatch.alerts.repeat-interval must be a duration
            poll-interval: 2s | alerts.overrides.o.rules.job-stuck.after: 5 | tidewatch.alerts.overrides.o.rules.job-stuck.after must be a duration
            poll-interval: 2s | alerts.overrides.o.rules.backpressure.percent: 100 | tidewatch.alerts.overrides.o.rules.backpressure.percent must be from 1 to 99
            poll-interval: 2s | alerts.receivers.p.type: pagerduty | tidewatch.alerts.receivers.p.routing-key is required
            poll-interval: 2s | alerts.receivers.m: {type: mail, to: a@example.com} | tidewatch.alerts.receivers.m needs quarkus.mailer.from
            poll-interval: 2s | alerts.proxy: "http://me:0123@proxy" | tidewatch.alerts.proxy must be
            tidewatch: | tidewach: | tidewach.poll-interval is not a setting
            """)
    void namesWhatIsWrongAndNoSecret(String right, String wrong, String message) {
        assertThatThrownBy(
                        () -> Configuration.of(read(FILE.replace(right, wrong).getBytes(UTF_8)), ENVIRONMENT))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message)
                .message()
                .doesNotContain("key=1", "c2VjcmV0", "0123", "base64!", "SRCFG");
    }

    @Test
    void aHostMayHaveAnUnderscoreAsInCompose() {
        HttpUrl url = HttpUrl.parse("http://me:p%40ss@flink_jobmanager:8081/");
        assertThat(url.base()).isEqualTo("http://flink_jobmanager:8081");
        assertThat(url.basicAuthorization()).contains(HttpUrl.basicAuthorization("me:p@ss"));
    }

    private Map<String, String> read(byte[] file) throws IOException {
        return SettingsFile.read(Files.write(directory.resolve("settings.yaml"), file));
    }
}
