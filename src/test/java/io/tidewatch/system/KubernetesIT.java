package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.sandbox.FlinkCluster;
import io.tidewatch.sandbox.FlinkJob;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.sandbox.JobPlan;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.KubeApiServer;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Instant;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real kube-apiserver. A Service of type ExternalName leads to a cluster on loopback. */
@Tag("slow")
class KubernetesIT {
    private static KubeApiServer kubernetes;
    private static Rig rig;

    @BeforeAll
    static void start() throws Exception {
        kubernetes = new KubeApiServer();
        kubernetes.apply("apiVersion: v1\nkind: Namespace\nmetadata: {name: flink}");
        rig = new Rig("kubernetes")
                .set("sources.k8s.type", "kubernetes")
                .set(
                        "sources.k8s.kubeconfig",
                        kubernetes.kubeconfig("tidewatch").toString())
                .set("sources.k8s.namespaces", "flink")
                .set("sources.k8s.selector", "team=data")
                .set("alerts.rules.monitor-blind.after", "15s")
                .set("alerts.rules.cluster-unreachable.after", "10s")
                .set("alerts.rules.jobmanager-failing.after", "3s")
                .set("alerts.rules.job-not-submitted.after", "3s")
                .set("alerts.rules.job-lost.after", "3s")
                .start();
    }

    @AfterAll
    static void stop() {
        kubernetes.close();
        rig.close();
    }

    private static void serve(String name, String label, String url) {
        kubernetes.apply("""
                apiVersion: v1
                kind: Service
                metadata: {name: %1$s-rest, namespace: flink, labels: {%2$s}}
                spec: {type: ExternalName, externalName: localhost, selector: {app: %1$s}, ports: [{name: rest, port: %3$d}]}
                """.formatted(name, label, URI.create(url).getPort()));
    }

