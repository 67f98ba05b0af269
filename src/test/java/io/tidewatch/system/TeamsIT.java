package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import io.tidewatch.events.Json;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Dashboard;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Subscription;
import io.tidewatch.system.rig.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two teams on one Tidewatch. "ana" is an operator for the jobs of payments. */
class TeamsIT {
    private static final String HOSTILE = "=cmd|'<b>订单</b>' \u202eevil {name} " + "W".repeat(120);
    private static final Hook PAYMENTS = new Hook();

    private static Dashboard dashboard;
    private static Rig rig;
    private static ApiClient api;
    private static String ours;
    private static String claimed;

    @BeforeAll
    static void start() {
        dashboard = new Dashboard(
                "teams",
                settings -> settings.receiver("payments", PAYMENTS)
                        .set("sources.east.labels.env", "prod")
                        .set("jobs.pay.match.job", "pay-.*")
                        .set("jobs.pay.labels.team", "payments")
                        .set("jobs.pay.runbook", "https://wiki.example.com/pay#failed")
                        .set("gauge-labels", "team")
                        .set("access.tokens.ci.token", "0123456789abcdef")
                        .set("access.limited-operators.payments.users", "ana")
                        .set("access.limited-operators.payments.labels.team", "payments")
                        .set("alerts.receivers.payments.template.title", "{{labels.team}}: {{job.name}}")
                        .set("alerts.routes.payments.match.labels.team", "payments")
                        .set("alerts.routes.payments.receivers", "payments")
                        .set("alerts.routes.payments.mentions", "U1")
                        .set("alerts.routes.rest.fallback", "true")
                        .set("alerts.routes.rest.receivers", "ops")
                        .set("alerts.maintenance.yearly.match.job", "none")
                        .set("alerts.maintenance.yearly.cron", "0 2 1 1 *")
                        .set("alerts.maintenance.yearly.duration", "1h"));
        rig = dashboard.rig;
        api = dashboard.api;
    }

    @AfterAll
    static void stop() {
        if (dashboard != null) {
            dashboard.close();
        }
        PAYMENTS.close();
    }

    @AfterEach
    void closePages() {
        dashboard.closePages();
    }

    private static String tidewatch(String... arguments) throws Exception {
        Command command = Command.run(
                Stream.concat(Stream.of(arguments), Stream.of("--url", api.url(), "--token", "0123456789abcdef"))
                        .toArray(String[]::new));
        assertThat(command.exit()).as(command.err()).isZero();
        return command.out();
    }

    private static List<String> names(String route, String field) {
        return api.list(route).stream().map(item -> item.at(field).asText()).toList();
    }

    /** The first step fails the jobs that the others look at. */
    @Test
    void aTeamGetsItsOwnAlertsRightsViewsAndReport() throws Exception {
        labelsSelectTheReceiverTheListsTheStreamAndTheGauges();
        aLimitedOperatorActsOnlyOnTheJobsThatTheSettingsGiveHer();
        aTeamsViewCanBeBookmarkedAndASilenceCanBePlanned();
        theReportIsAPageATableAndCsv();
        // An open page would go on refreshing.
        dashboard.closePages();
        aWrongFileChangesNothingAndTheNextOneIsAppliedEverywhere();
    }

