package io.tidewatch.sandbox;

import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Ports;
import io.tidewatch.stack.Server;
import io.tidewatch.stack.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/** A real KDC on loopback. One keytab holds the keys of all its principals. */
public final class Kdc implements Server {
    public static final String REALM = "EXAMPLE.COM";

    private final Path directory;
    private final int port = SandboxPorts.free();
    private final JavaProcess process;

    /** {@code home} is the root of a built checkout. */
    public Kdc(Path home, Path directory, List<String> users) {

        this.directory = directory.toAbsolutePath();
        List<String> arguments = new ArrayList<>(
                List.of("-Xmx64m", "-cp", HadoopSite.classPath(home, "hadoop"), "org.apache.hadoop.minikdc.MiniKdc"));
        arguments.addAll(List.of(
                directory.toString(), directory.resolve("kdc.properties").toString(), keytab().toString()));
        arguments.addAll(List.of(HadoopCluster.SUPERUSER + "/localhost", "HTTP/localhost"));
        arguments.addAll(users);
        this.process = new JavaProcess("KDC", arguments, Map.of(), directory.resolve("kdc.log"), this::hasKeytab);
    }

    public Path keytab() {
        return directory.resolve("all.keytab");
    }

    public Path krb5Conf() {
        return directory.resolve("krb5.conf");
    }

    /** Writes a ticket cache. */
    public void kinit(String user, Path cache) {
        try {
            KrbClient client = new KrbClient(directory.toFile());
            client.setKdcHost(Ports.LOOPBACK);
            client.setKdcTcpPort(port);
            client.setAllowUdp(false);
            client.init();
            client.storeTicket(client.requestTgt(user + "@" + REALM, keytab().toFile()), cache.toFile());
        } catch (KrbException e) {
            throw new StartException("the KDC gives " + user + " no ticket: " + e.getMessage(), e);
        }
    }

    private boolean hasKeytab() {
        return process.hasLogged("Standalone MiniKdc Running");
    }

    @Override
    public String name() {
        return process.name();
    }

    @Override
    public void start() {
        try {
            Files.createDirectories(directory);
            Files.writeString(
                    directory.resolve("kdc.properties"),
                    "kdc.bind.address=" + Ports.LOOPBACK + "\nkdc.port=" + port + "\n");
        } catch (IOException e) {
            throw new StartException("cannot write to " + directory + ": " + e.getMessage(), e);
        }
        process.start();
    }

    @Override
    public void awaitReady() {
        process.awaitReady();
    }

    @Override
    public boolean isAlive() {
        return process.isAlive();
    }

    @Override
    public void close() {
        process.kill();
    }
}
