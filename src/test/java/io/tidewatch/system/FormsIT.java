package io.tidewatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.FormData;
import com.microsoft.playwright.options.RequestOptions;
import com.microsoft.playwright.options.WaitForSelectorState;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Dashboard;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What people do on the pages, also twice, too late or without the right. "ana" may act only on the jobs of payments. */
class FormsIT {
    private static final String ZOE = "Zoë Müller 王芳";
    private static final ScriptedCluster NORTH = new ScriptedCluster();
    private static final Hook PAGER = new Hook();
    private static Dashboard dashboard;
    private static ApiClient api;

    @BeforeAll
    static void start() {
        dashboard = new Dashboard(
                "forms",
                rig -> rig.source("north", NORTH.url())
                        .receiver("pager", PAGER)
                        .set("access.operators.users", "on-call," + ZOE)
                        .set("access.limited-operators.payments.users", "ana")
                        .set("access.limited-operators.payments.labels.team", "payments")
                        .set("jobs.pay.match.job", "pay-.*")
                        .set("jobs.pay.labels.team", "payments")
                        .set("alerts.routes.all.fallback", "true")
                        .set("alerts.routes.all.receivers", "ops")
                        .set("alerts.routes.unheard.match.job", "unheard")
                        .set("alerts.routes.unheard.receivers", "pager")
                        .set("recovery.any.mode", "ask")
                        .set("recovery.any.restore-from", "file:" + rig.directory)
                        .set("recovery.any.match.sources", "east")
                        .set("recovery.any.flink-jar.name", "job.jar"));
        api = dashboard.api;
    }

    @AfterAll
    static void stop() {
        NORTH.close();
        PAGER.close();
        if (dashboard != null) {
            dashboard.close();
        }
    }

    @AfterEach
    void closePages() {
        dashboard.closePages();
    }

    private static JsonNode alert(String link) {
        return api.get("alerts/" + link.replaceFirst(".*/", ""));
    }

    private static void failOnNorth(int from, int to) {
        IntStream.rangeClosed(from, to)
                .forEach(number -> NORTH.submit("etl-" + number).fail("Name node is in safe mode"));
        Wait.until(() ->
                assertThat(api.list("alerts?source=north&rule=job-failed")).hasSize(to + 1));
    }

    @Test
    void aStormsButtonReachesWhatItCountsAndComesBackForNewAlerts() {
        failOnNorth(1, 13);
        String storm = api.list("alerts?source=north").stream()
                .filter(alert -> alert.hasNonNull("storm"))
                .findFirst()
                .orElseThrow()
                .path("storm")
                .asText();
        Page page = dashboard.open("on-call", "/alerts/" + storm);
        assertThat(page.locator("#acknowledge button").allInnerTexts())
                .containsExactly("Acknowledge all 13", "Only the storm's 3");

        page.fill("#acknowledge [name=comment]", "NameNode");
        failOnNorth(14, 15);
        page.getByText("Acknowledge all 13").click();
        page.getByText("Acknowledge all 2").waitFor();
        assertThat(api.list("alerts?source=north"))
                .filteredOn(alert -> alert.hasNonNull("acknowledgedAt"))
                .hasSize(13);

        page.getByText("Acknowledge all 2").click();
        page.locator(".status").getByText("Acknowledged").waitFor();
        failOnNorth(16, 17);
        page.getByText("Acknowledge all 2").waitFor();
        assertThat(page.locator(".status").innerText()).doesNotContain("Acknowledged");

        NORTH.submit("etl-17");
        page.locator("#jobs li", new Page.LocatorOptions().setHasText("etl-17"))
                .getByText("resolved")
                .waitFor();
        page.getByText("Silence…").click();
        page.keyboard().type("Safe mode\n");
        page.locator("#silences").getByText("Safe mode").waitFor();
        page.locator(".status").getByText("Muted: 6 of its 6 open alerts").waitFor();
        dashboard.inspect("storm", page);
    }

