package io.tidewatch.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.Kdc;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** MIT's KDC on loopback, with the one principal tidewatch. Unlike the sandbox's, it tells a wrong time from a wrong key. */
public final class MitKdc implements AutoCloseable {
    private final Path directory = Stores.directory("mit");
    public final Path krb5Conf = directory.resolve("krb5.conf");
    public final Path keytab = directory.resolve("tidewatch.keytab");
    private final Process process;

    public MitKdc() throws IOException, InterruptedException {
        int port = SandboxPorts.free();
        Files.writeString(krb5Conf, """
                [libdefaults]
                default_realm = %1$s
                udp_preference_limit = 1
                [realms]
                %1$s = {
                  kdc = 127.0.0.1:%2$d
                  kdc_listen = 127.0.0.1:%2$d
                  kdc_tcp_listen = 127.0.0.1:%2$d
                  database_name = %3$s/principals
                  key_stash_file = %3$s/stash
                }
                """.formatted(Kdc.REALM, port, directory));
        run("kdb5_util", "create", "-s", "-P", "sandbox");
        run("kadmin.local", "addprinc", "-randkey", "+requires_preauth", "tidewatch");
        run("kadmin.local", "ktadd", "-k", keytab.toString(), "tidewatch");
        process = start("krb5kdc", "-n");
        Wait.until(() -> assertThat(Ports.accepts(port)).isTrue());
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        assertThat(start(program, arguments).waitFor()).as(program).isZero();
    }

    private Process start(String program, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stores.program(program).toString());
        builder.command().addAll(List.of(arguments));
        builder.environment()
                .putAll(Map.of("KRB5_CONFIG", krb5Conf.toString(), "KRB5_KDC_PROFILE", krb5Conf.toString()));
        return builder.redirectErrorStream(true)
                .redirectOutput(directory.resolve(program + ".log").toFile())
                .start();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
