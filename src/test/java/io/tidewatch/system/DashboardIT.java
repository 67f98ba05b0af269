package io.tidewatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FormData;
import com.microsoft.playwright.options.RequestOptions;
import io.tidewatch.events.Application;
import io.tidewatch.events.Json;
import io.tidewatch.events.Text;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Dashboard;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Wait;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dashboard in a real browser: its refreshes, its forms, and who may use them. */
class DashboardIT {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"> {frame.now} & co";
    private static Dashboard dashboard;
    private static Rig rig;
    private static ApiClient api;

    @BeforeAll
    static void start() {
        dashboard = new Dashboard("dashboard", settings -> settings.set("alerts.storm.after", "100"));
        rig = dashboard.rig;
        api = dashboard.api;
    }

    @AfterAll
    static void stop() {
        if (dashboard != null) {
            dashboard.close();
        }
    }

    @AfterEach
    void closePages() {
        dashboard.closePages();
    }

    @Test
    void refreshesDisturbNothingThatIsBeingTypedReadOrChosen() {
        ScriptedJob job = dashboard.submit("typing");
        String link = dashboard.fail(job, "Boom");
        Page closing = dashboard.open("on-call", link);
        Page reading = dashboard.open("reader", dashboard.pageOf(job));
        Page runbook = dashboard.open("reader", "/runbook");
        Page fleet = dashboard.open("reader", "/");
        closing.fill("#acknowledge [name=comment]", "Looking");
        closing.getByText("Close…").click();
        closing.keyboard().type("Bad rec");
        reading.getByText("Stack trace").click();
        reading.locator("#cause .cause").selectText();
        runbook.locator("h2#job-failed").selectText();
        fleet.fill("input[name=q]", "half typed");
        fleet.locator("select[name=state]").click();
        fleet.evaluate("window.list = document.querySelector('select[name=state]')");
        api.with("X-User", "on-call").post("/api/v1/alerts/" + link.replaceFirst(".*/", "") + "/close", "{}");

        Dashboard.awaitTwoRefreshes(closing, reading, runbook, fleet);

        assertThat(reading.evaluate("getSelection().toString()").toString()).contains("Boom");
        assertThat(reading.locator("#trace pre").isVisible()).isTrue();
        assertThat(reading.locator(".plot canvas").count()).isEqualTo(2);
        assertThat(runbook.evaluate("getSelection().toString()").toString()).contains("job-failed");
        assertThat(fleet.inputValue("input[name=q]")).isEqualTo("half typed");
        assertThat(fleet.evaluate("list.isConnected && list.matches(':open')")).isEqualTo(true);
        assertThat(closing.locator(".status").innerText()).contains("Closed", "by on-call");
        assertThat(closing.inputValue("#acknowledge [name=comment]")).isEqualTo("Looking");
        closing.keyboard().type("ord\n");
        assertThat(closing.locator("#late").innerText()).contains("already", "added to its timeline");
        assertThat(closing.locator("#timeline").innerText())
                .containsSubsequence("commented", "by on-call", "Bad record", "closed");
    }

    @Test
    void afterBackTheFiltersAreThoseThatAreApplied() {
        Page page = dashboard.open("reader", "/?q=first");
        page.fill("input[name=q]", "second");
        page.selectOption("select[name=state]", "failed");
        page.press("input[name=q]", "Enter");
        page.waitForURL(url -> url.contains("second"));

        page.goBack();

        assertThat(List.of(page.inputValue("input[name=q]"), page.inputValue("select[name=state]")))
                .containsExactly("first", "");
    }