    /** Each is sent twice, and must lead to the page that the first led to. */
    private static void tapTwice(Page page, String form, FormData fields) {
        String action = page.locator(form).evaluate("form => form.action").toString();
        List<APIResponse> answers = Stream.generate(() ->
                        page.request().post(action, RequestOptions.create().setForm(fields)))
                .limit(2)
                .toList();
        assertThat(answers)
                .allMatch(APIResponse::ok)
                .allMatch(answer -> answer.url().equals(answers.get(0).url())
                        && !answer.text().contains("already"));
    }

    @Test
    void anAlertThatHasNotArrivedSaysSoAndADoubleTapCountsOnce() {
        PAGER.answerWith(Hook.status(503));
        String link = dashboard.fail(dashboard.submit("unheard"), "Boom");
        Page page = dashboard.open("on-call", "/alerts?job=unheard");
        page.getByText("has not reached pager").waitFor();

        page.navigate(link);
        page.locator("#timeline")
                .getByText(Pattern.compile("failed \\d+ times"))
                .waitFor();
        dashboard.rig.sql(
                "UPDATE notification.delivery SET state = 'FAILED', ended_at = now() WHERE receiver = 'pager'");
        page.getByText("Send again").waitFor();
        dashboard.inspect("undelivered", page);
        PAGER.answerWith(Hook.status(204));
        tapTwice(page, "#deliveries form", FormData.create());
        tapTwice(page, "#acknowledge", FormData.create().set("comment", "Mine"));
        tapTwice(
                page,
                "#silence",
                FormData.create().set("duration", "1h30m").set("start", "3h").set("reason", "Planned"));
        page.locator("#undelivered").waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));

        page.reload();
        assertThat(page.locator("#silences li").allInnerTexts())
                .singleElement()
                .asString()
                .contains("planned", "Cancel it");
        tapTwice(page, "#silences form", FormData.create());
        tapTwice(page, "#close", FormData.create().set("comment", "Done"));
        assertThat(List.of(
                        alert(link).path("acknowledgedBy").asText(),
                        alert(link).path("closedBy").asText()))
                .containsOnly("on-call");
    }

    @Test
    void anUpdateIsNotShownAsASecondPage() {
        ScriptedJob job = dashboard.submit("updated");
        String link = dashboard.fail(job, "Boom");
        dashboard.rig.hook.await(job.id, "job-failed firing");
        dashboard.rig.sql(
                "INSERT INTO notification.delivery (id, alert, receiver, alert_state, round, update_number, created_at, due_at) VALUES (gen_random_uuid(), '%s', 'ops', 'FIRING', 0, 9, now(), now())"
                        .formatted(alert(link).path("id").asText()));

        assertThat(dashboard.open("reader", link).locator("#deliveries li").allInnerTexts())
                .anyMatch(line -> line.contains("update"))
                .filteredOn(line -> line.contains("firing"))
                .hasSize(1);
    }

    @Test
    void aLimitedOperatorsTypoIsShownBesideItsFieldAndRecoverOnlyToThoseWhoMay() {
        dashboard.pageOf(dashboard.submit("pay-out"));
        Page page = dashboard.open("ana", "/silences");
        page.getByText("New silence…").click();
        page.fill("#silence [name=job]", "pay-uot");
        page.fill("#silence [name=reason]", "Upgrade");
        page.keyboard().press("Enter");
        assertThat(page.locator("#silence-job-error").innerText()).contains("none of your jobs", "team=payments");
        assertThat(page.inputValue("#silence [name=reason]")).isEqualTo("Upgrade");
        dashboard.inspect("typo", page);

        ScriptedJob foreign = dashboard.submit("search");
        String link = dashboard.fail(foreign, "Boom");
        for (String url : List.of(link, dashboard.pageOf(foreign), dashboard.pageOf(foreign) + "/recover")) {
            assertThat(dashboard.open("ana", url).locator(".primary:visible").count())
                    .as(url)
                    .isZero();
        }
        assertThat(dashboard.open("on-call", link).getByText("Recover…").count())
                .isOne();
    }

    @Test
    void aNameFromTheProxyIsStoredAsItWasSent() throws IOException {
        String link = dashboard.fail(dashboard.submit("named"), "Boom");

        try (Socket proxy = new Socket(InetAddress.getLoopbackAddress(), api.port())) {
            proxy.getOutputStream()
                    .write(
                            "POST /api/v1/alerts/%s/acknowledge HTTP/1.0\r\nHost: localhost\r\nX-User: %s\r\nContent-Length: 0\r\n\r\n"
                                    .formatted(link.replaceFirst(".*/", ""), ZOE)
                                    .getBytes(UTF_8));
            assertThat(new String(proxy.getInputStream().readAllBytes(), UTF_8)).startsWith("HTTP/1.0 200");
        }
        assertThat(alert(link).path("acknowledgedBy").asText()).isEqualTo(ZOE);
    }

    private static void tabTo(Page page, String selector) {
        for (int presses = 0; page.locator(selector + ":focus").count() == 0; presses++) {
            assertThat(presses).as("Tab reaches " + selector).isLessThan(40);
            page.keyboard().press("Tab");
        }
    }

    @Test
    void theKeyboardAloneFindsAndClosesAnAlertAndBackSendsNothingAgain() {
        dashboard.fail(dashboard.submit("pay-keys"), "Boom");
        Page page = dashboard.open("ana", "/alerts?job=pay-keys&label=team=payments");
        tabTo(page, "tbody .name");
        page.keyboard().press("Enter");
        page.locator("#acknowledge").waitFor();
        tabTo(page, "#acknowledge [name=comment]");
        page.keyboard().type("Looking\n");
        page.locator(".status").getByText("Acknowledged").waitFor();
        assertThat(page.url()).contains("label=team");

        page.goBack();
        page.locator(".status").getByText("Acknowledged").waitFor();
        tabTo(page, "button[popovertarget=close]");
        page.keyboard().press("Enter");
        page.keyboard().press("Escape");
        assertThat(page.locator("#close").isVisible()).isFalse();
        page.keyboard().press("Enter");
        page.keyboard().type("Fixed\n");
        page.locator(".status .badge").getByText("closed").waitFor();
        assertThat(page.locator("#timeline").innerText())
                .containsOnlyOnce("Looking")
                .containsOnlyOnce("Fixed");
    }

    @Test
    void anOpenPageAsksForTheStreamAgainAfterItWasRefused() {
        Page page = dashboard.browser.page(Map.of("X-User", "reader"));
        AtomicInteger requests = new AtomicInteger();
        page.route("**/api/v1/events*", route -> {
            requests.incrementAndGet();
            route.fulfill(new Route.FulfillOptions().setStatus(503));
        });
        page.navigate(api.url());

        page.waitForCondition(() -> requests.get() > 1);
        assertThat(page.locator("#offline").isVisible()).isFalse();
    }

    private static Command await(String job) throws IOException {
        return new Command(
                List.of("env", "TIDEWATCH_URL=" + api.url(), "TIDEWATCH_TOKEN=" + Dashboard.TOKEN),
                "wait",
                job,
                "--timeout",
                "1h30m");
    }

    @Test
    void waitEndsForANewRunThatHasFailedOrRestartsInVainAndNotForTheRunThatIsReplaced() throws Exception {
        ScriptedJob old = dashboard.submit("redeployed");
        dashboard.fail(old, "Old trouble");
        ScriptedJob looping = dashboard
                .submit("looping")
                .survive("Cannot load\nCaused by: java.lang.ClassNotFoundException: com.shop.Order")
                .become("RESTARTING");
        api.awaitRun(looping.id, run -> !run.at("/diagnosis/retryHelps").asBoolean(true));

        try (Command replaced = await("redeployed");
                Command inVain = await("looping")) {
            inVain.awaitOutput("is RESTARTING");
            assertThat(replaced.process.waitFor(3, TimeUnit.SECONDS)).isFalse();
        }
        dashboard.east.resubmit(old).fail("New trouble");
        api.awaitRun("redeployed", run -> run.path("cause").asText().contains("New trouble"));
        try (Command late = await("redeployed")) {
            late.awaitOutput("New trouble");
            assertThat(late.process.waitFor()).isOne();
        }
    }
}
