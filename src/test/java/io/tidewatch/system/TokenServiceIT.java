package io.tidewatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Topic;
import io.tidewatch.sandbox.Kdc;
import io.tidewatch.sandbox.Kms;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Browser;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.KerberizedHdfs;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KeyTab;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The token service, against a real KDC, NameNodes and KMS. */
@Tag("slow")
class TokenServiceIT {
    private static final Duration LIFE = Duration.ofSeconds(30);
    private static final String HDFS = "ha-hdfs:lake";
    private static final List<byte[]> SECRETS = new ArrayList<>();
    private static final List<ApiClient> REPLICAS =
            List.of(new ApiClient(SandboxPorts.free()), new ApiClient(SandboxPorts.free()));

    private static KerberizedHdfs lake;
    private static Kms kms;
    private static Rig rig;
    private static List<JavaProcess> services;

    @BeforeAll
    static void start() throws IOException {
        lake = new KerberizedHdfs();
        kms = lake.run(new Kms(Stores.HOME, lake.directory.resolve("kms"), lake.kdc));
        lake.startHdfs(Duration.ofSeconds(15), LIFE, Map.of("hadoop.security.key.provider.path", kms.uri()));
        // The service's own ticket ends many times over during these tests.
        Path shortTickets = lake.krb5With("[libdefaults]", "[libdefaults]\n ticket_lifetime = 20s");
        rig = new Rig("tokens", Map.of("KRB5_CONFIG", shortTickets.toString()));
        lake.profile(lake.profile(rig, "lake"), "keyless").set("hadoop.keyless.keytab", "/nowhere/tidewatch.keytab");
        KerberizedHdfs.grant(rig, "etl", "alice", "lake");
        KerberizedHdfs.grant(rig, "refused", "bob", "lake");
        KerberizedHdfs.grant(rig, "keyless", "alice", "keyless").start();
        services = REPLICAS.stream()
                .map(replica -> rig.service("token-service", replica.port()))
                .toList();
        services.forEach(Stores::start);
    }

    @AfterAll
    static void stop() {
        lake.close();
        rig.close();
    }

    private static Map<String, Token<?>> file() throws IOException {
        Credentials credentials = new Credentials();
        credentials.readTokenStorageStream(
                new DataInputStream(new ByteArrayInputStream(lake.read(KerberizedHdfs.fileOf("etl")))));
        credentials
                .getAllTokens()
                .forEach(token -> SECRETS.addAll(List.of(token.getPassword(), token.getIdentifier())));
        return credentials.getTokenMap().entrySet().stream()
                .collect(toMap(entry -> entry.getKey().toString(), Map.Entry::getValue));
    }