    private static void install(String kind, String plural) {
        kubernetes.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %2$s.flink.apache.org}
                spec:
                  group: flink.apache.org
                  scope: Namespaced
                  names: {kind: %1$s, plural: %2$s}
                  versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
                """.formatted(kind, plural));
    }

    private static String roleOfTheManual() throws IOException {
        return Files.readString(Stores.HOME.resolve("docs/kubernetes.md"))
                .replaceFirst("(?s).*```yaml\n(apiVersion: rbac.*?)```.*", "$1");
    }

    private static String doctor() throws Exception {
        return Command.run("doctor", "--config", rig.settingsFile().toString()).out();
    }

    private static void deleteService(String name) {
        kubernetes
                .admin
                .services()
                .inNamespace("flink")
                .withName(name + "-rest")
                .delete();
    }

    private static void operate(String state, String lifecycle, String jobManager) {
        kubernetes.apply("""
                apiVersion: flink.apache.org/v1beta1
                kind: FlinkDeployment
                metadata: {name: operated, namespace: flink}
                spec: {job: {state: %s}}
                status: {lifecycleState: %s, jobManagerDeploymentStatus: %s}
                """.formatted(state, lifecycle, jobManager));
    }

    private static JsonNode awaitCluster(String name, Predicate<JsonNode> wanted) {
        return Wait.forOne(() -> rig.api.list("clusters").stream()
                .filter(cluster -> cluster.path("id").asText().equals("k8s/flink/" + name))
                .filter(wanted)
                .toList());
    }

    /** It starts with no rights, and ends with those of the manual. */
    @Test
    void aClusterIsWatchedAsFarAsTheRoleAllows() throws Exception {
        missingRightsAreOneAlertThatNamesThem();
        aRealClusterIsFoundItsFailureAlertsAndItsDeletionIsNoticed();
        theOperatorsUpgradeAndSuspensionAreNoAlert();
        afterItsWatchIsCutAJobManagerThatCannotStartIsFoundWithItsReason();
        sessionJobsAreWatchedOnceTheRoleAllowsItAndTheOperatorHasThem();
    }

    private void missingRightsAreOneAlertThatNamesThem() throws Exception {
        JsonNode blind = Wait.forOne(rig.hook::requests).alert();
        assertThat(blind.path("cause").asText())
                .contains("list and watch services in flink", "pods in flink", "flinkdeployments.flink.apache.org");
        assertThat(Command.run("doctor", "--config", rig.settingsFile().toString())
                        .out())
                .containsPattern("FAULT source k8s: .*services in flink");

        install("FlinkDeployment", "flinkdeployments");
        // The role of 0.1.0. A later step binds exactly the rights that the manual gives.
        kubernetes.apply(roleOfTheManual().replace(", flinksessionjobs", ""));
        kubernetes.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: tidewatch, namespace: flink}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: tidewatch}
                subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: tidewatch}]
                """);

        Wait.until(() -> assertThat(rig.hook.withoutUpdates())
                .extracting(Hook.Request::what)
                .containsExactly("monitor-blind firing", "monitor-blind resolved"));
    }

    private void aRealClusterIsFoundItsFailureAlertsAndItsDeletionIsNoticed() {
        try (FlinkCluster flink = new FlinkCluster(FlinkVersion.V2_3, Stores.HOME, rig.directory.resolve("flink"))) {
            Stores.start(flink);
            serve("session", "type: flink-native-kubernetes", flink.url());
            FlinkJob failing = flink.submit(JobPlan.named("failing"));
            flink.submit(JobPlan.named("deleted"));
            failing.awaitCheckpoint();
            failing.fail("Boom");
            assertThat(Wait.forOne(() -> rig.hook.about("failing"))
                            .alert()
                            .at("/restorePoint/status")
                            .asText())
                    .isEqualTo("verified");
            rig.api.awaitState("deleted", "RUNNING");

            deleteService("session");

            assertThat(Wait.forOne(() -> rig.hook.about("deleted"))
                            .alert()
                            .path("cause")
                            .asText())
                    .contains("deleted from Kubernetes");
            rig.api.awaitState("deleted", "LOST");
        }
    }

    private void theOperatorsUpgradeAndSuspensionAreNoAlert() {
        try (ScriptedCluster cluster = new ScriptedCluster()) {
            cluster.submit("operated");
            operate("running", "STABLE", "READY");
            serve("operated", "type: flink-standalone-kubernetes", cluster.url());
            rig.api.awaitState("operated", "RUNNING");

            operate("running", "UPGRADING", "MISSING");
            deleteService("operated");
            Instant since = Instant.parse(awaitCluster("operated", seen -> seen.hasNonNull("unreachableSince"))
                    .path("unreachableSince")
                    .asText());
            Wait.until(() -> assertThat(Instant.now()).isAfter(since.plusSeconds(10)));
            rig.settle();
            cluster.forgetJobs();
            ScriptedJob next = cluster.submit("operated");
            operate("running", "DEPLOYED", "DEPLOYING");
            serve("operated", "type: flink-standalone-kubernetes", cluster.url());
            rig.api.awaitState(next.id, "RUNNING");

            operate("suspended", "SUSPENDED", "MISSING");
            deleteService("operated");
            rig.api.awaitState(next.id, "LOST");
            rig.settle();

            assertThat(rig.sql("SELECT id FROM notification.run WHERE owes_alert"))
                    .isEmpty();
            assertThat(rig.hook.about("k8s/flink/operated")).isEmpty();
        }
    }

    private void afterItsWatchIsCutAJobManagerThatCannotStartIsFoundWithItsReason() throws IOException {
        kubernetes.server.close();
        Wait.until(() -> assertThat(rig.logs()).contains("Cannot list source k8s: Kubernetes cannot be asked"));
        kubernetes.server.start();
        kubernetes.awaitReady();

        serve("broken", "team: data", "http://localhost:" + SandboxPorts.free());
        kubernetes.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: broken-1, namespace: flink, labels: {app: broken, component: jobmanager}}
                spec: {containers: [{name: jobmanager, image: flink}]}
                """);
        kubernetes
                .admin
                .pods()
                .inNamespace("flink")
                .withName("broken-1")
                .editStatus(pod -> pod.edit()
                        .editStatus()
                        .addNewCondition()
                        .withType("PodScheduled")
                        .withStatus("False")
                        .withReason("Unschedulable")
                        .withMessage("Insufficient memory")
                        .endCondition()
                        .endStatus()
                        .build());

        Hook.Request request = Wait.forOne(() -> rig.hook.about("k8s/flink/broken"));
        assertThat(request.what() + ": " + request.alert().path("cause").asText())
                .isEqualTo("jobmanager-failing firing: Unschedulable: Insufficient memory");
        assertThat(rig.api.list("clusters")).hasSize(2);
        assertThat(rig.logs()).doesNotContain("io.fabric8");
    }

    private void sessionJobsAreWatchedOnceTheRoleAllowsItAndTheOperatorHasThem() throws Exception {
        assertThat(doctor())
                .contains("cluster(s). FlinkSessionJobs are not watched")
                .doesNotContain("FAULT source k8s");
        assertThat(rig.logs()).contains("list and watch flinksessionjobs.flink.apache.org in flink");
        kubernetes.apply(roleOfTheManual());
        assertThat(doctor()).contains("source k8s: 2 cluster(s)").doesNotContain("FlinkSessionJobs");

        install("FlinkSessionJob", "flinksessionjobs");
        try (ScriptedCluster cluster = new ScriptedCluster()) {
            serve("shared", "type: flink-native-kubernetes", cluster.url());
            awaitCluster("shared", seen -> true);
            kubernetes.apply("""
                    apiVersion: flink.apache.org/v1beta1
                    kind: FlinkSessionJob
                    metadata: {name: refunds, namespace: flink}
                    spec: {deploymentName: shared, job: {state: running}}
                    status: {lifecycleState: UPGRADING, jobStatus: {state: RECONCILING}, error: '{"message":"No such jar"}'}
                    """);

            JsonNode alert = Wait.forOne(() -> rig.api.list("alerts?rule=job-not-submitted"));
            assertThat(alert.path("cause").asText()).isEqualTo("No such jar");
        }
    }
}
