package io.tidewatch.system.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.tidewatch.sandbox.SandboxPorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;

/** A real kube-apiserver with RBAC, on a real etcd. No pods run. Its users are admin, and tidewatch, who has no rights yet. */
public final class KubeApiServer implements AutoCloseable {
    public final Program server;
    public final KubernetesClient admin;
    private final Path directory = Stores.directory("kubernetes");
    private final int port = SandboxPorts.free();
    private final Program etcd;

    public KubeApiServer() throws IOException, GeneralSecurityException {
        String store = "http://127.0.0.1:" + SandboxPorts.free();
        etcd = new Program(
                directory,
                "etcd",
                "--listen-client-urls=" + store,
                "--advertise-client-urls=" + store,
                "--listen-peer-urls=http://127.0.0.1:" + SandboxPorts.free());
        String key = Base64.getMimeEncoder()
                .encodeToString(KeyPairGenerator.getInstance("RSA")
                        .generateKeyPair()
                        .getPrivate()
                        .getEncoded());
        Files.writeString(
                directory.resolve("accounts.key"),
                "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n");
        Files.writeString(directory.resolve("tokens.csv"), "admin,admin,1,system:masters\ntidewatch,tidewatch,2\n");
        server = new Program(
                directory,
                "kube-apiserver",
                "--etcd-servers=" + store,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--cert-dir=certificates",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--disable-admission-plugins=ServiceAccount",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key",
                "--service-account-issuer=https://localhost",
                "--service-cluster-ip-range=10.0.0.0/24");
        admin = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig("admin").toFile()))
                .build();
        awaitReady();
    }

    public void awaitReady() {
        Wait.until(() -> assertThatCode(() -> assertThat(admin.raw("/readyz")).isEqualTo("ok"))
                .doesNotThrowAnyException());
    }

    public Path kubeconfig(String user) throws IOException {
        return Files.writeString(directory.resolve(user + ".yaml"), """
                apiVersion: v1
                kind: Config
                current-context: it
                contexts: [{name: it, context: {cluster: it, user: it}}]
                clusters: [{name: it, cluster: {server: "https://127.0.0.1:%d", insecure-skip-tls-verify: true}}]
                users: [{name: it, user: {token: %s}}]
                """.formatted(port, user));
    }

    public void apply(String yaml) {
        Wait.until(() -> assertThatCode(
                        () -> admin.resourceList(yaml).forceConflicts().serverSideApply())
                .doesNotThrowAnyException());
    }

    @Override
    public void close() {
        admin.close();
        server.close();
        etcd.close();
    }
}