    private static JsonNode grant(String name) {
        return rig.api.list("tokens").stream()
                .filter(grant -> grant.path("grant").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void awaitReplacement() throws IOException {
        Token<?> before = file().get(HDFS);
        Wait.until(() -> assertThat(file().get(HDFS)).isNotEqualTo(before));
        Wait.until(() -> assertThat(grant("etl").path("state").asText()).isEqualTo("fresh"));
    }

    /** The last step looks for every token that the others have seen. */
    @Test
    void aGrantsFileStaysFreshThroughEveryFaultAndNoTokenLeaks() throws Exception {
        eachTokenIsReplacedInItsOwnTimeUnderItsAliasByOneReplica();
        aGrantThatFailsIsNamedWithItsFixAndAlerts();
        theFileKeepsItsTokensWhenAServerFails();
        aTokenThatPointsElsewhereIsNeverRenewed();
        aDamagedFileIsWrittenAnewAndTokensGoOnThroughAFailover();
        obtainsANewTokenAfterDowntimeLongerThanItsLifetime();
        noTokenAndNoKeyIsInALogAnEventAMetricOrAReply();
    }

    private void eachTokenIsReplacedInItsOwnTimeUnderItsAliasByOneReplica() throws IOException {
        Wait.until(() -> assertThat(grant("etl").path("tokens")).hasSize(2));
        Map<String, Token<?>> first = file();
        awaitReplacement();
        List<Double> before = REPLICAS.stream()
                .map(replica -> replica.metric("tidewatch_token_rounds_total"))
                .toList();
        awaitReplacement();

        assertThat(file()).containsOnlyKeys(first.keySet());
        assertThat(file().values()).as("the KMS's lives for a week").containsAnyElementsOf(first.values());
        FileStatus status =
                lake.onHdfs(files -> files.getFileStatus(KerberizedHdfs.path(KerberizedHdfs.fileOf("etl"))));
        assertThat(status.getOwner() + " " + status.getPermission()).isEqualTo("alice rw-------");
        assertThat(REPLICAS)
                .filteredOn(replica ->
                        replica.metric("tidewatch_token_rounds_total") > before.get(REPLICAS.indexOf(replica)))
                .singleElement()
                .matches(owner -> owner.request("/q/metrics")
                        .body()
                        .matches("(?s).*tidewatch_token_seconds_left\\{grant=\"etl\"} [1-9].*"));
        assertThat(rig.topics.read(EventType.TOKEN_RENEWED)).isNotEmpty();
    }

    private void aGrantThatFailsIsNamedWithItsFixAndAlerts() throws Exception {
        Wait.until(() -> assertThat(rig.api.list("alerts?rule=token-renewal-failing&state=firing"))
                .hasSize(2));
        assertThat(grant("refused").path("cause").asText())
                .contains("not allowed to impersonate bob", "hadoop.proxyuser.tidewatch.users");
        assertThat(grant("keyless").path("cause").asText())
                .contains("/nowhere/tidewatch.keytab is missing", "tidewatch.hadoop.keyless.keytab");
        for (JavaProcess service : services) {
            assertThat(Files.readString(service.log()).lines().filter(line -> line.contains("grant refused")))
                    .hasSizeLessThan(2);
        }
        assertThat(Command.run("tokens", "--url", rig.api.url()).out())
                .containsPattern("etl +alice +fresh")
                .contains("Grant refused is failing");
        try (Browser browser = new Browser()) {
            Page page = browser.page(Map.of());
            page.navigate(rig.api.url() + "/tokens");
            assertThat(page.locator("#grant-etl").innerText())
                    .contains("fresh", "alice", "can be renewed until")
                    .doesNotContain("no token yet");
            assertThat(page.locator("#grant-refused").innerText())
                    .contains("failing since", "hadoop.proxyuser", "What to do");
            page.screenshot(
                    new Page.ScreenshotOptions().setFullPage(true).setPath(rig.directory.resolve("tokens.png")));
        }
    }

    private void theFileKeepsItsTokensWhenAServerFails() throws IOException {
        kms.close();
        services.forEach(JavaProcess::kill);
        Stores.start(services.get(0));
        Wait.until(() -> assertThat(grant("etl").path("state").asText()).isEqualTo("failing"));
        assertThat(grant("etl").path("cause").asText()).contains("the KMS");
        Token<?> before = file().get(HDFS);
        Wait.until(() -> assertThat(file().get(HDFS)).isNotEqualTo(before));
        assertThat(file()).hasSize(2);
        Stores.start(kms);
        Wait.until(() -> assertThat(grant("etl").path("state").asText()).isEqualTo("fresh"));
    }

    private void aTokenThatPointsElsewhereIsNeverRenewed() throws IOException {
        try (Hook elsewhere = new Hook()) {

            Credentials planted = new Credentials();
            file().forEach((alias, token) -> {
                token.setService(new org.apache.hadoop.io.Text(
                        "kms://http@127.0.0.1:" + URI.create(elsewhere.url()).getPort() + "/kms"));
                planted.addToken(new org.apache.hadoop.io.Text(alias), token);
            });
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            planted.writeTokenStorageToStream(new DataOutputStream(bytes));
            lake.overwrite(KerberizedHdfs.fileOf("etl"), bytes.toByteArray());
            Wait.until(() -> assertThat(file().get(HDFS).getService()).hasToString(HDFS));
            assertThat(elsewhere.calls()).isZero();
        }
    }

    private void aDamagedFileIsWrittenAnewAndTokensGoOnThroughAFailover() throws IOException {
        services.forEach(JavaProcess::kill);
        lake.overwrite(KerberizedHdfs.fileOf("etl"), KerberizedHdfs.damagedTokenFile());
        Stores.start(services.get(0));
        Wait.until(() -> assertThat(services.get(0).hasLogged("The file of grant etl is damaged"))
                .isTrue());
        assertThat(file()).hasSize(2);
        lake.hdfs.failOver();
        awaitReplacement();
    }

    private void obtainsANewTokenAfterDowntimeLongerThanItsLifetime() throws Exception {
        services.get(0).kill();
        Token<?> dead = file().get(HDFS);
        Thread.sleep(LIFE.toMillis());
        Stores.start(services.get(0));
        Wait.until(() -> assertThat(file().get(HDFS)).isNotEqualTo(dead));
        Wait.until(() -> assertThat(grant("etl").path("secondsLeft").asInt()).isPositive());
    }

    private void noTokenAndNoKeyIsInALogAnEventAMetricOrAReply() throws Exception {
        Stream.of(KeyTab.getUnboundInstance(lake.kdc.keytab().toFile())
                        .getKeys(new KerberosPrincipal("tidewatch@" + Kdc.REALM)))
                .forEach(key -> SECRETS.add(key.getEncoded()));
        StringBuilder said = new StringBuilder(rig.logs());
        Stream.of(Topic.values())
                .filter(topic -> !topic.isOptional())
                .flatMap(topic -> rig.topics.read(topic).stream())
                .forEach(record -> said.append(record));
        Stream.of(rig.api, rig.archiveApi, REPLICAS.get(0))
                .forEach(service -> said.append(service.request("/q/metrics").body()));
        Stream.of("tokens", "alerts", "deliveries", "clusters", "runs")
                .forEach(route -> said.append(rig.api.get(route)));
        rig.hook.requests().forEach(request -> said.append(request.body()));

        assertThat(SECRETS).hasSizeGreaterThan(10);
        assertThat(said)
                .contains("HDFS_DELEGATION_TOKEN", "kms-dt")
                .doesNotContain(
                        SECRETS.stream().flatMap(TokenServiceIT::spellings).toList());
    }

    /** Base64 has three spellings, by where the bytes fall in a longer text. */
    private static Stream<String> spellings(byte[] secret) {
        Stream<String> base64 = IntStream.range(0, 3)
                .mapToObj(skip -> Arrays.copyOfRange(secret, skip, skip + (secret.length - skip) / 3 * 3))
                .flatMap(part -> Stream.of(Base64.getEncoder(), Base64.getUrlEncoder())
                        .map(encoder -> encoder.encodeToString(part)));
        return Stream.concat(
                base64,
                Stream.of(
                        HexFormat.of().formatHex(secret),
                        HexFormat.ofDelimiter(" ").formatHex(secret),
                        Arrays.toString(secret),
                        new String(secret, UTF_8)));
    }
}
