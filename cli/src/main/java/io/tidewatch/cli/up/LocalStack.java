package io.tidewatch.cli.up;

import io.tidewatch.cli.CommandException;
import io.tidewatch.cli.Terminal;
import io.tidewatch.settings.Configuration;
import io.tidewatch.settings.FleetSize;
import io.tidewatch.settings.FlinkConfigFile;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.settings.SettingsReloader;
import io.tidewatch.stack.EmbeddedPostgresServer;
import io.tidewatch.stack.Ports;
import io.tidewatch.stack.Postgres;
import io.tidewatch.stack.Server;
import io.tidewatch.stack.ServiceProcess;
import io.tidewatch.stack.StartException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Kafka, PostgreSQL and the services, started together and stopped together. */
public final class LocalStack implements AutoCloseable {
    private static final String KAFKA = "kafka.bootstrap.servers";
    private static final String DATABASE = "quarkus.datasource.jdbc.url";

    private final Configuration configuration;
    private final Map<String, String> keys;
    private final Map<String, String> ofStores = new TreeMap<>();
    private final DataDirectory data;
    private final PortOptions ports;
    private final Terminal terminal;
    private final Supervisor supervisor;
    private final DiskWatch disk;
    private final Set<String> optionalStarted = new HashSet<>();
    private final RecoveryVariables recoveryVariables;
    private final PendingWrites writes;
    private final List<Settings> reloaded = new ArrayList<>();
    private final List<String> news = new ArrayList<>();

    private LocalStack(
            Configuration configuration,
            Map<String, String> keys,
            DataDirectory data,
            PortOptions ports,
            Terminal terminal) {
        this.configuration = configuration;
        this.keys = new TreeMap<>(keys);
        this.data = data;
        this.ports = ports;
        this.terminal = terminal;
        this.supervisor = new Supervisor(terminal);
        this.disk = new DiskWatch(data.resolve(""), terminal);
        this.recoveryVariables = RecoveryVariables.of(keys, System.getenv());
        this.writes = new PendingWrites(terminal::note);
    }

    /** Validates the settings, locks the data directory and checks the ports, before any process is started. */
    public static LocalStack prepare(Map<String, String> given, Path data, PortOptions ports, Terminal terminal) {
        FlinkConfigFile.warnings(withLocalKeys(given, ports), System.getenv())
                .forEach(warning -> terminal.print("Warning: " + warning));
        Map<String, String> keys = FlinkConfigFile.merge(withLocalKeys(given, ports), System.getenv());
        Configuration configuration = Configuration.of(keys, System.getenv());
        DataDirectory directory = DataDirectory.lock(data);
        ports.checkFree(configuration.settings());
        return new LocalStack(configuration, keys, directory, ports, terminal);
    }

    static Map<String, String> withLocalKeys(Map<String, String> given, PortOptions ports) {
        Map<String, String> keys = new TreeMap<>(given);
        ports.addTo(keys);
        // Jobs on this machine checkpoint to its own disk.
        keys.putIfAbsent("tidewatch.restore-points.filesystems", "file:");
        return keys;
    }

    /** The root of the checkout or of the release, as set by the launcher script. */
    public static Path home() {
        return Path.of(System.getProperty("app.home", ".")).toAbsolutePath();
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + ports.port;
    }

    public Supervisor supervisor() {
        return supervisor;
    }

