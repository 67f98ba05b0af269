package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The main job, on each real Flink. */
@ParameterizedClass
@EnumSource(FlinkVersion.class)
class RealFlinkIT {
    private static Rig rig;
    private static FlinkCluster flink;

    @Parameter
    FlinkVersion version;

    @BeforeParameterizedClassInvocation
    static void start(FlinkVersion version) {
        rig = new Rig("flink");
        flink = new FlinkCluster(version, Stores.HOME, rig.directory.resolve("flink"));
        Stores.start(flink);
        FlinkJob old = flink.submit(JobPlan.named("history"));
        old.fail("before Tidewatch");
        old.awaitState("FAILED");
        rig.source("east", flink.url() + "/#/overview")
                .set("archives.dirs.done.uri", flink.archives())
                .set("archives.refresh-interval", "1s")
                .start();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        rig.close();
        flink.close();
    }

    @Test
    void aFailureIsOneSignedAlertWhosePathRestoresAndAResubmissionResolvesIt() {
        String name = "订单 'orders' 🚀";
        FlinkJob job = flink.submit(JobPlan.named(name));
        job.awaitCheckpoint();
        job.fail("Connection refused\nGröße <b>");

        Hook.Request request = Wait.forOne(() -> rig.hook.about(name));
        JsonNode alert = request.alert();
        assertThat(request.signed()).isTrue();
        assertThat(request.what()).isEqualTo("job-failed firing");
        assertThat(alert.path("cause").asText()).isEqualTo("java.io.IOException: Connection refused\nGröße <b>");
        assertThat(alert.at("/job/jobId").asText()).isEqualTo(job.id());
        assertThat(alert.at("/restorePoint/path").asText()).contains(job.id() + "/chk-");
        assertThat(rig.api.awaitState(name, "FAILED").path("restarts").asInt()).isZero();

        assertThat(alert.at("/restorePoint/status").asText()).isEqualTo("verified");
        String path = alert.at("/restorePoint/path").asText();
        assertThat(flink.submit(JobPlan.named(name).restoredFrom(path)).awaitFirstCount())
                .isPositive();
        rig.hook.await(name, "job-failed firing", "job-failed resolved");
        rig.api.awaitRun(name, run -> !run.path("restoredFrom").isNull());
        assertThat(rig.api.list("runs?job=%s", name)).hasSize(2);
    }

    @Test
    void aFailureWithoutRetentionOffersNothing() {
        FlinkJob job = flink.submit(JobPlan.named("forgetful")
                .with("execution.checkpointing.externalized-checkpoint-retention", "NO_EXTERNALIZED_CHECKPOINTS"));
        job.awaitCheckpoint();
        job.fail("Boom");
        JsonNode point = Wait.forOne(() -> rig.hook.about("forgetful")).alert().path("restorePoint");
        assertThat(point.path("status").asText() + " " + point.path("command"))
                .as(point.toString())
                .isEqualTo("none null");
    }

    @Test
    void cancelledFinishedRestartedAndOldJobsSendNoAlert() {
        FlinkJob cancelled = flink.submit(JobPlan.named("cancelled"));
        FlinkJob stopped = flink.submit(JobPlan.named("stopped"));
        FlinkJob restarted = flink.submit(JobPlan.named("restarted").restarting());
        flink.submit(JobPlan.named("finished").endingAfter(40));
        restarted.awaitCheckpoint();
        restarted.fail("once");
        cancelled.cancel();
        String savepoint = stopped.savepoint(true);

        rig.api.awaitState("cancelled", "CANCELED");
        rig.api.awaitState("history", "FAILED");
        assertThat(rig.api.awaitState("finished", "FINISHED").path("progress").asInt())
                .isEqualTo(100);
        rig.api.awaitRun("stopped", run -> run.at("/lastSnapshot/path").asText().equals(savepoint));
        JsonNode run =
                rig.api.awaitRun("restarted", seen -> seen.path("restarts").asInt() == 1 && seen.hasNonNull("cause"));
        assertThat(run.path("cause").asText()).isEqualTo("java.io.IOException: once");
        rig.settle();
        assertThat(Stream.of("cancelled", "stopped", "restarted", "finished", "history")
                        .flatMap(name -> rig.hook.told(name).stream()))
                .isEmpty();
    }

    @Test
    void whatFailsWhileTidewatchIsDownAlertsAfterTheRestart() {
        FlinkJob known = flink.submit(JobPlan.named("known"));
        rig.api.awaitState("known", "RUNNING");
        rig.stop();
        FlinkJob unseen = flink.submit(JobPlan.named("unseen"));
        for (FlinkJob job : List.of(known, unseen)) {
            job.fail("in the dark");
            job.awaitState("FAILED");
        }

        rig.start();

        for (String name : List.of("known", "unseen")) {
            assertThat(Wait.forOne(() -> rig.hook.about(name))
                            .alert()
                            .path("cause")
                            .asText())
                    .endsWith("in the dark");
        }
        // Both a poll and an archive tell of each.
        Wait.until(() -> assertThat(rig.api.list("runs?job=unseen"))
                .extracting(run -> run.path("cluster").asText())
                .containsExactly("east"));
        rig.settle();
        assertThat(rig.hook.told("unseen")).hasSize(1);
    }

    @Test
    void derivedRoutesAnswerAsTheJobManagerDoes() {
        FlinkJob job = flink.submit(
                JobPlan.named("wide").with("parallelism.default", "2").restarting());
        job.awaitFirstCount();
        job.fail("once");
        rig.api.awaitRun(
                "wide",
                run -> run.path("restarts").asInt() == 1
                        && run.path("state").asText().equals("RUNNING"));
        job.awaitCheckpoint();
        job.cancel();
        String base = "/jobs/" + job.id();
        Wait.until(() -> assertThat(rig.history.json(base + "/vertices")).isEqualTo(rig.history.json(base)));

        List<String> merged = new ArrayList<>();
        for (JsonNode vertex : rig.history.json(base).path("vertices")) {
            String route = base + "/vertices/" + vertex.path("id").asText();
            for (String tail : List.of(
                    "/accumulators",
                    "/subtasks/accumulators",
                    "/subtasks/" + (vertex.path("parallelism").asInt() - 1))) {
                Wait.until(() -> assertThat(rig.history.json(route + tail))
                        .as(tail)
                        .isEqualTo(flink.rest().get(route + tail)));
            }
            merged.addAll(rig.history.json(route + "/accumulators").findValuesAsText("value"));
        }
        assertThat(merged).containsExactly("2");
    }
}
