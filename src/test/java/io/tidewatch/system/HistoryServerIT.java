package io.tidewatch.system;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import io.tidewatch.events.Json;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Archives;
import io.tidewatch.system.rig.Browser;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Beside Flink's own History Server. {@code -Darchives=DIR,DIR} compares them on other archives. */
class HistoryServerIT {
    private static final ApiClient FLINKS = new ApiClient(SandboxPorts.free());
    private static List<Path> directories;
    private static Rig rig;
    private static JavaProcess peer;

    @BeforeAll
    static void start() throws IOException {
        directories = Stream.of(System.getProperty("archives", Archives.SAMPLES.toString())
                        .split(","))
                .map(Path::of)
                .toList();
        rig = new Rig("history");
        peer = Archives.flinksHistoryServer(rig.directory.resolve("peer"), FLINKS.port(), directories);
        // It is given the other server's own configuration file.
        rig.set(
                "archives.flink-config",
                rig.directory.resolve("peer/config.yaml").toString());
        Stores.start(rig.archive, peer);
        Wait.until(() -> assertThat(FLINKS.request("/jobs/overview").body()).contains("jid"));
        Wait.until(() -> assertThat(rig.sql("SELECT count(*) > 0 AND count(due_at) = 0 FROM archive.file"))
                .containsExactly("t"));
    }

    @AfterAll
    static void stop() {
        rig.close();
        peer.kill();
    }

