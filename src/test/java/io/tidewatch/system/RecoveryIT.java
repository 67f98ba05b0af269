package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.system.rig.Browser;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Recoveries and redeploys on each real Flink. */
@Tag("slow")
@Tag("ci")
@ParameterizedClass
@EnumSource(FlinkVersion.class)
class RecoveryIT {
    /** Only the first run counts from here, so a count above it was restored. */
    private static final long FIRST = 1_000_000;

    private static Rig rig;
    private static FlinkCluster flink;

    @Parameter
    FlinkVersion version;

    @BeforeParameterizedClassInvocation
    static void start(FlinkVersion version) throws IOException {
        rig = new Rig("recovery").set("access.anonymous", "operator");
        flink = new FlinkCluster(
                version,
                Stores.HOME,
                rig.directory.resolve("flink"),
                Map.of(
                        "taskmanager.numberOfTaskSlots",
                        "16",
                        "resourcemanager.standalone.start-up-time",
                        "1000",
                        "state.changelog.storage",
                        "filesystem",
                        "state.changelog.dstl.dfs.base-path",
                        "file:" + rig.directory.resolve("changelog")),
                Map.of());
        Stores.start(flink);
        for (String job : List.of("auto", "asked", "again", "no-jar", "full")) {
            String policy = "recovery." + job + ".";
            rig.set(policy + "match.job", job)
                    .set(policy + "mode", job.equals("asked") ? "ask" : "auto")
                    .set(policy + "restore-from", rig.directory.toString())
                    .set(policy + "attempts", job.equals("full") ? "1" : "2")
                    .set(policy + "back-off", "2s")
                    .set(policy + "flink-jar.name", job.equals("no-jar") ? "other.jar" : "job.jar")
                    .set(
                            policy + "flink-jar.args",
                            plan(job)
                                    .with("parallelism.default", job.equals("full") ? "40" : "1")
                                    .arguments(Files.createDirectory(controls(job))));
        }
        for (String job : List.of("same", "changelog")) {
            String policy = "recovery." + job + ".";
            rig.set(policy + "match.job", job)
                    .set(policy + "mode", "auto")
                    .set(policy + "restore-from", rig.directory.toString())
                    .set(policy + "flink-jar.name", "job.jar")
                    .set(
                            policy + "flink-jar.args",
                            JobPlan.asSubmitted(job).arguments(Files.createDirectory(controls(job))));
        }
        rig.set("recovery.same.flink-jar.configuration.execution.checkpointing.timeout", "90s");
        rig.source("east", flink.url())
                .set("expected.forgotten.source", "east")
                .set("expected.forgotten.job", "forgotten")
                .set("expected.forgotten.after", "5s")
                .set("alerts.storm.after", "100")
                .set("alerts.rules.job-duplicated.after", "5s")
                .set("alerts.rules.restored-from-old.older-by", "3s")
                .set("alerts.rules.job-stopped.ran-for", "1s")
                .set("alerts.rules.job-stopped.after", "40s");
        flink.submit(plan("forgotten"));
        Stores.start(rig.service("recovery-service", SandboxPorts.free()));
        rig.start();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        rig.close();
        flink.close();
    }

    private static JobPlan plan(String name) {
        return JobPlan.named(name);
    }

    private static Path controls(String name) {
        return rig.directory.resolve("recovered-" + name);
    }

    /** The run that its policy starts. */
    private static FlinkJob recovered(String name) {
        return new FlinkJob(name, controls(name), flink.rest());
    }

    private static FlinkJob counting(String name) {
        FlinkJob job = flink.submit(plan(name).countingFrom(FIRST));
        job.awaitCheckpoint();
        rig.api.awaitRun(job.id(), run -> run.hasNonNull("lastSnapshot"));
        return job;
    }

    private static List<JsonNode> awaitRecoveries(String job, String... statesNewestFirst) {
        Wait.until(() -> assertThat(rig.api.list("recoveries?job=%s", job))
                .as("%s", rig.api.list("recoveries?job=%s", job))
                .extracting(recovery -> recovery.path("state").asText())
                .containsExactly(statesNewestFirst));
        return rig.api.list("recoveries?job=%s", job);
    }

    private static JsonNode awaitAlert(String job, String rule) {
        return Wait.forOne(() -> rig.api.list("alerts?job=%s&rule=%s", job, rule));
    }

    private static Command run(String... arguments) throws Exception {
        return Command.run(Stream.concat(Stream.of(arguments), Stream.of("--url", rig.api.url()))
                .toArray(String[]::new));
    }

