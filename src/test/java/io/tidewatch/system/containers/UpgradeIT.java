package io.tidewatch.system.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Rolls the pods from 0.2.0 to this version, and then to another setting, while jobs fail and a client asks the API. */
@Tag("containers")
@Isolated("Two installations that start together leave each other no CPU")
class UpgradeIT {
    private final Release tidewatch = new Release("upgraded");
    private final List<String> failedJobs = new CopyOnWriteArrayList<>();
    private final List<String> lostRequests = new CopyOnWriteArrayList<>();

    @Test
    void noAlertAndNoRequestIsLostAndNoFalseOneIsSent() throws Exception {
        Lab.run(
                "helm",
                "install",
                "servers-tidewatch",
                Release.CHART,
                "--namespace=upgraded",
                "--create-namespace",
                "--wait",
                "--set="
                        + "image.repository=tidewatch,trial.enabled=true,trial.storage=,settings.access.anonymous=viewer,services.notification.replicas=0,"
                        + "services.poller.replicas=0,services.archive.replicas=0,services.token.replicas=0");
        ScheduledExecutorService meanwhile = Executors.newScheduledThreadPool(2);
        try (Hook hook = new Hook();
                ScriptedCluster flink = new ScriptedCluster()) {
            String values =
                    """
                    kafka: { bootstrapServers: "%1$s:9092" }
                    database: { url: "jdbc:postgresql://%1$s/tidewatch", notificationSecret: %1$s, archiveSecret: %1$s }
                    settings:
                      access: { anonymous: viewer }
                      sources: { east: { type: flink, url: "%2$s" } }
                      alerts:
                        storm: { after: 1000 }
                        receivers: { ops: { type: webhook, url: "%3$s" } }
                    """.formatted("servers-tidewatch-trial", Lab.fromAPod(flink.url()), Lab.fromAPod(hook.url()));
            flink.submit("healthy");
            // A second token service of 0.2.0 can stay unready, if both start at once.
            tidewatch.install(
                    Lab.directory().resolve("released/deploy/helm/tidewatch"),
                    values + "services: { token: { replicas: 1 } }");
            Lab.await(() -> assertThat(tidewatch.list("runs")).hasSize(1));
            String address = tidewatch.address();
            var failing = meanwhile.scheduleWithFixedDelay(() -> failAJob(flink), 0, 4, TimeUnit.SECONDS);
            var asking = meanwhile.scheduleWithFixedDelay(() -> ask(address), 0, 100, TimeUnit.MILLISECONDS);

            upgradeAsTheChangelogSays(values);
            tidewatch.install(Release.CHART, values + "quarkus: { log.level: WARN }");
            assertThat(List.of(failing, asking)).noneMatch(task -> task.isDone());
            meanwhile.shutdown();
            assertThat(meanwhile.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

            System.out.printf("%d jobs failed%n", failedJobs.size());
            Lab.await(() -> assertThat(failedJobs)
                    .allSatisfy(job -> assertThat(hook.about(job)).as(job).isNotEmpty()));
            assertThat(hook.requests())
                    .filteredOn(message -> !message.what().equals("job-failed firing"))
                    .isEmpty();
            assertThat(hook.requests().stream()
                            .map(message -> message.alert().path("id"))
                            .distinct())
                    .hasSize(failedJobs.size());
            assertThat(tidewatch.list("alerts?rule=settings-rejected")).isEmpty();
            assertThat(lostRequests).isEmpty();

        } finally {
            meanwhile.shutdownNow();
            Lab.run(
                    "sh",
                    "-c",
                    "kubectl logs --namespace=upgraded --selector=app.kubernetes.io/instance=tidewatch --prefix --tail=-1 >$LAB/upgraded.log");
            tidewatch.uninstall();
        }
    }

    /** The pods of 0.2.0 have no preStop, so requests must leave them before they are stopped. */
    private void upgradeAsTheChangelogSays(String values) throws Exception {
        String inNamespace = " --namespace=upgraded";
        String deployment =
                "patch deployment tidewatch-notification --patch={\"spec\":{\"minReadySeconds\":%d}}" + inNamespace;
        String service =
                "patch service tidewatch-notification --patch={\"spec\":{\"selector\":{\"app.kubernetes.io/version\":%s}}}"
                        + inNamespace;
        String version = Lab.run("sed", "-n", "s/^appVersion: //p", Release.CHART.resolve("Chart.yaml"))
                .strip()
                .replace("\"", "");

        Lab.kubectl(deployment.formatted(590));
        tidewatch.begin(Release.CHART, values);
        Lab.kubectl(
                "wait pod --for=condition=Ready --timeout=10m --selector=app.kubernetes.io/component=notification,app.kubernetes.io/version="
                        + version + inNamespace);
        Lab.kubectl(service.formatted('"' + version + '"'));
        Thread.sleep(10_000);
        Lab.kubectl(deployment.formatted(0));
        Lab.kubectl("rollout status deployment" + inNamespace);
        tidewatch.awaitTheEndOfOldPods();
        Lab.kubectl(service.formatted("null"));
    }

    private void failAJob(ScriptedCluster flink) {
        ScriptedJob job = flink.submit("job-" + failedJobs.size());
        job.fail("Boom");
        failedJobs.add(job.id);
    }

    /** On a new connection, and with no second try. */
    private void ask(String address) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address, 8080), 10_000);
            socket.setSoTimeout(30_000);
            socket.getOutputStream()
                    .write(("GET /api/v1/jobs?limit=1 HTTP/1.0\r\nHost: " + address + "\r\n\r\n").getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            if (!reply.startsWith("HTTP/1.0 200")) {
                lostRequests.add(Instant.now() + " " + reply.lines().findFirst().orElse("no reply"));
            }
        } catch (IOException e) {
            lostRequests.add(Instant.now() + " " + e.getMessage());
        }
    }
}