    @Test
    void aJobThatFailsBeyondTheFirstPageComesToTheTopOfAnOpenOne() {
        List<ScriptedJob> jobs = IntStream.rangeClosed(1, 53)
                .mapToObj(number -> dashboard.east.submit("many-" + number))
                .toList();
        Wait.until(() -> assertThat(api.list("jobs?limit=1000"))
                .filteredOn(job -> job.path("name").asText().startsWith("many-"))
                .hasSize(53));
        Page page = dashboard.open("reader", "/?q=many-");
        page.locator("#list").hover();

        jobs.get(51).fail("Name node is in safe mode");

        Locator first = page.locator("tbody tr").first();
        first.getByText("safe mode").waitFor();
        assertThat(first.innerText()).contains("many-52", "storage", "job-failed", "s ago");
        assertThat(page.locator(".tile strong").allInnerTexts()).containsExactly("1", "0", "52", "0");
        page.getByText("Next page").click();
        page.waitForURL(url -> url.contains("cursor"));
        assertThat(page.locator("tbody .name").allInnerTexts()).containsExactly("many-50", "many-51", "many-53");
    }

    @Test
    void aJobThatFailsBelowTheScreenComesToTheTopUnderARestingPointer() {
        List<ScriptedJob> jobs = IntStream.rangeClosed(1, 35)
                .mapToObj(number -> dashboard.submit("below-" + number))
                .toList();
        Wait.until(() -> assertThat(api.list("jobs?limit=1000"))
                .filteredOn(job -> job.path("name").asText().startsWith("below-"))
                .hasSize(35));
        Page page = dashboard.open("reader", "/?q=below-");
        page.locator("tbody tr").nth(1).hover();

        jobs.get(30).fail("Boom");

        page.locator("tbody tr").first().getByText("job-failed").waitFor();
        assertThat(page.locator("tbody .name").allInnerTexts()).startsWith("below-31", "below-1", "below-2");
    }

    @Test
    void withoutJavaScriptAHealthyJobIsSilencedOnceAndAWrongFormKeepsItsText() {
        ScriptedJob job = dashboard.submit("upgrading");
        Page page = dashboard.openWithoutJavaScript("on-call", dashboard.pageOf(job));
        assertThat(page.locator("#as-of").innerText())
                .containsPattern("As of \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d UTC");
        page.getByText("Silence…").press("Enter");
        page.fill("#silence [name=duration]", "45");
        page.fill("#silence [name=reason]", "  ");
        page.keyboard().press("Enter");

        assertThat(page.locator("#silence-reason-error").innerText()).contains("Give a reason");
        assertThat(page.locator("#silence-duration-error").innerText()).contains("30m");
        assertThat(page.inputValue("#silence [name=duration]")).isEqualTo("45");
        page.fill("#silence [name=duration]", "45m");
        page.fill("#silence [name=reason]", "New version");
        page.keyboard().press("Enter");
        page.locator("#silences").getByText("New version").waitFor();
        RequestOptions again = RequestOptions.create()
                .setForm(FormData.create().set("duration", "45m").set("reason", "New version"));
        assertThat(page.request().post(page.url() + "/silence", again).ok()).isTrue();
        assertThat(api.list("silences"))
                .filteredOn(silence -> silence.at("/match/job").asText().equals("upgrading"))
                .hasSize(1);

        String link = dashboard.fail(job, "Boom");
        page.locator("#silences").getByText("End now").click();
        assertThat(page.locator("#ended").innerText())
                .contains("job upgrading", "New version", "Ended early by on-call");
        Wait.until(() -> {
            page.navigate(link);
            assertThat(page.locator("#timeline").innerText())
                    .containsSubsequence("unmuted", "by on-call", "New version", "muted", "by on-call", "New version");
        });
    }

    @Test
    void alertsAreFilteredByJobSourceAndTime() {
        ScriptedJob job = dashboard.submit("filtered");
        dashboard.fail(job, "Boom");
        dashboard.fail(dashboard.submit("filtered-too"), "Boom");

        assertThat(api.list("alerts?job=filtered&source=east&since=1h&rule=job-failed"))
                .singleElement()
                .matches(alert -> alert.at("/job/jobId").asText().equals(job.id));
        assertThat(api.list("alerts?job=filtered&source=west")).isEmpty();
        assertThat(api.list("alerts?since=2999-01-01T00:00:00Z")).isEmpty();
        assertThat(api.request("/api/v1/alerts?since=yesterday").body()).contains("since must be");
        Page page = dashboard.open("reader", "/alerts?job=filtered&since=yesterday");
        assertThat(page.locator("#since-error").innerText()).contains("since must be");
        page.fill("[name=since]", " 1h ");
        page.keyboard().press("Enter");
        assertThat(page.locator("tbody .name").innerText()).contains("filtered");
    }

