package io.tidewatch.sandbox;

import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Ports;
import io.tidewatch.stack.Server;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real, Kerberized Hive metastore on loopback, with Derby. The user tidewatch may ask it for alice's tokens. */
public final class Metastore implements Server {
    public static final String PRINCIPAL = HadoopSite.PRINCIPAL;

    private final int port = SandboxPorts.free();
    private final JavaProcess process;

    /** Its tokens must be renewed after {@code renewal}, and end after {@code maximum}. */
    public Metastore(Path home, Path directory, Kdc kdc, Duration renewal, Duration maximum) {
        HadoopSite site = new HadoopSite(home, directory.toAbsolutePath(), Optional.of(kdc));
        Map<String, String> settings = new HashMap<>();
        settings.put("metastore.thrift.bind.host", Ports.LOOPBACK);
        settings.put("metastore.sasl.enabled", "true");
        settings.put("metastore.kerberos.principal", PRINCIPAL);
        settings.put("metastore.kerberos.keytab.file", kdc.keytab().toString());
        settings.put("metastore.cluster.delegation.token.renew-interval", renewal.toSeconds() + "s");
        settings.put("metastore.cluster.delegation.token.max-lifetime", maximum.toSeconds() + "s");
        settings.put("metastore.cluster.delegation.token.gc-interval", "1s");
        settings.put(
                "metastore.warehouse.dir",
                site.directory().resolve("warehouse").toUri().toString());
        settings.put("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        settings.put("datanucleus.schema.autoCreateAll", "true");
        settings.put("metastore.schema.verification", "false");
        // The defaults of these need Hive's query engine.
        settings.put("metastore.expression.proxy", "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy");
        settings.put("metastore.task.threads.always", "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
        site.write("metastore-site", settings);
        site.write(
                "core-site",
                Map.of(
                        "hadoop.security.authentication",
                        "kerberos",
                        "hadoop.proxyuser.tidewatch.users",
                        "alice",
                        "hadoop.proxyuser.tidewatch.hosts",
                        "*"));
        this.process = new JavaProcess(
                "Metastore",
                List.of(
                        "-Xmx400m",
                        "-Djava.net.preferIPv4Stack=true",
                        "-Djava.security.krb5.conf=" + kdc.krb5Conf(),
                        "-Dderby.system.home=" + site.directory(),
                        "-Dhive.log.dir=" + site.directory(),
                        "-cp",
                        site.confDir() + File.pathSeparator + HadoopSite.classPath(home, "hive"),
                        "org.apache.hadoop.hive.metastore.HiveMetaStore",
                        "-p",
                        Integer.toString(port)),
                Map.of(),
                directory.resolve("metastore.out"),
                () -> Ports.accepts(port));
    }

    public String uri() {
        return "thrift://localhost:" + port;
    }

    @Override
    public String name() {
        return process.name();
    }

    @Override
    public void start() {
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
