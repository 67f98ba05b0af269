package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkOnYarn;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.sandbox.YarnCluster;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.KerberizedHdfs;
import io.tidewatch.system.rig.KubeApiServer;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real Flink, YARN and Kubernetes say whose job it is. Sources, routes and the grant all come by a reload. */
@Tag("slow")
class OwnersIT {
    @Test
    void eachJobReachesItsTeamAndNoOther() throws Exception {
        try (KerberizedHdfs lake = new KerberizedHdfs().startHdfs(Duration.ofDays(1), Duration.ofDays(7), Map.of());
                KubeApiServer kubernetes = new KubeApiServer();
                Rig rig = new Rig(
                        "owners", Map.of("KRB5_CONFIG", lake.kdc.krb5Conf().toString()));
                FlinkCluster session =
                        new FlinkCluster(FlinkVersion.V1_20, Stores.HOME, rig.directory.resolve("session"));
                FlinkCluster deployed =
                        new FlinkCluster(FlinkVersion.V2_3, Stores.HOME, rig.directory.resolve("deployed"));
                Hook payments = new Hook();
                Hook search = new Hook();
                Hook ads = new Hook()) {
            YarnCluster yarn = lake.run(new YarnCluster(lake.hdfs, Map.of()));
            Stores.start(session, deployed);
            lake.profile(rig, "lake").start();
            Stores.start(rig.service("token-service", SandboxPorts.free()));
            kubernetes.apply("apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}");
            kubernetes.apply("""
                    apiVersion: v1
                    kind: Service
                    metadata: {name: banners-rest, namespace: shop, labels: {type: flink-native-kubernetes, team: ads}}
                    spec: {type: ExternalName, externalName: localhost, ports: [{name: rest, port: %d}]}
                    """.formatted(URI.create(deployed.url()).getPort()));

            Map.of("payments", payments, "search", search, "ads", ads)
                    .forEach((team, hook) -> rig.receiver(team, hook)
                            .set("alerts.routes." + team + ".match.labels.team", team)
                            .set("alerts.routes." + team + ".receivers", team));
            KerberizedHdfs.grant(rig, "etl", "alice", "lake")
                    .set("alerts.routes.rest.fallback", "true")
                    .set("alerts.routes.rest.receivers", "ops")
                    .source("east", session.url())
                    .set("sources.lake.type", "yarn")
                    .set("sources.k8s.type", "kubernetes")
                    .set(
                            "sources.k8s.kubeconfig",
                            kubernetes.kubeconfig("admin").toString());

            // The other two claim to be of payments too, and YARN's and Kubernetes' word is stronger.
            UnaryOperator<String> own = tier -> "tidewatch.label.team:payments,tidewatch.label.tier:" + tier;
            List<FlinkJob> jobs = List.of(
                    session.submit(JobPlan.named("orders").with("pipeline.global-job-parameters", own.apply("1"))),
                    deployed.submit(JobPlan.named("banners").with("pipeline.global-job-parameters", own.apply("2"))),
                    new FlinkOnYarn(FlinkVersion.V1_20, yarn, "alice")
                            .submit(
                                    FlinkOnYarn.Mode.APPLICATION,
                                    JobPlan.named("index").with("pipeline.global-job-parameters", own.apply("3")),
                                    Map.of("yarn.tags", "team=search"))
                            .job());
            for (FlinkJob job : jobs) {
                job.awaitCheckpoint();
                rig.api.awaitRun(job.id(), run -> run.hasNonNull("lastSnapshot"));
                job.fail("Boom");
            }

            assertThat(Stream.of(payments, ads, search)
                            .map(hook -> Wait.forOne(hook::withoutUpdates).alert())
                            .map(alert -> alert.at("/job/name").asText() + " " + alert.path("labels")))
                    .containsExactly(
                            "orders {\"team\":\"payments\",\"tier\":\"1\"}",
                            "banners {\"namespace\":\"shop\",\"team\":\"ads\",\"tier\":\"2\"}",
                            "index {\"team\":\"search\",\"tier\":\"3\"}");
            rig.settle();
            assertThat(Stream.of(payments, ads, search, rig.hook)
                            .map(hook -> hook.withoutUpdates().size()))
                    .containsExactly(1, 1, 1, 0);
            assertThat(rig.api.list("tokens"))
                    .singleElement()
                    .matches(grant -> grant.path("state").asText().equals("fresh"));
        }
    }
}
