package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Json;
import io.tidewatch.events.Streaming;
import io.tidewatch.events.Vitals;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Dashboard;
import io.tidewatch.system.rig.Http;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Wait;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One bad night of two teams, which no test changes: failures, a storm, a hung cluster, and a run that lost its state. */
class CountsAndLinksIT {
    private static final String TEAM = "label=team%3Dpayments";
    private static final ScriptedCluster WEST = new ScriptedCluster();
    private static Dashboard dashboard;
    private static ApiClient api;
    private static ScriptedJob failed;
    private static String failedAlert;

    @BeforeAll
    static void start() {
        dashboard = new Dashboard(
                "counts",
                rig -> rig.source("west", WEST.url())
                        .set("jobs.pay.match.job", "pay-.*")
                        .set("jobs.pay.labels.team", "payments")
                        .set("jobs.search.match.job", "search-.*")
                        .set("jobs.search.labels.team", "search")
                        .set("alerts.storm.after", "3")
                        .set("alerts.rules.cluster-unreachable.after", "2s")
                        .set("alerts.maintenance.nightly.cron", "0 2 29 2 *")
                        .set("alerts.maintenance.nightly.duration", "1h")
                        .set("alerts.maintenance.nightly.match.sources", "east")
                        .set("alerts.maintenance.nightly.match.severities", "warning"));
        api = dashboard.api;
        IntStream.range(0, 52).forEach(number -> WEST.submit("search-hung-" + number));
        failed = dashboard.submit("pay-failed");
        ScriptedJob emptied = dashboard.submit("pay-emptied");
        dashboard.submit("pay-well");
        List<ScriptedJob> storm = IntStream.range(0, 4)
                .mapToObj(number -> dashboard.submit("search-" + number))
                .toList();
        Wait.until(() -> assertThat(api.list("runs")).hasSize(59));
        failedAlert = dashboard.fail(failed, "Boom");
        dashboard.fail(emptied, "Boom");
        dashboard.submit("pay-emptied");
        storm.forEach(job -> job.fail("Name node is in safe mode"));
        WEST.override("/jobs/overview", exchange -> Http.reply(exchange, 503, ""));
        Stream.of("pay-well", "search-0")
                .forEach(job -> api.with("X-User", "on-call")
                        .post(
                                "/api/v1/silences",
                                Json.write(Map.of(
                                        "match",
                                        Map.of("job", job, "rule", "job-stuck"),
                                        "duration",
                                        "1h30m",
                                        "reason",
                                        "Moving " + job))));
        reportOtherKindsOfJobs();
        // Five failures, their storm, the cluster, and the run without state.
        Wait.until(() -> assertThat(api.list("alerts?state=firing"))
                .filteredOn(alert -> !alert.path("severity").asText().equals("info"))
                .hasSize(8));
    }

    private static void reportOtherKindsOfJobs() {
        Instant now = Instant.now();
        Application yarn = new Application(
                "Ledger", "etl", "default", List.of(), now, 1, false, "http://rm/app", "http://nm/logs", null, null);
        Cluster kubernetes = Json.read("""
                {"id": "k8s/shop/basket", "source": "k8s", "engine": "flink", "address": "http://basket-rest.shop:8081",
                 "deployment": {"namespace": "shop", "name": "basket", "createdAt": "%s", "phase": "STEADY"}}
                """.formatted(now), Cluster.class);
        Vitals query = Vitals.UNKNOWN.withStreaming(new Streaming(
                null, List.of(new Streaming.Query("sessions", 120, 900, 250, null, 0)), List.of(), List.of(), null));
        Map.of(
                        "ledger",
                        new Cluster("application_1_0001", "lake", Cluster.FLINK, "http://jm", yarn, null),
                        "basket",
                        kubernetes,
                        "clicks",
                        new Cluster("application_1_0002", "lake", Cluster.SPARK, "http://driver", yarn, null))
                .forEach((name, cluster) -> dashboard.rig.topics.report(new JobChanged(
                        cluster,
                        JobReport.of("id-of-" + name, name, JobState.RUNNING, now, null)
                                .withVitals(name.equals("clicks") ? query : Vitals.UNKNOWN),
                        now,
                        0)));
        api.awaitState("ledger", "RUNNING");
    }

    @AfterAll
    static void stop() {
        WEST.close();
        if (dashboard != null) {
            dashboard.close();
        }
    }

