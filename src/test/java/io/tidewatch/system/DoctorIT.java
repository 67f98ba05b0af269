package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.Kdc;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.stack.Ports;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.KerberizedHdfs;
import io.tidewatch.system.rig.MitKdc;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The doctor names each fault once, with its fix, on a real KDC and HDFS. */
@Tag("slow")
class DoctorIT {
    private static KerberizedHdfs lake;
    private static Rig rig;

    @BeforeAll
    static void start() throws IOException {
        lake = new KerberizedHdfs().startHdfs(Duration.ofHours(1), Duration.ofDays(1), Map.of());
        rig = new Rig("doctor", Map.of("KRB5_CONFIG", lake.kdc.krb5Conf().toString()));
        KerberizedHdfs.grant(lake.profile(rig, "lake"), "etl", "alice", "lake");
    }

    @AfterAll
    static void stop() {
        lake.close();
        rig.close();
    }

    @Test
    void aHealthySetUpPasses() throws Exception {
        assertThat(faults(Map.of(), List.of())).isEmpty();
    }

    @Test
    void reportsKerberosLoginErrors() throws Exception {
        Path staleKeytab;
        try (KerberizedHdfs other = new KerberizedHdfs()) {
            staleKeytab = other.kdc.keytab();
        }
        assertFault(
                Map.of("hadoop.lake.keytab", "/nowhere"),
                List.of(),
                "keytab /nowhere is missing",
                "tidewatch.hadoop.lake.keytab");
        assertFault(
                Map.of("hadoop.lake.keytab", staleKeytab.toString()),
                List.of(),
                "refuses the keytab's key",
                "Export the keytab again");
        assertFault(Map.of("hadoop.lake.principal", "carol@" + Kdc.REALM), List.of(), "no key for the principal");
        assertFault(Map.of(), List.of("env", "KRB5_CONFIG=/nowhere"), "no krb5.conf", "KRB5_CONFIG");
        String kdc = Files.readString(lake.kdc.krb5Conf()).replaceFirst("(?s).*kdc = (\\S+).*", "$1");
        assertFault(
                Map.of(),
                List.of("env", "KRB5_CONFIG=" + lake.krb5With(kdc, Ports.LOOPBACK + ":" + SandboxPorts.free())),
                "no KDC answers",
                "krb5.conf");
        try (MitKdc mit = new MitKdc()) {
            List<String> tenMinutesAhead = List.of(
                    "env",
                    "KRB5_CONFIG=" + mit.krb5Conf,
                    "FAKETIME_FORCE_MONOTONIC_FIX=0",
                    Stores.program("faketime").toString(),
                    "-m",
                    "--exclude-monotonic",
                    "-f",
                    "+10m");
            assertFault(
                    Map.of("hadoop.lake.keytab", mit.keytab.toString()), tenMinutesAhead, "the clock is off", "NTP");
        }
    }

    @Test
    void reportsHdfsErrors() throws Exception {
        assertFault(
                Map.of("grants.etl.user", "bob"),
                List.of(),
                "not allowed to impersonate bob",
                "hadoop.proxyuser.tidewatch.users");
        assertFault(
                Map.of("grants.etl.file", "hdfs://lake/tokens"),
                List.of(),
                "Permission denied",
                "Give alice that right");
        assertFault(Map.of("archives.dirs.done.uri", "hdfs:///nowhere"), List.of(), "does not exist");
        String damaged = "/user/alice/damaged";
        lake.overwrite(damaged, KerberizedHdfs.damagedTokenFile());
        assertFault(Map.of("grants.etl.file", "hdfs://lake" + damaged), List.of(), "is damaged");
    }

    @Test
    void reportsUnusableServers() throws Exception {
        String closed = "http://" + Ports.LOOPBACK + ":" + SandboxPorts.free();
        assertFault(Map.of("alerts.receivers.ops.url", closed), List.of(), "receiver ops: cannot connect");
        assertFault(
                Map.of("sources.east.type", "flink", "sources.east.url", closed),
                List.of(),
                "source east",
                "cannot be reached");
        assertFault(Map.of(), List.of("env", "QUARKUS_DATASOURCE_PASSWORD=guess"), "PostgreSQL", "password");
        assertFault(Map.of(), List.of("env", "KAFKA_BOOTSTRAP_SERVERS=" + closed.substring(7)), "Kafka: cannot use");
    }

    private static void assertFault(Map<String, String> changes, List<String> wrapper, String... words)
            throws Exception {
        assertThat(faults(changes, wrapper)).singleElement().asString().contains(words);
    }

    private static List<String> faults(Map<String, String> changes, List<String> wrapper) throws Exception {
        Map<String, String> keys = new TreeMap<>(SettingsFile.read(rig.settingsFile()));
        changes.forEach((key, value) -> keys.put("tidewatch." + key, value));
        Path file = Files.writeString(rig.directory.resolve("doctor.yaml"), SettingsFile.write(keys));
        Command doctor = Command.runThrough(
                Stream.concat(Stream.of("env", "KRB5_CONFIG=" + lake.kdc.krb5Conf()), wrapper.stream())
                        .toList(),
                "doctor",
                "--config",
                file.toString());
        List<String> faults =
                doctor.out().lines().filter(line -> !line.startsWith("ok ")).toList();
        assertThat(doctor.err()).isEmpty();
        assertThat(doctor.exit()).isEqualTo(faults.isEmpty() ? 0 : 1);
        return faults;
    }
}
