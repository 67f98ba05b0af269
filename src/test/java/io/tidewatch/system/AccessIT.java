package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import com.tngtech.archunit.core.domain.properties.HasAnnotations;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.tidewatch.events.Json;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Browser;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import java.net.InetAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessIT {
    private static final String VIEWER = "viewer-0123456789";
    private static final String OPERATOR = "operator-0123456789";
    private static final String CLIENT_SECRET = "client-secret-0123456789abcdef0123456789";
    private static final MockOAuth2Server PROVIDER = new MockOAuth2Server(new OAuth2Config(true));
    private static Rig rig;

    record Route(String method, String path) {}

    @BeforeAll
    static void start() {
        PROVIDER.start(InetAddress.getLoopbackAddress(), SandboxPorts.free());
        rig = new Rig("access")
                .set("job-gauges", "false")
                .set("access.tokens.wall.token", VIEWER)
                .set("access.tokens.script.token", OPERATOR)
                .set("access.tokens.script.role", "operator")
                .set("access.proxy.user-header", "X-User")
                .set("access.proxy.from", "192.0.2.1")
                .set("access.oidc.url", PROVIDER.issuerUrl("company").toString())
                .set("access.oidc.client-id", "tidewatch")
                .set("access.oidc.client-secret", CLIENT_SECRET)
                .set("access.operators.groups", "sre")
                .set("access.viewers.groups", "staff");
        Stores.start(rig.notification, rig.archive);
    }

    @AfterAll
    static void stop() {
        rig.close();
        PROVIDER.shutdown();
    }

    private static String pathOf(HasAnnotations<?> element) {
        return element.tryGetAnnotationOfType("jakarta.ws.rs.Path")
                .flatMap(path -> path.get("value"))
                .map(Object::toString)
                .orElse("");
    }

    /** From the service's own classes, so that none is forgotten. */
    private static List<Route> routes() {
        return new ClassFileImporter()
                .importPath(Stores.HOME.resolve("notification-service/target/classes")).stream()
                        .flatMap(type -> type.getMethods().stream())
                        .flatMap(method -> Stream.of("GET", "POST", "PUT", "PATCH", "DELETE")
                                .filter(verb -> method.isAnnotatedWith("jakarta.ws.rs." + verb))
                                .map(verb -> new Route(
                                        verb,
                                        (pathOf(method.getOwner()) + "/" + pathOf(method))
                                                .replaceAll("\\{\\w+}", new UUID(0, 0).toString())
                                                .replaceAll("/+", "/")
                                                .replaceFirst("(?<=.)/$", ""))))
                        .toList();
    }

    private static ApiClient as(ApiClient server, String token) {
        return server.with("Authorization", "Bearer " + token);
    }

    @Test
    void everyRouteNeedsALoginAndEveryActionAnOperator() {
        assertThat(routes()).hasSizeGreaterThan(30).contains(new Route("GET", "/"), new Route("GET", "/api/v1/events"));
        for (Route route : Stream.concat(
                        routes().stream(), Stream.of(new Route("GET", "/q/metrics"), new Route("GET", "/q/openapi")))
                .toList()) {
            Function<ApiClient, Integer> status = client -> client.status(route.method(), route.path());
            assertThat(Stream.of(rig.api, as(rig.api, "wrong"), rig.api.with("X-User", "not-from-the-proxy"))
                            .map(status))
                    .as("%s", route)
                    .containsOnly(401);
            if (route.method().equals("GET")) {
                assertThat(status.apply(as(rig.api, VIEWER))).as("%s", route).isIn(200, 400, 404);
            } else {
                assertThat(status.apply(as(rig.api, VIEWER))).as("%s", route).isEqualTo(403);
                assertThat(status.apply(as(rig.api, OPERATOR).with("Origin", "https://elsewhere.example")))
                        .as("%s", route)
                        .isEqualTo(403);
                assertThat(status.apply(as(rig.api, OPERATOR))).as("%s", route).isIn(400, 404);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/config", "/jobs/overview", "/index.html"})
    void theHistoryServerNeedsALoginToo(String path) {
        assertThat(rig.history.status("GET", path)).isEqualTo(401);
        assertThat(as(rig.history, VIEWER).status("GET", path)).isEqualTo(200);
    }

    @Test
    void anActionIsRecordedUnderTheLoginAndNotUnderWhatItClaims() throws Exception {
        String[] silence = {"silence", "--url", rig.api.url(), "--job", "a", "--for", "1h", "--reason", "Upgrade"};
        assertThat(Command.run(silence).err()).contains("TIDEWATCH_TOKEN");
        String id = Command.runThrough(List.of("env", "TIDEWATCH_TOKEN=" + OPERATOR), silence)
                .out()
                .strip();
        assertThat(as(rig.api, OPERATOR).status("DELETE", "/api/v1/silences/" + id))
                .isEqualTo(200);
        JsonNode ended = as(rig.api, VIEWER).list("silences?state=ended").get(0);
        assertThat(List.of(
                        ended.path("createdBy").asText(), ended.path("endedBy").asText()))
                .containsOnly("script");
        assertThat(as(rig.api, VIEWER).request("/q/metrics").body())
                .contains("tidewatch_database_up 1.0")
                .doesNotContain("tidewatch_job_running");
        assertThat(rig.logs()).doesNotContain(OPERATOR, CLIENT_SECRET);
    }

    @Test
    void theProvidersTokenCountsOnlyIfItWasMadeForTidewatch() {
        Function<String, Integer> status = audience -> as(
                        rig.api,
                        PROVIDER.issueToken("company", "robot", audience, Map.of("groups", List.of("staff")))
                                .serialize())
                .status("GET", "/api/v1/jobs");
        assertThat(status.apply("tidewatch")).isEqualTo(200);
        assertThat(status.apply("payroll")).isEqualTo(401);
    }

    @Test
    void aBrowserLogsInAtTheProviderAndComesBackToItsPage() {
        try (Browser browser = new Browser()) {
            Page operator = logIn(browser, rig.api.url() + "/alerts?state=resolved", "sre");
            assertThat(operator.locator(".who").innerText()).isEqualTo("someone · operator");
            assertThat(operator.url()).isEqualTo(rig.api.url() + "/alerts?state=resolved");
            operator.getByText("Log out").click();
            assertThat(operator.locator("h1").innerText()).contains("logged out");
            assertThat(operator.request().get(rig.api.url() + "/api/v1/jobs").status())
                    .isEqualTo(401);
            assertThat(logIn(browser, rig.history.url() + "/config", "staff").content())
                    .contains("web-history");
            assertThat(logIn(browser, rig.api.url(), "guests").content()).contains("someone lacks the role viewer");
        }
    }

    @Test
    void aFormThatIsSentAfterItsLoginHasExpiredIsKeptUntilTheNextLogin() {
        try (Browser browser = new Browser()) {
            Page page = logIn(
                    browser,
                    rig.api.url() + "/silences",
                    Map.of(
                            "groups",
                            List.of("sre"),
                            "exp",
                            Instant.now().plusSeconds(5).getEpochSecond()));
            page.getByText("New silence…").click();
            page.fill("#silence [name=job]", "slow-typist");
            page.fill("#silence [name=reason]", "A long story");
            page.locator("#offline").waitFor();
            page.keyboard().press("Enter");
            assertThat(page.locator("h1").innerText()).contains("login has ended");

            submitLogin(
                            page.waitForPopup(
                                    () -> page.getByText("log in again").click()),
                            Map.of("groups", List.of("sre")))
                    .locator(".who")
                    .waitFor();
            page.onDialog(dialog -> dialog.accept());
            page.reload();
            assertThat(page.locator("#silences").innerText()).contains("slow-typist", "A long story");
        }
    }

    private static Page logIn(Browser browser, String url, String group) {
        return logIn(browser, url, Map.of("groups", List.of(group)));
    }

    private static Page submitLogin(Page page, Map<String, Object> claims) {
        page.fill("[name=username]", "someone");
        page.fill("[name=claims]", Json.write(claims));
        page.click("[type=submit]");
        return page;
    }

    private static Page logIn(Browser browser, String url, Map<String, Object> claims) {
        Page page = browser.page(Map.of());
        // The provider's form would load its style from the internet.
        page.context().route(address -> !address.matches("http://(127.0.0.1|localhost):.*"), route -> route.abort());
        page.navigate(url);
        submitLogin(page, claims).waitForURL(address -> address.startsWith(url));
        return page;
    }

    @ParameterizedTest
    @CsvSource({"notification-service,QUARKUS_HTTP_HOST", "archive-service,TIDEWATCH_HISTORY_ADDRESS"})
    void onAnotherAddressAServiceDoesNotStartWithoutALogin(String service, String variable) {
        // An address for documentation, which no machine has.
        JavaProcess process = new JavaProcess(
                service,
                List.of(
                        "-jar",
                        Stores.HOME
                                .resolve(service + "/target/quarkus-app/quarkus-run.jar")
                                .toString()),
                Map.of(variable, "192.0.2.1"),
                rig.directory.resolve(variable + ".log"),
                () -> false);
        assertThatThrownBy(process::runToEnd).hasMessageContaining("no login is set");
    }
}
