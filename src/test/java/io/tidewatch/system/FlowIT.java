package io.tidewatch.system;

import static io.tidewatch.sandbox.JobPlan.orders;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.stack.Ports;
import io.tidewatch.system.rig.Browser;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Real jobs that are slow or that fail, and the operator that Tidewatch names. The rules' waiting times are made short. */
@Tag("slow")
@ParameterizedClass
@EnumSource(FlinkVersion.class)
class FlowIT {
    private static final String ENRICH = "enrich-from-db";

    private Rig rig;
    private FlinkCluster flink;

    @Parameter
    FlinkVersion version;

    /** Anew for each test, since garbage slows every job of a TaskManager. */
    @BeforeEach
    void start() {
        rig = new Rig("flow");
        Map<String, String> settings = Map.of(
                "taskmanager.numberOfTaskSlots", "24",
                "taskmanager.memory.network.min", "128m",
                "taskmanager.memory.network.max", "128m",
                "resourcemanager.standalone.start-up-time", "1000");
        // Flink renews its metrics every 10 s, as it does for users.
        flink = new FlinkCluster(version, Stores.HOME, rig.directory.resolve("flink"), settings, Map.of());
        Stores.start(flink);
        for (String rule : List.of("backpressure", "source-lag", "no-records", "watermark-stalled", "data-skew")) {
            rig.set("alerts.rules." + rule + ".after", "30s").set("alerts.rules." + rule + ".warm-up", "1s");
        }
        rig.source("east", flink.url()).set("metrics-interval", "4s").start();
    }

    @AfterEach
    void stop() {
        rig.close();
        flink.close();
    }

    /** Advice about flow too, but not that about a restart. */
    private List<JsonNode> alerts(String job) {
        return rig.api.list("alerts").stream()
                .filter(alert -> alert.at("/job/name").asText().equals(job))
                .filter(alert -> !alert.path("rule").asText().equals("job-restarted"))
                .toList();
    }

    private List<String> rules(String job) {
        return alerts(job).stream().map(alert -> alert.path("rule").asText()).toList();
    }