    @Test
    void aFailedJobComesBackWithItsCountWhole() throws Exception {
        counting("auto").fail("Connection refused: orders-db:5432");

        JsonNode recovery = awaitRecoveries("auto", "succeeded").get(0);

        long count = recovered("auto").awaitFirstCount();
        assertThat(count)
                .isGreaterThan(FIRST)
                .isEqualTo(flink.submit(
                                plan("copy").restoredFrom(recovery.path("path").asText()))
                        .awaitFirstCount());
        rig.hook.await("auto", "job-failed firing", "job-failed resolved");
        JsonNode page = rig.hook.about("auto").get(0).alert();
        assertThat(page.at("/recovery/reason").asText()).contains("under way");
        assertThat(page.at("/restorePoint/path")).isEqualTo(recovery.path("path"));
        assertThat(rig.hook.about("auto").get(1).alert().path("downtimeMs").asLong())
                .isPositive();
        assertThat(rig.api.list("runs?job=auto"))
                .hasSize(2)
                .first()
                .matches(run -> run.path("id").equals(recovery.path("newRunId")));
        assertThat(run("wait", "auto", "--healthy", "--restored").out()).contains("is healthy");
    }

    private static JsonNode submitAndRecover(String name, String... settings) {
        Map<String, String> given = new HashMap<>(
                Map.of("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION"));
        Stream.of(settings).map(pair -> pair.split("=", 2)).forEach(pair -> given.put(pair[0], pair[1]));
        FlinkJob job = flink.submit(JobPlan.asSubmitted(name).countingFrom(FIRST), given);
        job.awaitCheckpoint();
        rig.api.awaitRun(job.id(), run -> run.hasNonNull("lastSnapshot"));
        job.fail("Connection refused");
        JsonNode recovery = awaitRecoveries(name, "succeeded").get(0);
        assertThat(recovered(name).awaitFirstCount()).isGreaterThan(FIRST);
        return recovery;
    }

    @Test
    void aJobComesBackWithTheSettingsThatItWasGivenUnlessThePolicyHasOthers() {
        JsonNode recovery = submitAndRecover(
                "same",
                "parallelism.default=3",
                "execution.checkpointing.interval=3s",
                "execution.checkpointing.tolerable-failed-checkpoints=5",
                "state.backend.type=rocksdb",
                "restart-strategy.type=fixed-delay",
                "restart-strategy.fixed-delay.attempts=0",
                "restart-strategy.fixed-delay.delay=4s");

        JsonNode run = rig.api.get("runs/%s", recovery.path("newRunId").asText());
        String job = "/jobs/" + run.path("jobId").asText();
        assertThat(flink.rest().get(job).path("vertices").findValuesAsText("parallelism"))
                .containsOnly("3");

        assertThat(flink.rest().get(job + "/checkpoints/config").toString())
                .contains("\"interval\":3000", "\"tolerable_failed_checkpoints\":5", "RocksDB", "\"timeout\":90000");
        assertThat(run.path("changes"))
                .isEqualTo(recovery.path("changes"))
                .hasToString("[{\"what\":\"checkpoint timeout\",\"before\":\"600s\",\"after\":\"90s\"}]");
        // Only its failure shows a restart strategy that was given at the submission.
        recovered("same").fail("Boom");
        Wait.until(() -> assertThat(flink.rest().get(job + "/exceptions").toString())
                .contains("maxNumberRestartAttempts=0, backoffTimeMS=4000"));
    }

    @Test
    void changelogStateIsVerifiedAndRestored() {
        JsonNode recovery = submitAndRecover(
                "changelog",
                "execution.checkpointing.interval=1s",
                "restart-strategy.type=none",
                "state.changelog.enabled=true");

        assertThat(rig.hook
                        .about("changelog")
                        .get(0)
                        .alert()
                        .at("/restorePoint/claim")
                        .asBoolean())
                .isTrue();
        assertThat(recovery.path("changes")).isEmpty();
    }

    @Test
    void aFixUnderANewNameIsTheSuccessor() throws Exception {
        counting("orders 1.0").fail("Boom");
        rig.hook.await("orders 1.0", "job-failed firing");

        flink.submit(plan("orders 1.1")
                .restoredFrom(rig.api
                        .get("restore-point?job=%s", "orders 1.0")
                        .path("path")
                        .asText()));

        assertThat(run("wait", "orders 1.1", "--restored").out()).contains("is healthy");
        rig.hook.await("orders 1.0", "job-failed firing", "job-failed resolved");
    }