    @Test
    void aFailureShowsOnAnOpenPageAndMovesNoRow() {
        dashboard.submit("live-a");
        ScriptedJob second = dashboard.submit("live-b");
        Stream.of("live-a", "live-b").forEach(name -> api.awaitState(name, "RUNNING"));
        Page page = dashboard.open("reader", "/?q=live-");
        page.evaluate("window.stillTheSamePage = true");
        Locator row = page.locator("tbody tr").nth(1);
        double top = row.evaluate("row => row.getBoundingClientRect().top") instanceof Number number
                ? number.doubleValue()
                : -1;
        page.locator("input[name=q]").fill("half typed");

        second.fail("Boom");
        row.getByText("job-failed").waitFor();

        assertThat(row.innerText()).contains("live-b", "failed", "Boom");
        assertThat(((Number) row.evaluate("row => row.getBoundingClientRect().top")).doubleValue())
                .isEqualTo(top);
        assertThat(page.evaluate("window.stillTheSamePage && document.activeElement.value"))
                .isEqualTo("half typed");
        page.getByText("Sort it again").click();
        page.waitForFunction("() => !window.stillTheSamePage");
        assertThat(page.locator("tbody .name").first().innerText()).isEqualTo("live-b");
    }

    @Test
    void theAlertsLinkShowsTheCauseAndTheRestoreCommand() {
        ScriptedJob job = dashboard.submit("payments");
        Page page = dashboard.open("reader", dashboard.fail(job, "Connection refused: payments-db:5432"));

        assertThat(page.locator("#cause").innerText())
                .contains("java.io.IOException: Connection refused: payments-db:5432")
                .doesNotContain("\tat ");
        assertThat(page.locator("#diagnosis").innerText()).contains("external-system");
        page.locator("#restore .badge.good").waitFor();
        page.locator("#restore [data-copy]").click();
        assertThat(page.evaluate("navigator.clipboard.readText()"))
                .isEqualTo("flink run -s " + Text.shellWord(job.checkpointPath()));
        assertThat(page.locator("#timeline time").first().innerText()).contains("GMT+9");
        page.getByText("What to do").click();
        assertThat(page.locator("h2:target").innerText()).isEqualTo("job-failed");
        for (RuleDefinition rule : RuleDefinition.values()) {
            assertThat(page.locator("h2#" + rule).count()).as(rule.toString()).isOne();
        }
    }

    @Test
    void aViewerChangesViewsAndOnlyAnOperatorActs() {
        String link = dashboard.fail(dashboard.submit("orders"), "Boom");
        Page viewer = dashboard.open("reader", "/");
        viewer.locator("select[name=state]").selectOption("failed");
        viewer.locator("input[name=q]").fill("ORDERS");
        viewer.keyboard().press("Enter");
        viewer.waitForURL(url -> url.contains("q=ORDERS&state=failed"));
        assertThat(viewer.locator("tbody .name").innerText()).isEqualTo("orders");
        viewer.navigate(link);
        assertThat(viewer.locator("form").count()).isZero();
        assertThat(viewer.request().post(link + "/silence").status()).isEqualTo(403);

        Page operator = dashboard.open("on-call", link);
        operator.getByText("Silence…").click();
        operator.locator("#silence [name=reason]").fill("Upgrade");
        operator.locator("#silence button").click();
        operator.locator(".status").getByText("Muted").waitFor();
        operator.fill("#acknowledge [name=comment]", "On it");
        operator.locator("button", new Page.LocatorOptions().setHasText("Acknowledge"))
                .click();
        operator.locator(".status").getByText("Acknowledged").waitFor();
        operator.getByText("Close…").click();
        operator.locator("#close button").click();
        operator.locator(".status .badge").getByText("closed").waitFor();
        assertThat(operator.locator("#timeline").innerText())
                .containsSubsequence("closed", "by on-call", "acknowledged", "by on-call", "On it");
        operator.navigate(rig.api.url() + "/alerts?state=resolved&job=orders");
        assertThat(operator.locator("tbody").innerText())
                .containsSubsequence("closed", "by on-call", "acknowledged by on-call");
        assertThat(operator.locator("#silences").innerText()).contains("job orders", "by on-call: Upgrade");
        operator.getByText("End now").click();
        Wait.until(() -> assertThat(api.list("silences?state=active")).isEmpty());
    }

