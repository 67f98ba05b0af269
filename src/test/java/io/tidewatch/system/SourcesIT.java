package io.tidewatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.events.Topic;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reaching clusters, and sharing them out. */
class SourcesIT {
    private static final String PASSWORD = "pä$$:word";

    @Test
    void reachesClustersThroughTlsAPrefixAndALogin() throws Exception {
        try (Rig rig = new Rig("tls")) {
            SSLContext tls = selfSigned(rig.directory);
            try (ScriptedCluster basic = new ScriptedCluster("/gateway/flink", tls);
                    ScriptedCluster bearer = new ScriptedCluster()) {
                basic.demand("Basic " + Base64.getEncoder().encodeToString(("me:" + PASSWORD).getBytes(UTF_8)));
                bearer.demand("Bearer t0ken");
                basic.submit("over-tls");
                bearer.submit("with-token");
                rig.source("basic", basic.url() + "/#/job/running")
                        .set("sources.basic.username", "me")
                        .set("sources.basic.password", PASSWORD.replace("$", "\\$"))
                        .set(
                                "sources.basic.tls.ca-file",
                                rig.directory.resolve("ca.pem").toString())
                        .set(
                                "sources.basic.tls.cert-file",
                                rig.directory.resolve("ca.pem").toString())
                        .set(
                                "sources.basic.tls.key-file",
                                rig.directory.resolve("key.pem").toString())
                        .source("untrusted", basic.url())
                        .source("bearer", bearer.url())
                        .set("sources.bearer.bearer-token", "t0ken")
                        .source("wrong", bearer.url().replace("//", "//me:t0ken@"))
                        .start();

                assertThat(rig.api
                                .awaitState("over-tls", "RUNNING")
                                .path("cluster")
                                .asText())
                        .isEqualTo("basic");
                rig.api.awaitState("with-token", "RUNNING");
                Wait.until(() -> assertThat(rig.api.list("clusters"))
                        .extracting(cluster -> cluster.path("id").asText() + " "
                                + cluster.path("cause").asText().split(":", 2)[0])
                        .containsExactly("basic null", "bearer null", "untrusted TLS failed", "wrong HTTP 401"));
                assertThat(rig.logs()
                                + rig.api.get("clusters")
                                + rig.topics.read(Topic.CLUSTERS)
                                + rig.topics.read(Topic.JOBS))
                        .doesNotContain("t0ken", PASSWORD);
            }

            rig.poller.kill();
            rig.set(
                    "sources.basic.tls.ca-file",
                    rig.directory.resolve("settings.yaml").toString());
            assertThatThrownBy(() -> Stores.start(rig.poller))
                    .hasMessageContaining("tidewatch.sources.basic.tls.ca-file");
        }
    }

    @Test
    @Tag("slow")
    @Tag("ci")
    void pollersShareClustersTakeOverFromEachOtherAndForgetARemovedSource() throws Exception {
        List<ScriptedCluster> clusters =
                Stream.generate(ScriptedCluster::new).limit(10).toList();
        try (Rig rig = new Rig("replicas");
                Admin admin = rig.topics.admin()) {
            // Made beforehand, and not as Tidewatch would.
            admin.createTopics(List.of(new NewTopic(Topic.JOBS.named(rig.topics.prefix()), 5, (short) 1)))
                    .all()
                    .get();
            List<ScriptedJob> jobs = new ArrayList<>();
            for (ScriptedCluster cluster : clusters) {
                rig.source("c" + jobs.size(), cluster.url());
                jobs.add(cluster.submit("job-" + jobs.size()));
            }
            ApiClient secondApi = new ApiClient(SandboxPorts.free());
            JavaProcess second =
                    rig.set("alerts.rules.monitor-blind.after", "15s").service("poller-service", secondApi.port());
            Stores.start(rig.notification, rig.archive, rig.poller, second);
            Wait.until(() ->
                    assertThat(secondApi.metric("tidewatch_poller_clusters")).isBetween(1.0, 9.0));
            Wait.until(() -> assertThat(rig.api.list("jobs")).hasSize(10));

            rig.poller.kill();
            jobs.subList(1, 10).forEach(job -> job.fail("Boom"));
            Wait.until(() -> assertThat(rig.hook.withoutUpdates())
                    .filteredOn(request -> request.what().equals("job-failed firing"))
                    .hasSize(9));

            second.kill();
            Wait.until(() -> assertThat(rig.hook.withoutUpdates())
                    .last()
                    .matches(request -> request.what().equals("monitor-blind firing")));
            rig.unset("sources.c0.");
            rig.unset("sources.c1.").source("renamed", clusters.get(1).url());
            Stores.start(rig.poller);
            Wait.until(() -> assertThat(rig.hook.withoutUpdates())
                    .last()
                    .matches(request -> request.what().equals("monitor-blind resolved")));
            rig.api.awaitState("job-0", "LOST");
            Wait.until(() -> assertThat(rig.api.list("clusters")).hasSize(9));
            String renamed = Wait.forOne(() -> rig.api.list("runs?cluster=renamed"))
                    .path("id")
                    .asText();
            Wait.until(() -> assertThat(
                            rig.api.request("/api/v1/restore-point?job=job-1").body())
                    .as("one run under two names of its source is not ambiguous")
                    .contains("/chk-")
                    .contains(renamed));
            assertThat(rig.hook.told("job-0")).isEmpty();
            Wait.until(() -> assertThat(rig.topics.read(Topic.CLUSTERS))
                    .anyMatch(entry -> entry.key().equals("c0") && entry.value() == null));
        } finally {
            clusters.forEach(ScriptedCluster::close);
        }
    }

    private static SSLContext selfSigned(Path directory) throws Exception {
        String store = "-keystore server.p12 -storepass secret -alias server ";
        for (String arguments : List.of(
                "-genkeypair -keyalg EC -dname CN=flink -ext san=ip:127.0.0.1", "-exportcert -rfc -file ca.pem")) {
            ProcessBuilder keytool = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
            keytool.command().addAll(List.of((store + arguments).split(" ")));
            assertThat(keytool.directory(directory.toFile()).start().waitFor()).isZero();
        }
        // Both ends use the one certificate.
        KeyStore keyStore = KeyStore.getInstance(directory.resolve("server.p12").toFile(), "secret".toCharArray());
        String key = Base64.getMimeEncoder()
                .encodeToString(
                        keyStore.getKey("server", "secret".toCharArray()).getEncoded());
        Files.writeString(
                directory.resolve("key.pem"), "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n");
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        keys.init(keyStore, "secret".toCharArray());
        trust.init(keyStore);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