    private void labelsSelectTheReceiverTheListsTheStreamAndTheGauges() throws Exception {
        try (Subscription stream = new Subscription(api, "?label=team=payments", null)) {
            dashboard
                    .east
                    .add(new ScriptedJob(HOSTILE).labelled("team", "<i>search</i> & co"))
                    .notRetainingCheckpoints();
            dashboard.fail(dashboard.submit("stray"), "Boom");
            ours = dashboard
                    .fail(dashboard.submit("pay-eu"), "Connection refused: payments-db:5432")
                    .replaceFirst(".*/", "");
            claimed = dashboard
                    .fail(dashboard.east.add(new ScriptedJob("refunds").labelled("team", "payments")), "Boom")
                    .replaceFirst(".*/", "");

            Wait.until(() -> assertThat(stream.events())
                    .filteredOn(event -> event.name().endsWith("alert.fired"))
                    .hasSizeGreaterThan(1));
            assertThat(stream.events())
                    .extracting(event -> event.data().at("/data/job/name").asText())
                    .containsOnly("pay-eu", "refunds");
        }
        rig.hook.await("stray", "job-failed firing");
        PAYMENTS.await("refunds", "job-failed firing");
        JsonNode sent = Wait.forOne(() -> PAYMENTS.about("pay-eu")).alert();
        assertThat(sent.path("labels")).hasToString("{\"env\":\"prod\",\"team\":\"payments\"}");
        assertThat(sent.path("message"))
                .hasToString("{\"title\":\"payments: pay-eu\",\"text\":null,\"mentions\":[\"U1\"]}");
        assertThat(List.of(
                        rig.hook.withoutUpdates().size(),
                        PAYMENTS.withoutUpdates().size()))
                .containsExactly(1, 2);

        assertThat(names("jobs?label=team=payments&label=env=prod&source=east", "/name"))
                .containsExactly("pay-eu", "refunds");
        List<String> paged = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = api.get("runs?label=team=payments&limit=1&cursor=%s", cursor);
            page.path("items").forEach(run -> paged.add(run.path("id").asText()));
            cursor = page.path("next").textValue();
        }
        assertThat(paged).hasSizeGreaterThan(1).isEqualTo(names("runs?label=team=payments&since=30d", "/id"));
        assertThat(names("runs?label=team=payments&job=refunds&since=1h", "/labels/env"))
                .containsExactly("prod");
        assertThat(names("alerts?label=team=payments", "/job/name")).containsExactly("refunds", "pay-eu");
        assertThat(names("jobs?source=west", "/name")).isEmpty();
        assertThat(api.request("/api/v1/jobs?label=payments").statusCode()).isEqualTo(400);
        assertThat(api.request("/q/metrics").body())
                .containsPattern("tidewatch_job_running\\{.*job_name=\"pay-eu\",team=\"payments\"");
        assertThat(rig.sql("SELECT id FROM notification.run WHERE vitals::text LIKE '%hunter2%'"))
                .isEmpty();
        assertThat(tidewatch("jobs", "--label", "team=payments"))
                .contains("pay-eu")
                .doesNotContain("stray");
        assertThat(tidewatch("jobs", "--unrouted"))
                .containsPattern("stray +east +only the fallback")
                .doesNotContain("pay-eu");
        assertThat(tidewatch(
                        "preview", "payments", "--config", rig.settingsFile().toString(), "--alert", ours))
                .startsWith("[CRITICAL] payments: pay-eu");
    }

    private void aLimitedOperatorActsOnlyOnTheJobsThatTheSettingsGiveHer() {
        ApiClient ana = api.with("X-User", "ana");
        Function<String, String> silence =
                match -> "{\"match\":" + match + ",\"duration\":\"1h\",\"reason\":\"Upgrade\"}";
        String others = Json.read(
                        api.with("X-User", "on-call")
                                .post("/api/v1/silences", silence.apply("{\"job\":\"none\"}"))
                                .body(),
                        JsonNode.class)
                .path("id")
                .asText();

        assertThat(Stream.of(
                        "alerts/" + claimed + "/acknowledge",
                        "alerts/" + claimed + "/close",
                        "receivers/ops/test",
                        "runs/" + names("runs?job=refunds", "/id").get(0) + "/recover",
                        "deliveries/"
                                + names("deliveries?alert=" + claimed, "/id").get(0) + "/resend"))
                .allSatisfy(route -> assertThat(ana.status("POST", "/api/v1/" + route))
                        .as(route)
                        .isEqualTo(403));
        assertThat(ana.status("POST", "/alerts/" + claimed + "/close")).isEqualTo(403);
        assertThat(ana.status("DELETE", "/api/v1/silences/" + others)).isEqualTo(403);
        assertThat(ana.post("/api/v1/silences", silence.apply("{\"job\":\"refunds\"}"))
                        .statusCode())
                .isEqualTo(403);
        assertThat(dashboard
                        .open("ana", "/alerts/" + claimed)
                        .locator("#acknowledge")
                        .count())
                .isZero();

        String own = Json.read(
                        ana.post("/api/v1/silences", silence.apply("{\"source\":\"east\"}"))
                                .body(),
                        JsonNode.class)
                .path("id")
                .asText();
        Wait.until(() -> assertThat(api.list("alerts?rule=job-failed"))
                .filteredOn(alert -> alert.hasNonNull("muted"))
                .extracting(alert -> alert.path("id").asText())
                .containsExactly(ours));
        assertThat(ana.status("DELETE", "/api/v1/silences/" + own)).isEqualTo(200);
        assertThat(ana.status("POST", "/api/v1/alerts/" + ours + "/acknowledge"))
                .isEqualTo(200);
    }

    private void aTeamsViewCanBeBookmarkedAndASilenceCanBePlanned() {
        Page page = dashboard.open("ana", "/alerts/" + ours);
        assertThat(page.getByText("Runbook ↗").getAttribute("href")).isEqualTo("https://wiki.example.com/pay#failed");
        page.getByText("team=payments", new Page.GetByTextOptions().setExact(true))
                .click();
        assertThat(page.locator("tbody .name").allInnerTexts()).containsExactly("refunds", "pay-eu");
        dashboard.inspect("team", page);
        page.locator("header nav a", new Page.LocatorOptions().setHasText("Alerts"))
                .click();
        page.waitForURL("**/alerts?label=team%3Dpayments");
        assertThat(page.locator("tbody tr").count()).isEqualTo(2);
        page.getByLabel("Label").fill("payments");
        page.keyboard().press("Enter");
        assertThat(page.locator("#label-error").innerText()).contains("team=payments");
        assertThat(page.getByLabel("Label").inputValue()).isEqualTo("payments");

        page.navigate(api.url() + "/silences");
        page.getByText("New silence…").click();
        Map.of("label", "team=payments", "start", "3h", "reason", "Database move")
                .forEach((field, text) ->
                        page.locator("#silence [name=" + field + "]").fill(text));
        page.keyboard().press("Enter");
        assertThat(page.locator("#silences li", new Page.LocatorOptions().setHasText("Database move"))
                        .innerText())
                .contains("team=payments", "planned");
        assertThat(names("silences?state=pending", "/reason")).containsExactly("Database move");
        dashboard.inspect("silences", page);
    }

    private void theReportIsAPageATableAndCsv() throws Exception {
        Page page = dashboard.open("reader", "/report");
        page.locator("#chart-failures canvas").waitFor();
        assertThat(page.locator("#totals").innerText()).containsPattern("Failures\\s+3");
        assertThat(page.locator("#categories").innerText()).contains("external-system");
        assertThat(page.locator("#not-restorable").innerText()).contains("<b>订单</b>", "deleted when it ends");
        dashboard.inspect("report", page);
        assertThat(page.request()
                        .get(api.url() + "/" + page.getByText("Download CSV").getAttribute("href"))
                        .text())
                .contains("\n\"'=cmd|");
        page.getByLabel("Since").fill("last week");
        page.keyboard().press("Enter");
        assertThat(page.locator("#time-error").innerText()).startsWith("since must be");

        assertThat(tidewatch("report", "--since", "7d", "--label", "team=payments"))
                .containsPattern("pay-eu +east +[\\d.]+% .* 1 +0 +1 .*external-system=1")
                .doesNotContain("stray");
        assertThat(tidewatch("report", "--csv").lines()).hasSize(5);
    }

    private void aWrongFileChangesNothingAndTheNextOneIsAppliedEverywhere() throws Exception {
        Page unrouted = dashboard.open("reader", "/unrouted");
        assertThat(unrouted.locator("tbody tr").allInnerTexts())
                .hasSize(2)
                .anyMatch(row -> row.contains("team=<i>search</i> & co"));
        dashboard.inspect("unrouted", unrouted);
        Page settings = dashboard.open("reader", "/settings");
        try (ScriptedCluster west = new ScriptedCluster()) {
            ScriptedJob job = west.submit("pay-us");
            rig.set("alerts.rules.job-lost.after", "soon")
                    .source("west", west.url())
                    .set("jobs.all.labels.team", "payments");

            Wait.until(() ->
                    assertThat(settings.locator("#loaded .badge.bad").count()).isEqualTo(3));
            dashboard.inspect("settings", settings);
            Wait.until(() -> assertThat(rig.hook.requests())
                    .last()
                    .matches(request ->
                            request.alert().path("summary").asText().contains("job-lost.after must be a duration")));
            assertThat(west.requestKinds()).isEmpty();
            Command check = Command.run("check", rig.settingsFile().toString());
            assertThat(check.exit() + " " + check.err())
                    .startsWith("2 tidewatch: tidewatch.alerts.rules.job-lost.after");

            rig.unset("alerts.rules")
                    .set("digests.weekly.receivers", "ops")
                    .set("digests.weekly.cron", "* * * * *")
                    .set("digests.weekly.labels.env", "none");
            api.awaitState(job.id, "RUNNING");
            job.fail("Boom");
            PAYMENTS.await("pay-us", "job-failed firing");
            PAYMENTS.await("stray", "job-failed firing");
            Wait.until(() -> assertThat(rig.hook.withoutUpdates())
                    .extracting(Hook.Request::what)
                    .containsOnly(
                            "job-failed firing",
                            "settings-rejected firing",
                            "settings-rejected resolved",
                            "digest digest")
                    .containsOnlyOnce("job-failed firing", "settings-rejected firing"));
            assertThat(PAYMENTS.withoutUpdates()).hasSize(4);
            Wait.until(
                    () -> assertThat(names("jobs?label=team=payments", "/name")).hasSize(5));
            assertThat(api.list("unrouted-jobs")).isEmpty();
            assertThat(Command.run("check", rig.settingsFile().toString()).exit())
                    .isZero();
        }
    }
}
