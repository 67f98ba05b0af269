package io.tidewatch.system.benchmark;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.Ports;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Program;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/** Prometheus and Alertmanager on one exporter, with one alert and one message for each job that fails. */
final class PrometheusPeer implements AutoCloseable {
    private final Hook hook = new Hook();
    private final Program alertmanager;
    private final Program prometheus;

    PrometheusPeer(String exporter, String interval, String groupWait) throws IOException {
        Path directory = Stores.directory("prometheus");
        String manager = "127.0.0.1:" + SandboxPorts.free();
        ApiClient api = new ApiClient(SandboxPorts.free());
        Files.writeString(directory.resolve("alertmanager.yaml"), """
                route: {receiver: hook, group_by: [id], group_wait: %s}
                receivers: [{name: hook, webhook_configs: [{url: "%s"}]}]
                """.formatted(groupWait, hook.url()));
        Files.writeString(
                directory.resolve("rules.yaml"),
                "groups: [{name: jobs, rules: [{alert: JobFailed, expr: job_failed == 1}]}]");
        Files.writeString(directory.resolve("prometheus.yaml"), """
                global: {scrape_interval: %1$s, evaluation_interval: %1$s}
                rule_files: [rules.yaml]
                alerting: {alertmanagers: [{static_configs: [{targets: ["%2$s"]}]}]}
                scrape_configs: [{job_name: fleet, static_configs: [{targets: ["%3$s"]}]}]
                """.formatted(interval, manager, exporter));
        alertmanager = new Program(
                directory,
                "prometheus-alertmanager",
                "--config.file=alertmanager.yaml",
                "--storage.path=alerts",
                "--web.listen-address=" + manager,
                "--cluster.listen-address=");
        prometheus = new Program(
                directory,
                "prometheus",
                "--config.file=prometheus.yaml",
                "--storage.tsdb.path=series",
                "--web.listen-address=127.0.0.1:" + api.port());
        Wait.until(() -> assertThat(Ports.answers(api.port(), "/-/ready")).isTrue());
        Wait.until(() -> assertThat(api.json("/api/v1/query?query=up")
                        .at("/data/result/0/value/1")
                        .asText())
                .isEqualTo("1"));
    }

    Figures latency(Map<String, Instant> failedAt) {
        Supplier<Map<String, Instant>> arrivals = () -> hook.requests().stream()
                .collect(toMap(
                        request -> request.body().at("/groupLabels/id").asText(),
                        Hook.Request::arrivedAt,
                        (first, later) -> first));
        Wait.until(() -> assertThat(arrivals.get().keySet().containsAll(failedAt.keySet()))
                .isTrue());
        Map<String, Instant> arrived = arrivals.get();
        return Figures.of(failedAt.entrySet().stream()
                .map(failure -> Duration.between(failure.getValue(), arrived.get(failure.getKey()))));
    }

    @Override
    public void close() {
        prometheus.close();
        alertmanager.close();
        hook.close();
    }
}
