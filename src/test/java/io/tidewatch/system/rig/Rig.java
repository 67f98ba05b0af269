package io.tidewatch.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.ServiceProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The packaged services, each on its own as in a container, with their own topics, database and receiver. */
public final class Rig implements AutoCloseable {
    public final Stores stores = Stores.shared();
    public final Path directory;
    public final Hook hook = new Hook();
    public final TopicProbe topics;
    public final ApiClient api;
    public final JavaProcess poller;
    public final JavaProcess notification;
    public final JavaProcess archive;
    public final ApiClient archiveApi = new ApiClient(SandboxPorts.free());
    public final ApiClient history = new ApiClient(SandboxPorts.free());

    private final String name;
    private final Map<String, String> settings = new TreeMap<>();
    private final List<JavaProcess> processes = new ArrayList<>();

    private final Map<String, String> environment;
    private final boolean largeFleet;
    private final Path home;

    public Rig(String purpose) {
        this(purpose, Map.of());
    }

    public Rig(String purpose, Map<String, String> environment) {
        this(purpose, environment, false, Stores.HOME);
    }

    /** With the JVM flags that {@code up} gives. */
    public static Rig forABenchmark(String purpose) {
        return forABenchmark(purpose, Stores.HOME);
    }

    /** {@code home} is a built checkout, or an unpacked release, whose {@code up} had no flags for a large fleet. */
    public static Rig forABenchmark(String purpose, Path home) {
        return new Rig(purpose, Map.of(), home.equals(Stores.HOME), home).unset("keep-removed");
    }

    private Rig(String purpose, Map<String, String> environment, boolean largeFleet, Path home) {
        this.home = home;
        this.largeFleet = largeFleet;
        this.environment = environment;
        directory = Stores.directory(purpose);
        name = directory.getFileName().toString().replace('-', '_');
        topics = new TopicProbe(stores.kafka(), name);
        query("postgres", "CREATE DATABASE " + name);
        // A third zone: the services and these tests are in two others.
        query("postgres", "ALTER DATABASE " + name + " SET timezone = 'America/St_Johns'");
        settings.put("kafka.bootstrap.servers", stores.kafka().bootstrapServers());
        settings.put("quarkus.datasource.jdbc.url", stores.postgres().jdbcUrl(name));
        settings.put("quarkus.datasource.username", stores.postgres().username());
        settings.put("quarkus.datasource.password", stores.postgres().password());
        set("topics.prefix", name)
                .set("keep-removed", "1s")
                .receiver("ops", hook)
                .set("history.port", "" + history.port())
                .set("restore-points.filesystems", "file:");

        int port = SandboxPorts.free();
        api = new ApiClient(port);
        notification = service("notification-service", port);
        poller = service("poller-service", SandboxPorts.free());
        archive = service("archive-service", archiveApi.port());
    }

    /** Another replica, not yet started. */
    public JavaProcess service(String service, int port) {
        return service(service, port, Map.of());
    }

    public JavaProcess service(String service, int port, Map<String, String> ownEnvironment) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.putAll(ownEnvironment);
        variables.putAll(
                Map.of(SettingsFile.VARIABLE, directory.resolve("settings.yaml").toString(), "TZ", "Pacific/Chatham"));
        JavaProcess process = new ServiceProcess(
                home, service, port, largeFleet, variables, directory.resolve(service + "-" + port + ".log"));
        processes.add(process);
        return process;
    }

    public Rig set(String key, String value) {
        return setPlatform("tidewatch." + key, value);
    }

    public Rig set(Map<String, String> keys) {
        keys.forEach((key, value) -> settings.put("tidewatch." + key, value));
        return save();
    }

    /** For a list whose entries may have commas. */
    public Rig set(String key, List<String> values) {
        IntStream.range(0, values.size()).forEach(i -> settings.put("tidewatch." + key + "[" + i + "]", values.get(i)));
        return save();
    }

    /** For a key that is not under tidewatch. */
    public Rig setPlatform(String key, String value) {
        settings.put(key, value);
        return save();
    }

    public Path settingsFile() {
        return directory.resolve("settings.yaml");
    }

    public Rig unset(String prefix) {
        settings.keySet().removeIf(key -> key.startsWith("tidewatch." + prefix));
        return save();
    }

    private Rig save() {
        try {
            Files.writeString(directory.resolve("settings.yaml"), SettingsFile.write(settings));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Rig source(String source, String url) {
        return sources(Map.of(source, url));
    }

    public Rig sources(Map<String, String> urls) {
        urls.forEach((source, url) -> settings.putAll(
                Map.of("tidewatch.sources." + source + ".type", "flink", "tidewatch.sources." + source + ".url", url)));
        return save();
    }

    public Rig receiver(String receiver, Hook target) {
        String key = "alerts.receivers." + receiver;
        return set(key + ".type", "webhook").set(key + ".url", target.url()).set(key + ".secret", Hook.SECRET);
    }

    /** Stops the services in good order. */
    public void stop() {
        Stream.of(poller, archive, notification).parallel().forEach(JavaProcess::close);
    }

    public Rig start() {
        Stores.start(notification, archive);
        Stores.start(poller);
        return this;
    }

    /** Returns once all that the pollers have seen so far is applied and judged: a later heartbeat of every shard is in. */
    public void settle() {
        String since = "SELECT bool_and(coalesce(beat_at > '" + Instant.now() + "', false)) FROM notification.shard";
        Wait.until(() -> assertThat(sql(since)).containsExactly("t"));
        // What is due is evaluated just after its heartbeat. Some of it stays due, as on a cluster that does not
        // answer.
        Instant enough = Instant.now().plusSeconds(1);
        String due =
                "SELECT id FROM notification.evaluation JOIN notification.shard ON number = evaluation.shard WHERE due_at <= beat_at";
        Wait.until(() ->
                assertThat(sql(due).isEmpty() || Instant.now().isAfter(enough)).isTrue());
        Wait.until(() -> assertThat(
                        sql("SELECT id FROM notification.delivery WHERE state = 'PENDING' AND receiver = 'ops'"))
                .isEmpty());
    }

    /** The first column of the result. */
    public List<String> sql(String sql) {
        return query(name, sql);
    }

    /** Each row with the transaction that last wrote it, so that a write that changes nothing shows too. */
    public List<String> rows(String... tables) {
        return Stream.of(tables)
                .flatMap(table ->
                        sql("SELECT xmin || ' ' || t::text FROM notification." + table + " t ORDER BY 1").stream())
                .toList();
    }

    public Connection connect() throws SQLException {
        return stores.postgres().connect(name);
    }

    private List<String> query(String database, String sql) {
        try (Connection connection = stores.postgres().connect(database);
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public String logs() throws IOException {
        StringBuilder all = new StringBuilder();
        for (JavaProcess process : processes) {
            all.append(Files.exists(process.log()) ? Files.readString(process.log()) : "");
        }
        return all.toString();
    }

    @Override
    public void close() {
        processes.forEach(JavaProcess::kill);
        hook.close();
    }
}