    @Test
    void everyArchivedRouteAnswersAsFlinksDoes() throws IOException {
        Map<String, List<String>> bodies = new TreeMap<>();
        for (Path directory : directories) {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.filter(Files::isRegularFile)
                        .filter(path -> !path.getFileName().toString().contains("."))
                        .toList()) {
                    Json.MAPPER
                            .readTree(file.toFile())
                            .path("archive")
                            .forEach(entry -> bodies.computeIfAbsent(
                                            entry.path("path").asText(), unused -> new ArrayList<>())
                                    .add(entry.path("json").asText()));
                }
            }
        }
        bodies.keySet().removeAll(List.of("/jobs/overview", "/applications/overview"));
        assertThat(bodies).hasSizeGreaterThan(200);
        bodies.forEach((route, archived) -> {
            String ours = rig.history.request(route).body();
            assertThat(archived).as(route).contains(ours);
            // Where two runs with one job id both have the entry, either may be shown.
            if (archived.size() == 1) {
                assertThat(ours).as(route).isEqualTo(FLINKS.request(route).body());
            }
        });
        System.out.println("Compared " + bodies.size() + " routes");
    }

    @ParameterizedTest
    @CsvSource({"jobs,jid", "applications,id"})
    void theOverviewsHaveFlinksRows(String kind, String id) {
        Function<ApiClient, Map<String, JsonNode>> rows = server -> server.json("/" + kind + "/overview")
                .path(kind)
                .valueStream()
                .collect(toMap(row -> row.path(id).asText(), row -> row));
        Wait.until(() -> assertThat(rows.apply(rig.history))
                .isNotEmpty()
                .containsOnlyKeys(rows.apply(FLINKS).keySet()));
        Map<String, JsonNode> ours = rows.apply(rig.history);
        rows.apply(FLINKS).forEach((key, row) -> {
            if (row.path("start-time").equals(ours.get(key).path("start-time"))) {
                assertThat(ours.get(key)).isEqualTo(row);
            }
        });
        assertThat(rig.history.json("/" + kind + "/overview").size()).isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/config",
                "/",
                "/overview",
                "/jobs",
                "/jars",
                "/v1/jobs/overview",
                "/jobs/ffffffffffffffffffffffffffffffff",
                "/jobs/ID/status",
                "/jobs/ID/metrics?get=uptime",
                "/jobs/ID/config.json",
                "/jobs/ID/config?x=1",
                "/overviews/ID"
            })
    void otherRoutesAnswerAsFlinksDo(String route) {
        HttpResponse<String> theirs = FLINKS.request(route.replace("ID", Archives.FAILED_ID));
        HttpResponse<String> ours = rig.history.request(route.replace("ID", Archives.FAILED_ID));
        assertThat(ours.statusCode() + ours.body()).isEqualTo(theirs.statusCode() + theirs.body());
    }

    @Test
    void theOverviewPagesFiltersAndIsCompressed() throws Exception {
        JsonNode all = rig.history.json("/jobs/overview");
        List<String> paged = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = rig.history.json("/jobs/overview?limit=2&cursor=" + cursor);
            paged.addAll(page.findValuesAsText("jid"));
            cursor = page.path("next").textValue();
        }
        assertThat(paged).isEqualTo(all.findValuesAsText("jid"));
        assertThat(rig.history
                        .json("/jobs/overview?name=RESTART-l&state=canceled")
                        .findValuesAsText("name"))
                .containsOnly("c-restart-loop");
        assertThat(rig.history
                        .json("/jobs/overview?from=1798218350407&to=2026-12-25T17:05:50.407Z")
                        .findValuesAsText("jid"))
                .contains(Archives.FAILED_ID)
                .hasSizeLessThan(paged.size());
        assertThat(rig.history.request("/jobs/overview?from=yesterday").statusCode())
                .isEqualTo(400);
        assertThat(rig.history.request("/assets/../../application.properties").statusCode())
                .isEqualTo(404);

        HttpRequest zipped = HttpRequest.newBuilder(URI.create(rig.history.url() + "/jobs/overview"))
                .header("Accept-Encoding", "gzip")
                .build();
        try (InputStream body = new GZIPInputStream(HttpClient.newHttpClient()
                .send(zipped, HttpResponse.BodyHandlers.ofInputStream())
                .body())) {
            assertThat(Json.MAPPER.readTree(body)).isEqualTo(all);
        }
    }

    @Test
    void theEndInALinkChoosesARunOnlyForTheJobThatEndedThen() {
        JsonNode jobs = rig.history.json("/jobs/overview").path("jobs");
        String link = "/ui/" + jobs.get(jobs.size() - 1).path("end-time");

        assertThat(jobs)
                .hasSizeGreaterThan(2)
                .allSatisfy(job -> assertThat(rig.history
                                .json(link + "/jobs/" + job.path("jid").asText())
                                .path("end-time"))
                        .isEqualTo(job.path("end-time")));
    }

    @Test
    void flinksUiListsJobsOfOlderVersionsAndShowsTheirExceptions() {
        try (Browser browser = new Browser()) {
            Page page = browser.page(Map.of());
            page.navigate(rig.history.url());
            page.locator("flink-application-list >> text=c-restart-loop").click();
            page.locator("flink-job-list >> text=c-restart-loop").click();
            page.waitForURL(url -> url.contains("/job/completed/"));
            page.navigate(page.url().replaceFirst("(/completed/\\w+).*", "$1/exceptions"));
            page.locator(".view-lines >> text=132").waitFor();

            assertThat(page.locator(".view-lines").innerText().replace('\u00a0', ' '))
                    .contains("Could not process order 132");
        }
    }

    @Test
    void flinksUiShowsAJobsGraphExceptionsAndCheckpoints() {
        try (Browser browser = new Browser()) {
            Page page = browser.page(Map.of());
            Map<String, String> expected = Map.of(
                    "overview",
                    "flink-dagre >> text=Source: orders",
                    "exceptions",
                    "text=Recovery is suppressed",
                    "checkpoints",
                    "text=" + Archives.FAILED_ID + "/chk-20");
            expected.forEach((tab, selector) -> {
                page.navigate(rig.history.url() + "/#/job/completed/" + Archives.FAILED_ID + "/" + tab);
                page.locator(selector).first().waitFor();
                assertThat(page.locator(selector).first().isVisible()).isTrue();
                page.screenshot(new Page.ScreenshotOptions().setPath(rig.directory.resolve(tab + ".png")));
            });
        }
    }
}