    @Test
    void inModeAskAPersonSeesWhatWillBeRunAndStartsIt() throws Exception {
        counting("asked").fail("Boom");
        awaitRecoveries("asked", "proposed");
        assertThat(run("recover", "asked").err()).contains("job.jar", "/chk-", "nothing was started");
        assertThat(run("wait", "asked", "--timeout", "1s").err()).contains("is FAILED", "Boom");
        assertThat(rig.api.list("runs?job=asked")).hasSize(1);

        try (Browser browser = new Browser()) {
            Page page =
                    browser.follow(awaitAlert("asked", "job-failed").path("url").asText(), "Recover…");
            assertThat(page.locator("#plan").innerText()).contains("job.jar", "/chk-");
            Browser.inspect(page, rig.directory, "recover");
            page.getByText("Recover now").click();
            page.locator("#recoveries").getByText("succeeded").waitFor();
        }
        assertThat(run("recoveries", "asked").out()).contains("asked", "succeeded");
        assertThat(rig.api.get("settings").path("services").findValuesAsText("name"))
                .contains("recovery-service");
        assertThat(recovered("asked").awaitFirstCount()).isGreaterThan(FIRST);

        recovered("asked").fail("Boom");
        awaitRecoveries("asked", "proposed", "succeeded");
        assertThat(run("recover", "asked", "--yes").out()).contains("started");
        JsonNode second = awaitRecoveries("asked", "succeeded", "succeeded").get(0);
        assertThat(second.path("requestedBy").asText()).isEqualTo(System.getProperty("user.name"));
        assertThat(rig.api
                        .post("/api/v1/runs/" + second.path("runId").asText() + "/recover", "")
                        .statusCode())
                .isEqualTo(409);
    }

    @Test
    void aJobThatFailsAgainAtOnceStopsAtItsAttemptsAndPages() {
        recovered("again").fail("Connection reset");
        counting("again").fail("Connection refused");
        Wait.until(() -> assertThat(controls("again").resolve("fail")).doesNotExist());
        recovered("again").fail("Connection refused");

        assertThat(awaitAlert("again", "recovery-failed").path("cause").asText())
                .contains("All 2 attempts");

        assertThat(awaitRecoveries("again", "refused", "failed", "failed").subList(1, 3))
                .extracting(recovery -> recovery.path("path"))
                .doesNotContainNull();
        assertThat(rig.api.list("runs?job=again")).hasSize(3);
        rig.hook.await("again", "job-failed firing", "recovery-failed firing");
    }

    @Test
    void aMissingJarAndAFullClusterEndInAClearState() {
        List.of(counting("no-jar"), counting("full")).forEach(job -> job.fail("Connection refused"));

        assertThat(awaitAlert("no-jar", "recovery-failed").path("cause").asText())
                .contains("no uploaded jar named other.jar");
        awaitAlert("full", "recovery-failed");
        assertThat(awaitRecoveries("full", "refused", "failed")
                        .get(1)
                        .path("reason")
                        .asText())
                .contains("resources");
    }

    @Test
    void eachBadRedeployGivesItsAlertAndACorrectOneGivesNone() throws Exception {
        FlinkJob correct = counting("correct");
        FlinkJob empty = counting("empty");
        FlinkJob old = counting("old");
        counting("twice");
        counting("stopped").cancel();
        String lastWeeks = old.savepoint(false);

        flink.submit(plan("correct").restoredFrom(correct.savepoint(true)));
        String left = empty.savepoint(true);
        flink.submit(plan("empty"));
        flink.submit(plan("twice"));
        String forgotten = new FlinkJob(
                        rig.api.awaitState("forgotten", "RUNNING").path("jobId").asText(), rig.directory, flink.rest())
                .savepoint(true);
        assertThat(awaitAlert("twice", "job-duplicated").path("runCount").asInt())
                .isEqualTo(2);
        String newest = old.savepoint(true);
        flink.submit(plan("old").restoredFrom(lastWeeks));

        assertThat(awaitAlert("empty", "started-without-state").path("cause").asText())
                .contains(left);
        assertThat(awaitAlert("old", "restored-from-old").path("cause").asText())
                .contains(lastWeeks, newest);
        Wait.until(() -> assertThat(rig.api.list("alerts?rule=job-missing&state=firing"))
                .singleElement()
                .asString()
                .contains(forgotten));
        assertThat(awaitAlert("stopped", "job-stopped").path("cause").asText()).contains("/chk-");
        assertThat(run("wait", "empty", "--restored").err()).contains("without state", left);
        assertThat(run("wait", "correct", "--restored").out()).contains("is healthy");
        assertThat(rig.api.list("alerts?job=correct")).isEmpty();
        Map.of("empty", "started-without-state", "old", "restored-from-old", "twice", "job-duplicated")
                .forEach((job, rule) -> rig.hook.await(job, rule + " firing"));
    }
}