    private String awaitWords(String job, String rule) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(rules(job)).as(job).contains(rule));
        JsonNode alert = alerts(job).get(rules(job).indexOf(rule));
        return alert.path("summary").asText() + " " + alert.path("cause").asText();
    }

    private List<JsonNode> flow(String job) {
        return rig.api.list(
                "runs/" + rig.api.awaitRun(job, run -> true).path("id").asText() + "/flow?since=1h");
    }

    private void awaitRecords(String job) {
        Wait.until(() -> assertThat(flow(job))
                .anyMatch(reading -> reading.path("recordsPerSecond").asDouble() > 0));
    }

    @Test
    void eachTroubleIsOneAlertThatNamesItsOperatorAndHealthyJobsSendNothing() throws Exception {
        List<JobPlan> plans = List.of(
                orders("healthy", "readers=2", "backlog-gauge"),
                orders("no-event-time", "no-event-time"),
                orders("chained", "chained"),
                orders("marked-idle", "readers=2", "idleness"),
                orders("catching-up", "backlog-gauge", "delay-ms=15").restarting(),
                orders("slow", "orders-per-second=50", "delay-ms=100"),
                orders("hot-key", "orders-per-second=50", "delay-ms=60", "enrichers=4", "hot-key"),
                orders("idle-subtask", "readers=2"),
                orders("dry", "backlog-gauge"));
        Map<String, FlinkJob> jobs = plans.stream().collect(toMap(JobPlan::name, flink::submit));
        jobs.keySet().forEach(this::awaitRecords);
        jobs.get("catching-up").make("behind");
        jobs.get("catching-up").make("null");
        jobs.get("marked-idle").make("idle");
        Path idle = jobs.get("idle-subtask").make("idle");
        Path dry = jobs.get("dry").make("dry");

        assertThat(awaitWords("slow", "backpressure")).contains("from " + ENRICH, ENRICH + " has more load");
        assertThat(awaitWords("hot-key", "backpressure")).contains("from " + ENRICH, ENRICH + " has data skew");
        assertThat(awaitWords("hot-key", "data-skew")).contains("data skew in " + ENRICH);
        assertThat(awaitWords("idle-subtask", "watermark-stalled"))
                .contains("Subtask 1 of Source: orders sends no records");
        assertThat(awaitWords("dry", "no-records")).contains("no records from Source: orders", "No records wait");
        Wait.until(() -> assertThat(flow("catching-up"))
                .as("it has caught up under back pressure for longer than the rules wait")
                .filteredOn(reading -> reading.path("bottleneck").asText().equals(ENRICH)
                        && reading.path("backlog").asLong() > 0)
                .hasSizeGreaterThan(12));
        Files.delete(idle);
        Files.delete(dry);
        rig.hook.await("idle-subtask", "watermark-stalled firing", "watermark-stalled resolved");
        Wait.until(() -> assertThat(alerts("dry")).allMatch(alert -> alert.hasNonNull("resolvedAt")));

        assertThat(List.of("healthy", "no-event-time", "chained", "marked-idle", "catching-up"))
                .allSatisfy(job -> assertThat(alerts(job)).isEmpty());
        assertThat(rig.hook.told("slow")).containsExactly("backpressure firing");
        assertThat(rig.hook.told("hot-key")).containsExactly("backpressure firing");
        assertThat(rules("idle-subtask")).containsExactly("watermark-stalled");
        assertThat(rules("dry")).containsExactly("no-records");
        assertThat(flow("healthy")).anySatisfy(reading -> {
            assertThat(reading.path("recordsPerSecond").asDouble()).isBetween(38.0, 42.0);
            assertThat(reading.path("watermarkLagMs").asLong()).isBetween(1L, 20_000L);
            assertThat(reading.path("backlog").isNumber()).isTrue();
        });
        assertThat(flow("chained"))
                .anySatisfy(reading ->
                        assertThat(reading.path("recordsPerSecond").asDouble()).isBetween(19.0, 21.0));
        assertThat(flow("no-event-time"))
                .allMatch(reading -> reading.path("watermarkLagMs").isNull());
        assertThat(explain("slow"))
                .contains("RUNNING", "No failure is known", "a second", ENRICH + " (load)", "Restore point");
        try (Browser browser = new Browser()) {
            String url = rig.api.url() + "/runs/"
                    + rig.api.awaitState("slow", "RUNNING").path("id").asText();
            Page page = browser.page(Map.of());
            page.navigate(url);
            assertThat(page.locator("#graph .vertex.bad").innerText()).contains(ENRICH, "bottleneck: load");
            page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(rig.directory.resolve("slow.png")));
            browser.follow(url, "Flink UI")
                    .locator("flink-dagre >> text=" + ENRICH)
                    .first()
                    .waitFor();
        }
        jobs.values().forEach(FlinkJob::cancel);
    }

    @Test
    void eachFailureIsDiagnosedInItsFirstMessage() throws Exception {
        FlinkJob counting = flink.submit(JobPlan.named("changed"));
        counting.awaitCheckpoint();
        String savepoint = counting.savepoint(true);

        flink.submit(orders("null-pointer")).make("null");
        JsonNode nullPointer = diagnosis("null-pointer", "user-code");
        assertThat(nullPointer.path("operator").asText()).contains(ENRICH);
        assertThat(nullPointer.path("frame").asText()).contains("Enrich.map");
        assertThat(nullPointer.path("worker").asText()).contains(Ports.LOOPBACK);
        assertThat(explain("null-pointer")).contains("FAILED", "user-code", "NullPointerException", ENRICH);

        flink.submit(orders("out-of-memory")).make("memory");
        assertThat(diagnosis("out-of-memory", "memory").path("operator").asText())
                .contains(ENRICH);

        flink.submit(orders("too-few-slots", "enrichers=30"));
        JsonNode slots = diagnosis("too-few-slots", "resources");
        assertThat(slots.path("summary").asText()).contains("resources");
        assertThat(slots.path("operator").asText()).contains(ENRICH);

        assertThatThrownBy(() -> flink.submit(orders("changed").restoredFrom(savepoint)))
                .isInstanceOf(RuntimeException.class);
        JsonNode changed = diagnosis("changed", "state-incompatible");
        assertThat(changed.path("operator").asText()).matches("[0-9a-f]{32}");
        assertThat(changed.path("retryHelps").asBoolean(true)).isFalse();
    }

    @Test
    void garbageCollectionIsToldFromLoad() throws IOException {
        flink.submit(orders("garbage", "orders-per-second=200")).make("garbage");

        assertThat(awaitWords("garbage", "backpressure")).contains(ENRICH + " is slowed by garbage collection");
    }

    private JsonNode diagnosis(String job, String category) {
        JsonNode diagnosis = Wait.forOne(() -> rig.hook.about(job)).alert().path("diagnosis");
        assertThat(diagnosis.path("category").asText()).as("%s", diagnosis).isEqualTo(category);
        return diagnosis;
    }

    private String explain(String job) throws Exception {
        return Command.run("explain", job, "--url", rig.api.url()).out();
    }
}