    public void start() {
        disk.check();
        List<Server> stores = new ArrayList<>();
        if (isUnset(KAFKA)) {
            OwnKafka kafka = OwnKafka.in(data);
            kafka.broker().withhold(recoveryVariables.withheld());
            kafka.broker().withhold(recoveryVariables.standIns().keySet());
            ofStores.putAll(kafka.settings());
            stores.add(kafka.broker());
        }
        if (isUnset(DATABASE)) {
            Postgres postgres = new EmbeddedPostgresServer(data.directory("postgres"), data.log("postgres"));
            ofStores.put(DATABASE, postgres.jdbcUrl("postgres"));
            ofStores.put("quarkus.datasource.username", postgres.username());
            ofStores.put("quarkus.datasource.password", postgres.password());
            stores.add(postgres);
        }
        write(keys);
        data.writeProblem(null);
        data.write(OwnerToken.FILE, UUID.randomUUID().toString());
        List<Server> services = new ArrayList<>(List.of(
                service("notification-service", ports.port),
                service("archive-service", Ports.free()),
                service("poller-service", ports.pollerPort())));
        services.addAll(newlyNeeded(configuration.settings()));
        // Each service waits for Kafka and PostgreSQL by itself.
        supervisor.startTogether(List.of(stores, services));
        Settings settings = configuration.settings();
        if (settings.sources().isEmpty() && settings.archives().dirs().isEmpty()) {
            terminal.note("Nothing is being watched: give --flink URL, or sources in the settings file.");
        }
        if (settings.alerts().receivers().isEmpty()) {
            terminal.note(
                    "No receiver is set, so no alert is sent: give --webhook URL, or receivers in the settings file.");
        }
        terminal.note("The History Server is at http://" + settings.history().address() + ":"
                + settings.history().port());
        terminal.note("Logs are in " + data.resolve("logs") + ". Ctrl-C stops everything.");
        terminal.print("Tidewatch is ready at " + url());
    }

    private void write(Map<String, String> settings) {
        Map<String, String> all = new TreeMap<>(settings);
        all.putAll(ofStores);
        data.writeSettings(all);
    }

    private List<Server> newlyNeeded(Settings settings) {
        List<Server> needed = new ArrayList<>();
        if (!settings.grants().isEmpty() && optionalStarted.add("token-service")) {
            needed.add(service("token-service", Ports.free()));
        }
        if (!settings.recovery().isEmpty() && optionalStarted.add("recovery-service")) {
            needed.add(service("recovery-service", Ports.free()));
        }
        return needed;
    }

    /** Passes each change of the user's file on to the services. Their own file stays right, so that one can be restarted. */
    void follow(SettingsReloader reloader) {
        // The command ends the process, and this thread with it.
        var unused = Executors.newSingleThreadScheduledExecutor()
                .scheduleWithFixedDelay(
                        () -> reload(reloader), 0, SettingsReloader.POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void reload(SettingsReloader reloader) {
        try {
            reloader.poll(
                            given -> {
                                Map<String, String> next =
                                        FlinkConfigFile.merge(withLocalKeys(given, ports), System.getenv());
                                Settings settings =
                                        Configuration.of(next, System.getenv()).settings();
                                recoveryVariables.requireUnneeded(next, System.getenv());
                                writes.put("settings", () -> write(next));
                                reloaded.add(settings);
                            },
                            Instant.now())
                    .ifPresent(status -> {
                        news.add(SettingsReloader.inWords(status) + ".");
                        writes.put("problem", () -> data.writeProblem(status.problem()));
                    });
            if (writes.flush()) {
                news.forEach(terminal::note);
                news.clear();
                List<Server> needed = reloaded.stream()
                        .flatMap(settings -> newlyNeeded(settings).stream())
                        .toList();
                reloaded.clear();
                supervisor.start(needed);
            }
        } catch (CommandException | StartException e) {
            terminal.note(String.valueOf(e.getMessage()));
        }
    }

    private boolean isUnset(String key) {
        return !keys.containsKey(key)
                && System.getenv(key.toUpperCase(Locale.ROOT).replace('.', '_')) == null;
    }

    /** Not yet started. */
    ServiceProcess service(String name, int servicePort) {
        boolean recovers = name.equals("recovery-service");
        Map<String, String> environment = new HashMap<>(recovers ? Map.of() : recoveryVariables.standIns());
        environment.put(SettingsFile.VARIABLE, data.settings().toString());
        ServiceProcess service = new ServiceProcess(
                home(),
                name,
                servicePort,
                FleetSize.mayBeLarge(configuration.settings()),
                name.equals("notification-service")
                        ? List.of(OwnerToken.flag(data.resolve(OwnerToken.FILE)))
                        : List.of(),
                environment,
                data.log(name));
        service.withhold(recovers ? Set.of() : recoveryVariables.withheld());
        return service.sharingClassesIn(data.classes(name));
    }

    /** Blocks until SIGINT or SIGTERM. */
    public void supervise() throws InterruptedException {
        supervisor.watch(disk::check);
    }

    @Override
    public void close() {
        supervisor.stop();
        data.close();
    }
}
