package io.tidewatch.system.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Http;
import io.tidewatch.system.rig.JobManagerPlugin;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The time from a real job's failure to its webhook with the JobManager plugin, beside tuned Prometheus. */
class PluginBenchmark {
    @ParameterizedTest
    @EnumSource
    void realFlink(FlinkVersion version) throws Exception {
        ApiClient poller = new ApiClient(SandboxPorts.free());
        try (Rig rig = Rig.forABenchmark("plugin").set("alerts.storm.after", "1000")) {
            Path directory = rig.directory.resolve("flink");
            Map<String, String> settings = JobManagerPlugin.install(directory, poller.url(), "flink", Map.of());
            try (FlinkCluster flink = new FlinkCluster(version, Stores.HOME, directory, settings, Map.of())) {
                Stores.start(flink);
                rig.source("flink", flink.url()).set("sources.flink.plugin.token", JobManagerPlugin.TOKEN);
                Stores.start(rig.notification, rig.archive, rig.service("poller-service", poller.port()));
                int port = SandboxPorts.free();
                HttpServer exporter = Http.serve(port, null, exchange -> Http.reply(exchange, 200, gauges(flink)));
                try (PrometheusPeer tuned = new PrometheusPeer("127.0.0.1:" + port, "1s", "0s")) {
                    Map<String, Instant> failedAt = AlertLatencyBenchmark.failJobs(rig, flink);
                    AlertLatencyBenchmark.report(version + " with the plugin", rig, failedAt);
                    System.out.printf("The same, tuned Prometheus, %s%n", tuned.latency(failedAt));
                    assertThat(rig.api.get("clusters").at("/items/0/plugin").asText())
                            .isEqualTo("working");
                } finally {
                    exporter.stop(0);
                }
            }
        }
    }

    /** An exporter with no lag: it asks Flink at each scrape. */
    private static String gauges(FlinkCluster flink) {
        return flink.rest()
                .get("/jobs/overview")
                .path("jobs")
                .valueStream()
                .map(row -> "job_failed{id=\"" + row.path("jid").asText() + "\"} "
                        + (row.path("state").asText().equals("FAILED") ? 1 : 0) + "\n")
                .collect(joining());
    }
}