    @AfterEach
    void closePages() {
        dashboard.closePages();
    }

    private static List<String> pages() {
        List<String> pages = new ArrayList<>(List.of(
                "/",
                "/?state=live",
                "/?state=running",
                "/?state=failed",
                "/?source=west",
                "/?q=search",
                "/?show=running",
                "/?cluster=west",
                "/alerts",
                "/alerts?state=all",
                "/report",
                "/report?since=1h",
                "/report?since=2d&until=1d",
                "/clusters",
                "/clusters?state=unreachable",
                "/silences",
                "/tokens",
                "/settings",
                "/unrouted",
                "/runbook",
                dashboard.pageOf(failed),
                dashboard.pageOf(failed) + "/recover"));
        api.list("alerts?state=firing")
                .forEach(alert -> pages.add("/alerts/" + alert.path("id").asText()));
        return pages;
    }

    private static String address(String page, String scope) {
        return api.url() + page + (scope.isEmpty() ? "" : (page.contains("?") ? "&" : "?") + scope);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", TEAM, "label=team%3Dsearch"})
    void eachCountIsTheLengthOfTheListThatItLinksTo(String scope) {
        Page page = dashboard.openWithoutJavaScript("reader", "/");
        Set<List<String>> counts = new LinkedHashSet<>();
        for (String shown : pages()) {
            page.navigate(address(shown, scope));
            // The tile of the group that is shown leads back to all groups.
            for (Object found : (List<?>) page.locator("a:not([aria-current=true]) [data-count]")
                    .evaluateAll("all => all.map(count => [count.closest('a').href, count.textContent])")) {
                counts.add(((List<?>) found).stream().map(Object::toString).toList());
            }
        }

        Map<String, Integer> lengths = new HashMap<>();
        assertThat(counts)
                .hasSizeGreaterThan(25)
                .allSatisfy(count -> assertThat("" + lengths.computeIfAbsent(count.get(0), list -> length(page, list)))
                        .as(count.get(0))
                        .isEqualTo(count.get(1)));
    }

    private static int length(Page page, String list) {
        page.navigate(list);
        int rows = page.locator("#list tbody tr").count();
        Locator next = page.locator("a[rel=next]");
        return rows
                + (next.count() == 0
                        ? 0
                        : length(page, next.evaluate("link => link.href").toString()));
    }

    @Test
    void aTeamsViewHasOnlyItsOwnTroubleAndEveryLinkAndFormKeepsIt() {
        Page page = dashboard.openWithoutJavaScript("on-call", "/");
        for (String shown : pages()) {
            page.navigate(address(shown, TEAM));
            assertThat(page.locator("#firing").innerText()).as(shown).isEqualTo("2");
            assertThat(page.locator("#pulse").innerText())
                    .as(shown)
                    .contains("pay-")
                    .doesNotContain("unreachable");
            List<?> targets =
                    (List<?>) page.locator("a:not(#scope, .label, [rel=noreferrer], #runbook a), form[method=post]")
                            .evaluateAll("all => all.map(each => each.href ?? each.action)");
            assertThat(targets).as(shown).map(Object::toString).allMatch(target -> target.contains(TEAM));
        }

        for (String shown : List.of("/alerts", "/silences")) {
            page.navigate(address(shown, TEAM));
            assertThat(page.locator("#silences").innerText())
                    .contains("Moving pay-well")
                    .doesNotContain("search-0");
        }
        page.locator("#scope").click();
        assertThat(page.locator("#silences").innerText()).contains("search-0");
    }

    @Test
    void theFleetMarksTheRunThatNeedsAPersonAndAHungClusterIsOneRow() {
        Page page = dashboard.open("reader", "/");

        assertThat(page.locator("tbody tr").allInnerTexts())
                .hasSize(11)
                .element(6)
                .asString()
                .contains("52 jobs on west", "unreachable");
        assertThat(page.locator("tbody tr", new Page.LocatorOptions().setHasText("pay-emptied"))
                        .innerText())
                .contains("running", "started-without-state");
        dashboard.inspect("fleet", page);
        dashboard.inspect("team", dashboard.open("on-call", "/alerts?" + TEAM));
        dashboard.inspect("clusters", dashboard.open("on-call", "/clusters?state=unreachable&jobs=live"));
    }

    @Test
    void jobsOnYarnInKubernetesAndOfSparkHaveTheirRowsAndLinks() {
        Page page = dashboard.open("reader", "/");
        Map.of(
                        "ledger",
                        List.of("etl/Ledger · application_1_0001", "YARN application"),
                        "basket",
                        List.of("k8s/shop/basket", "Flink UI"),
                        "clicks",
                        List.of("application_1_0002", "Spark UI"))
                .forEach((name, shown) -> {
                    page.navigate(api.url() + "/?q=id-of-" + name);
                    assertThat(page.locator("tbody tr").first().innerText()).contains(shown.get(0), "running");
                    page.locator("tbody .name").first().click();
                    assertThat(page.locator(".heading").innerText()).contains(name, shown.get(1));
                });
    }

    @Test
    void aReportOfAnHourHasAnAxisOfAnHourAndItsLinksKeepItsEnd() {
        Page page = dashboard.open("reader", "/report?since=1h");
        page.evaluate("""
                async () => {
                  const Plot = uPlot;
                  window.uPlot = Object.assign(function (...all) { return (window.plot = new Plot(...all)); }, Plot);
                  const old = document.querySelector('#plot-pages');
                  old.replaceWith(old.cloneNode());
                  (await import('./assets/charts.js')).drawCharts();
                }
                """);

        assertThat(page.evaluate("plot.scales.x.max - plot.scales.x.min")).isEqualTo(3_600);
        assertThat(page.locator("#rules a").first().getAttribute("href")).contains("until=");
        dashboard.inspect("report", page);
    }

    @Test
    void aMaintenanceWindowSaysWhatItMutes() {
        Page page = dashboard.open("reader", "/settings");

        assertThat(page.locator("#maintenance").innerText())
                .contains("mutes alerts with source east; severity warning");
        dashboard.inspect("settings", page);
    }

    @Test
    void whatAPagePrintsCanBeTypedBack() {
        Page page = dashboard.open("reader", failedAlert);
        String time = page.locator("#timeline time").last().innerText();
        assertThat(time).endsWith("GMT+9");

        // Read as UTC, the time without its zone would be 9 hours in the future.
        for (String since :
                List.of(time, time.replace(" GMT+9", ""), time.substring(0, 16), time.substring(0, 10), "1h 30m ago")) {
            page.navigate(api.url() + "/alerts?job=" + failed.id.toUpperCase(Locale.ROOT));
            page.fill("[name=since]", since);
            page.press("[name=since]", "Enter");
            page.waitForURL(url -> url.contains("since="));
            assertThat(page.locator("tbody .name").allInnerTexts())
                    .as(since)
                    .singleElement()
                    .asString()
                    .contains("pay-failed");
        }
        page.navigate(failedAlert.substring(0, failedAlert.length() - 28));
        assertThat(page.locator("h1").innerText()).contains("pay-failed");
    }

    private static Command run(String... arguments) throws Exception {
        return Command.runThrough(
                List.of("env", "TIDEWATCH_URL=" + api.url(), "TIDEWATCH_TOKEN=" + Dashboard.TOKEN, "TZ=Asia/Tokyo"),
                arguments);
    }

    @Test
    void theCommandListsRunsAndOpenAlertsAndTakesWhatItPrints() throws Exception {
        assertThat(run("explain", "pay-emptied").out()).contains("Its open alerts", "started-without-state");
        assertThat(run("runs", "pay-emptied").out()).containsSubsequence("RUNNING", "FAILED", "Boom");
        assertThat(run("recoveries").err()).contains("No recoveries");

        String started = run("runs", failed.id.toUpperCase(Locale.ROOT))
                .out()
                .replaceFirst("(?s).*(\\d{4}-\\d\\d-\\d\\d [\\d:]{8}) GMT\\+9.*", "$1");
        String id = run("alerts", "--job", "pay-failed", "--since", started)
                .out()
                .lines()
                .toList()
                .get(1)
                .substring(0, 8);
        assertThat(run("alert", id).out()).contains("job-failed", "pay-failed");
    }

    @Test
    void bashCompletesCommandsAndFlags() throws Exception {
        String script =
                "source <(\"$0\" completion); complete() { COMP_WORDS=(tidewatch \"$@\"); COMP_CWORD=$#; COMP_LINE=\"tidewatch $*\"; _complete_tidewatch; echo \"${COMPREPLY[@]}\"; }; complete recoveri; complete wait --rest";

        assertThat(Command.runThrough(List.of("bash", "-c", script)).out()).contains("recoveries", "--restored");
    }
}
