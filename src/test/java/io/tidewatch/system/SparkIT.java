package io.tidewatch.system;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.sandbox.SparkJob;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.Browser;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real Spark drivers. */
@Tag("slow")
class SparkIT {
    private static final long SLEEP = 2_000;
    private static final Map<String, Integer> PORTS =
            Stream.of("clicks", "ticks", "mute").collect(toMap(name -> name, name -> SandboxPorts.free()));
    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = new Rig("spark").set("metrics-interval", "2s");
        PORTS.forEach((name, port) -> rig.set("sources." + name + ".type", "spark")
                .set("sources." + name + ".url", "http://127.0.0.1:" + port));
        rig.start();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @Test
    void aSleepOnTheDriverIsMeasuredAndAlertsUntilItStops() throws IOException {
        SparkJob job = SparkJob.in(Stores.HOME, rig.directory, "clicks", "dstream");
        try (JavaProcess driver = job.local(PORTS.get("clicks"), Map.of("spark.tidewatch.label.team", "web"))) {
            Stores.start(driver);
            String run = rig.api
                    .awaitRun(
                            "clicks",
                            seen -> seen.at("/streaming/batches/recent").size() == 10
                                    && seen.at("/streaming/batches/lateInARow").asInt() == 0)
                    .path("id")
                    .asText();
            rig.settle();
            assertThat(rig.hook.requests()).as("a healthy one").isEmpty();

            Path sleep = job.tell("sleep", "" + SLEEP);
            Wait.until(() -> assertThat(rig.hook.told("clicks"))
                    .containsExactlyInAnyOrder("batches-queueing firing", "driver-bound firing"));
            JsonNode operation = rig.api.list("runs/%s/batches", run).stream()
                    .flatMap(batch -> batch.path("operations").valueStream())
                    .findFirst()
                    .orElseThrow();
            assertThat(operation.path("driverMs").asLong()).isBetween(SLEEP, SLEEP * 115 / 100);
            assertThat(rig.hook.about("clicks").toString())
                    .contains("foreachRDD at SteeredJob.java:", "The queue grows by", "\"labels\":{\"team\":\"web\"}");

            try (Browser browser = new Browser()) {
                var page = browser.page(Map.of());
                page.navigate(rig.api.url() + "/runs/" + run);
                page.locator("#chart-rate canvas").waitFor();
                assertThat(page.locator("#chart-batches .u-legend").innerText())
                        .contains("Driver", "Executors", "Batch interval");
                page.screenshot(
                        new Page.ScreenshotOptions().setFullPage(true).setPath(rig.directory.resolve("spark.png")));
            }

            Files.delete(sleep);
            Wait.until(() -> assertThat(rig.hook.told("clicks"))
                    .contains("batches-queueing resolved", "driver-bound resolved")
                    .hasSize(4));

            job.tell("fail", "Boom");
            Wait.until(() -> assertThat(rig.hook.told("clicks")).endsWith("batch-failed firing"));
            assertThat(rig.hook.about("clicks").get(4).alert().path("cause").asText())
                    .isEqualTo("java.io.IOException: Boom");
        }
    }

    @ParameterizedTest
    @CsvSource({"ticks, true", "mute, false"})
    void aStructuredQueryReportsItsRatesOrGetsAdvice(String name, boolean measured) throws IOException {
        SparkJob job = SparkJob.in(Stores.HOME, rig.directory, name, "structured");
        try (JavaProcess driver =
                job.local(PORTS.get(name), Map.of("spark.sql.streaming.metricsEnabled", "" + measured))) {
            Stores.start(driver);
            rig.api.awaitRun(
                    name,
                    run -> measured
                            ? run.at("/streaming/queries/0/inputRate").asDouble() > 0
                            : run.hasNonNull("streaming"));

            rig.settle();
            Wait.until(() -> assertThat(rig.api.list("alerts?rule=streaming-metrics-off"))
                    .filteredOn(alert -> alert.at("/job/name").asText().equals(name))
                    .hasSize(measured ? 0 : 1));
        }
    }
}