    @Test
    void markupStaysTextAndNoAddressBecomesAScript() {
        ScriptedJob job = dashboard.submit(MARKUP);
        String link = dashboard.fail(job, MARKUP);
        String run = api.awaitState(job.id, "FAILED").path("id").asText();
        Application hostile = new Application(
                MARKUP,
                "etl",
                "default",
                List.of(),
                Instant.now(),
                1,
                false,
                "javascript:alert(1)",
                " JavaScript:alert(1)",
                null,
                null);
        rig.sql("UPDATE notification.cluster SET address = 'javascript:alert(1)', application = $json$"
                + Json.write(hostile) + "$json$");
        for (String url :
                List.of("/?q=" + URLEncoder.encode(MARKUP, UTF_8), "/alerts", "/clusters", link, "/runs/" + run)) {
            Page page = dashboard.open("reader", url);
            assertThat(page.locator("main").innerText()).as(url).contains(MARKUP);
            assertThat(page.locator("main img, a[href*='script:' i]").count())
                    .as(url)
                    .isZero();
        }
        assertThat(api.request("/")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElse(""))
                .contains("default-src 'self'");
    }

    @Test
    void everyPageFitsAPhone() {
        ScriptedJob job = dashboard.submit("a-job-with-a-long-name-".repeat(6));
        String link = dashboard.fail(job, "Boom");
        String run = "/runs/" + api.awaitState(job.id, "FAILED").path("id").asText();
        Page page = dashboard.open("on-call", run);
        assertThat(page.locator(".plot canvas").count()).isEqualTo(2);
        page.setViewportSize(360, 740);
        for (String url : List.of(
                "/",
                "/alerts",
                link.replace(rig.api.url(), ""),
                run,
                "/clusters",
                "/tokens",
                "/silences",
                "/runbook")) {
            assertThat(page.navigate(rig.api.url() + url).status()).as(url).isEqualTo(200);
            assertThat(page.evaluate("document.documentElement.scrollWidth"))
                    .as(url)
                    .isEqualTo(360);
            assertThat(page.locator(".who").isVisible()).isTrue();
        }
    }

    @Test
    void aPageSaysSoWhenItCannotUpdate() {
        Page page = dashboard.browser.page(Map.of("X-User", "reader"));
        page.navigate(rig.api.url());
        page.context().setOffline(true);
        page.locator("#offline").waitFor();
        assertThat(page.locator("#offline").innerText()).contains("out of date");
        assertThat(page.locator("main.stale").count()).isOne();
        String age = page.locator("#as-of time").first().innerText();
        page.waitForCondition(
                () -> !page.locator("#as-of time").first().innerText().equals(age));
    }

    @ParameterizedTest
    @CsvSource({
        "/?state=asleep,state",
        "/?show=x,show",
        "/?cursor=YQBi,cursor",
        "/?shown=1,shown",
        "/alerts?rule=x,rule",
        "/clusters?state=x,state"
    })
    void aWrongFilterIsNamed(String url, String field) {
        assertThat(api.request(url).body()).contains("\"status\":400", field + " must");
        assertThat(api.with("Accept", "text/html").request(url).body())
                .contains("<h1>Bad Request</h1>", field + " must");
    }
}
