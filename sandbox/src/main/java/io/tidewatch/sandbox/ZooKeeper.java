package io.tidewatch.sandbox;

import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Ports;
import io.tidewatch.stack.StartException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** One ZooKeeper server on loopback, from the jar that Flink ships, for a cluster with high availability. */
public final class ZooKeeper extends JavaProcess {
    private final Path directory;
    private final int port;

    public ZooKeeper(FlinkVersion version, Path home, Path directory) {
        this(version, home, directory.toAbsolutePath(), SandboxPorts.free());
    }

    private ZooKeeper(FlinkVersion version, Path home, Path directory, int port) {
        super(
                "ZooKeeper",
                List.of(
                        "-Xmx96m",
                        "-Dzookeeper.admin.enableServer=false",
                        // A slow disk must not end a session.
                        "-Dzookeeper.forceSync=no",
                        "-cp",
                        version.classPath(home),
                        "org.apache.flink.shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain",
                        directory.resolve("zoo.cfg").toString()),
                Map.of(),
                directory.resolve("ZooKeeper.log"),
                () -> Ports.accepts(port));
        this.directory = directory;
        this.port = port;
    }

    /** For one cluster. A standby takes over 8 s after the leader is killed. */
    public Map<String, String> flinkSettings() {
        return Map.of(
                "high-availability.type", "zookeeper",
                "high-availability.storageDir", "file:" + directory.resolve("flink"),
                "high-availability.zookeeper.quorum", Ports.LOOPBACK + ":" + port,
                "high-availability.zookeeper.client.session-timeout", "8 s",
                "high-availability.zookeeper.client.tolerate-suspended-connections", "true");
    }

    @Override
    public void start() {
        Properties settings = new Properties();
        settings.setProperty("dataDir", directory.resolve("data").toString());
        settings.setProperty("clientPortAddress", Ports.LOOPBACK);
        settings.setProperty("clientPort", Integer.toString(port));
        settings.setProperty("tickTime", "500");
        try (Writer file =
                Files.newBufferedWriter(Files.createDirectories(directory).resolve("zoo.cfg"))) {
            settings.store(file, null);
        } catch (IOException e) {
            throw new StartException("cannot write to " + directory + ": " + e.getMessage(), e);
        }
        super.start();
    }
}
