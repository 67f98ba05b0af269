package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API and the commands that read it. */
class ApiIT {
    private static final ScriptedCluster EAST = new ScriptedCluster();
    private static final ScriptedCluster WEST = new ScriptedCluster();
    private static Rig rig;
    private static ScriptedJob failed;
    private static ScriptedJob twin;

    @BeforeAll
    static void start() {
        rig = new Rig("api")
                .source("east", EAST.url())
                .source("west", WEST.url())
                .source("gone", EAST.url() + "/wrong-prefix")
                .set("public-url", "https://tidewatch.example/")
                .start();
        EAST.submit("shared");
        WEST.submit("shared");
        EAST.submit("twins");
        twin = EAST.submit("twins");
        failed = EAST.submit("订单 a+b&c");
        failed.fail("Boom\u001b[2J");
        EAST.submit("other").fail("Bang");
        Wait.until(() -> assertThat(rig.api.list("runs")).hasSize(6).allMatch(run -> run.hasNonNull("lastSnapshot")));
        Wait.until(() -> assertThat(rig.hook.withoutUpdates()).hasSize(2));
        Wait.until(() -> assertThat(rig.api.list("clusters")).hasSize(3));
    }

    @AfterAll
    static void stop() {
        rig.close();
        EAST.close();
        WEST.close();
    }

    @ParameterizedTest
    @CsvSource({"jobs,5", "runs,6", "clusters,3", "alerts,2", "deliveries,2"})
    void pagesGiveEachItemOnce(String route, int count) {
        List<String> ids = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = rig.api.get(route + "?limit=1&cursor=%s", cursor);
            ids.add(page.at("/items/0/id").asText());
            cursor = page.path("next").textValue();
        }
        assertThat(ids)
                .hasSize(count)
                .isEqualTo(rig.api.list(route).stream()
                        .map(item -> item.path("id").asText())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "runs?state=failed,2",
        "runs?cluster=west,1",
        "runs?job=twins,2",
        "runs?job=%00,0",
        "jobs?state=RUNNING,3",
        "alerts?state=resolved,0",
        "alerts?state=firing&rule=job-failed,2"
    })
    void filters(String query, int count) {
        assertThat(Json.read(rig.api.request("/api/v1/" + query).body(), JsonNode.class)
                        .path("items"))
                .hasSize(count);
    }

    @Test
    void aRunAndAnAlertHaveTheContractsFields() {
        JsonNode run = rig.api.get(
                "runs/%s", rig.api.awaitState(failed.name, "FAILED").path("id").asText());
        assertThat(run.fieldNames())
                .toIterable()
                .contains(
                        "id",
                        "engine",
                        "cluster",
                        "jobId",
                        "name",
                        "state",
                        "reachable",
                        "progress",
                        "restarts",
                        "startedAt",
                        "endedAt",
                        "cause",
                        "diagnosis",
                        "trace");
        assertThat(run.at("/lastSnapshot/kind").asText()).isEqualTo("checkpoint");

        JsonNode sent = rig.hook.about(failed.id).get(0).alert();
        assertThat(sent.path("diagnosis").path("category").isTextual()).isTrue();
        assertThat(sent.path("diagnosis")).isEqualTo(run.path("diagnosis"));
        assertThat(sent.path("url").asText())
                .isEqualTo("https://tidewatch.example/alerts/" + sent.path("id").asText());
        assertThat(rig.api.get("alerts/%s", sent.path("id").asText()).path("job"))
                .isEqualTo(sent.path("job"));
        // On a slow machine the message is sent before the check has answered.
        assertThat(sent.at("/restorePoint/status").asText()).isEqualTo("unverified");
        Wait.until(() -> assertThat(rig.api
                        .get("alerts/%s", sent.path("id").asText())
                        .at("/restorePoint/reason")
                        .asText())
                .contains("not on a configured file system"));
        assertThat(rig.api.request("/q/openapi").body())
                .contains("/api/v1/restore-point", "/api/v1/deliveries", "retryHelps", "worker-lost");
        assertThat(rig.api
                        .get("route?rule=job-failed&category=user-code")
                        .path("category")
                        .asText())
                .isEqualTo("user-code");
        assertThat(rig.api.request("/api/v1/route?rule=job-failed&category=bug").body())
                .contains("category must be one of user-code");
        assertThat(rig.api.request("/q/health/live").statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "runs?limit=1001,400,limit", "runs?limit=x,400,limit", "runs?cursor=!,400,cursor",
                "runs?cursor=YQBi,400,cursor",
        "runs?state=asleep,400,state", "deliveries?alert=1,400,alert", "restore-point,400,job",
                "restore-point?job=nobody,404,No job",
        "runs/7,404,no run", "nothing,404,openapi", "restore-point?job=shared,409,west",
                "restore-point?job=twins,409,candidates"
    })
    void errorsAreProblemJson(String query, int status, String mention) {
        HttpResponse<String> response = rig.api.request("/api/v1/" + query);
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type").orElse("")).startsWith("application/problem+json");
        assertThat(response.body()).contains(mention, "\"status\":" + status);
    }

    @Test
    void aClusterOrAJobIdSettlesWhichRunIsMeant() {
        assertThat(rig.api
                        .get("restore-point?job=shared&cluster=west")
                        .path("mayBeRunning")
                        .asBoolean())
                .isTrue();
        assertThat(rig.api.get("restore-point?job=%s", twin.id).path("path").asText())
                .isEqualTo(twin.checkpointPath());
    }

    @Test
    void aServiceWhosePortIsTakenSaysSoInOneLine() throws IOException {
        JavaProcess second = rig.service("poller-service", rig.api.port());
        assertThatThrownBy(second::runToEnd).hasMessageContaining("cannot listen on 127.0.0.1:" + rig.api.port());
        assertThat(Files.readAllLines(second.log())).hasSize(1);
    }

    @Test
    void theCommandSaysWhichClustersItCannotSee() throws Exception {
        assertThat(ask("jobs").err()).contains("Cluster gone is unreachable");
    }

    @Test
    void theCommandListsJobsAndAlerts() throws Exception {
        assertThat(ask("jobs").out())
                .contains("JOB ", failed.name, "FAILED", "java.io.IOException: Boom")
                .doesNotContain("\u001b")
                .hasLineCount(6);
        assertThat(ask("alerts", "--state", "firing").out())
                .contains("job-failed", "Job other failed on east")
                .hasLineCount(3);
        assertThat(Json.read(ask("jobs", "--json").out(), JsonNode.class).path("items"))
                .hasSize(5);
    }

    @Test
    void theCommandPrintsAnUncertainPathOnlyWhenAFlagAllowsIt() throws Exception {
        Command refused = ask("restore-point", failed.name);
        assertThat(refused.exit()).isOne();
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).contains("--allow unverified");

        Command allowed = ask("restore-point", failed.name, "--allow", "unverified");
        assertThat(allowed.exit()).isZero();
        assertThat(allowed.out()).isEqualTo(failed.checkpointPath() + "\n");

        assertThat(ask("restore-point", twin.id, "--allow", "unverified").err()).contains("running");
        assertThat(ask("restore-point", "shared").err()).contains("east", "west");
    }

    private static Command ask(String... arguments) throws Exception {
        return Command.run(Stream.concat(Stream.of(arguments), Stream.of("--url", rig.api.url() + "/"))
                .toArray(String[]::new));
    }
}
