package io.tidewatch.sandbox;

import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Ports;
import io.tidewatch.stack.Server;
import io.tidewatch.stack.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A real HDFS on loopback, each daemon a process. Kerberized if it is given a KDC. */
public final class HadoopCluster implements Server {
    public static final String SUPERUSER = "hadoop";

    private static final String NAME_SERVICE = "lake";
    private static final String NAME_NODE = "hdfs.server.namenode.NameNode";

    private final HadoopSite site;
    private final Map<String, String> more;
    private final List<Integer> ports = new ArrayList<>();
    private final List<JavaProcess> nameNodes = new ArrayList<>();
    private final JavaProcess dataNode;
    private boolean activated;

    /** {@code home} is the root of a built checkout. */
    public HadoopCluster(Path home, Path directory, Optional<Kdc> kdc) {
        this(home, directory, kdc, false, Map.of());
    }

    /** With a second NameNode if {@code standby} is set, and with more for core-site.xml and hdfs-site.xml. */
    public HadoopCluster(Path home, Path directory, Optional<Kdc> kdc, boolean standby, Map<String, String> more) {
        this.site = new HadoopSite(home, directory.toAbsolutePath(), kdc);
        this.more = more;
        for (String id : standby ? List.of("nn0", "nn1") : List.of("nn0")) {
            int port = SandboxPorts.free();
            ports.add(port);
            nameNodes.add(site.process("NameNode-" + id, NAME_NODE, () -> Ports.accepts(port), identity(id, standby)));
        }
        this.dataNode = site.process("DataNode", "hdfs.server.datanode.DataNode", this::hasRegistered);
    }

    private String[] identity(String id, boolean standby) {
        String names = "-Ddfs.namenode.name.dir=" + site.directory().resolve(id).toUri();
        return standby ? new String[] {names, "-Ddfs.ha.namenode.id=" + id} : new String[] {names};
    }

    HadoopSite site() {
        return site;
    }

    public Path confDir() {
        return site.confDir();
    }

    public String uri() {
        return "hdfs://" + authority();
    }

    public String authority() {
        return hasStandby() ? NAME_SERVICE : "localhost:" + ports.get(0);
    }

    private boolean hasStandby() {
        return ports.size() > 1;
    }

    private boolean hasRegistered() {
        return dataNode.hasLogged("Successfully sent block report");
    }

    @Override
    public String name() {
        return "HDFS";
    }

    @Override
    public void start() {
        if (Files.notExists(site.directory().resolve("nn0"))) {
            configure();
            site.run(
                    NAME_NODE,
                    Stream.concat(Stream.of(identity("nn0", hasStandby())), Stream.of("-format", "-force"))
                            .toArray(String[]::new));
            if (hasStandby()) {
                copy(site.directory().resolve("nn0"), site.directory().resolve("nn1"));
            }
        }
        nameNodes.forEach(JavaProcess::start);
        dataNode.start();
    }

    private static void copy(Path from, Path to) {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        } catch (IOException e) {
            throw new StartException("cannot write to " + to + ": " + e.getMessage(), e);
        }
    }

    private void configure() {
        Map<String, String> core = new HashMap<>(Map.of(
                "fs.defaultFS", uri(),
                "hadoop.tmp.dir", site.directory().resolve("data").toString(),
                "hadoop.security.group.mapping", "org.apache.hadoop.security.NullGroupsMapping"));
        Map<String, String> hdfs = new HashMap<>(Map.of(
                "dfs.replication", "1",
                "dfs.namenode.safemode.extension", "0",
                "dfs.heartbeat.interval", "1s",
                "dfs.datanode.hostname", "localhost"));
        List.of("namenode.http-address", "datanode.address", "datanode.http.address", "datanode.ipc.address")
                .forEach(address -> hdfs.put("dfs." + address, HadoopSite.address()));
        if (hasStandby()) {
            addStandby(hdfs);
        }
        site.kdc().ifPresent(realm -> addKerberos(realm, core, hdfs));
        more.forEach((key, value) -> (key.startsWith("dfs.") ? hdfs : core).put(key, value));
        site.write("core-site", core);
        site.write("hdfs-site", hdfs);
        site.writeLogSettings();
    }

    /** The two share a directory in place of JournalNodes, and are switched by hand in place of ZooKeeper. */
    private void addStandby(Map<String, String> hdfs) {
        hdfs.remove("dfs.namenode.http-address");
        hdfs.put("dfs.nameservices", NAME_SERVICE);
        hdfs.put("dfs.ha.namenodes." + NAME_SERVICE, "nn0,nn1");
        hdfs.put(
                "dfs.namenode.shared.edits.dir",
                site.directory().resolve("edits").toUri().toString());
        hdfs.put(
                "dfs.client.failover.proxy.provider." + NAME_SERVICE,
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
        for (int i = 0; i < ports.size(); i++) {
            hdfs.put("dfs.namenode.rpc-address." + NAME_SERVICE + ".nn" + i, "localhost:" + ports.get(i));
            hdfs.put("dfs.namenode.http-address." + NAME_SERVICE + ".nn" + i, HadoopSite.address());
        }
    }

    private static void addKerberos(Kdc realm, Map<String, String> core, Map<String, String> hdfs) {
        core.put("hadoop.security.authentication", "kerberos");
        for (String daemon : List.of("dfs.namenode.", "dfs.datanode.")) {
            hdfs.put(daemon + "kerberos.principal", HadoopSite.PRINCIPAL);
            hdfs.put(daemon + "keytab.file", realm.keytab().toString());
        }
        hdfs.put("dfs.web.authentication.kerberos.principal", HadoopSite.HTTP_PRINCIPAL);
        hdfs.put("dfs.block.access.token.enable", "true");
        hdfs.put("dfs.data.transfer.protection", "authentication");
        // A secure DataNode would otherwise want HTTPS or a privileged port.
        hdfs.put("ignore.secure.ports.for.testing", "true");
    }

    @Override
    public void awaitReady() {
        nameNodes.forEach(JavaProcess::awaitReady);
        dataNode.awaitReady();
        if (hasStandby() && !activated) {
            activate("nn0");
            activated = true;
        }
    }

    /** Kills the first NameNode, and makes the second active. */
    public void failOver() {
        nameNodes.get(0).kill();
        activate("nn1");
    }

    private void activate(String id) {
        site.run("hdfs.tools.DFSHAAdmin", "-transitionToActive", "--forceactive", id);
    }

    @Override
    public boolean isAlive() {
        return nameNodes.stream().anyMatch(JavaProcess::isAlive) && dataNode.isAlive();
    }

    @Override
    public void close() {
        nameNodes.forEach(JavaProcess::kill);
        dataNode.kill();
        // Both come back as standbys.
        activated = false;
    }
}
