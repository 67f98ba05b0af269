package io.tidewatch.sandbox;

import static java.util.Objects.requireNonNull;

import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Ports;
import io.tidewatch.stack.Server;
import io.tidewatch.stack.StartException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A standalone session cluster: a JobManager and a TaskManager, each a process, on loopback. */
public final class FlinkCluster implements Server {
    static final List<String> JAVA_OPTIONS = Stream.concat(
                    Stream.of("-Djava.net.preferIPv4Stack=true"),
                    Stream.of("java.lang", "java.util", "java.util.concurrent.atomic", "java.nio", "sun.nio.ch")
                            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED"))
            .toList();

    private final FlinkVersion version;
    private final Path home;
    private final Path directory;
    private final int port = Ports.free();
    private final Map<String, String> settings;
    private final Map<String, String> environment;
    private final FlinkRest rest = new FlinkRest(port);
    private final JavaProcess jobManager;
    private final JavaProcess taskManager;
    private @Nullable String jar;

    /** {@code home} is the root of a built checkout; {@code directory} takes its settings, logs and checkpoints. */
    public FlinkCluster(FlinkVersion version, Path home, Path directory) {
        this(version, home, directory, Map.of(), Map.of());
    }

    /** With more settings, and an environment for both processes. */
    public FlinkCluster(
            FlinkVersion version,
            Path home,
            Path directory,
            Map<String, String> more,
            Map<String, String> environment) {
        this.environment = new TreeMap<>(environment);
        // Flink would take a "plugins" in the working directory for its own, and a checkout has one.
        this.environment.putIfAbsent(
                "FLINK_PLUGINS_DIR",
                directory.toAbsolutePath().resolve("plugins").toString());
        this.version = version;
        this.home = home;
        this.directory = directory.toAbsolutePath();
        this.settings = defaults();
        settings.putAll(more);
        this.jobManager = process(
                "JobManager", "entrypoint.StandaloneSessionClusterEntrypoint", () -> Ports.answers(port, "/overview"));
        this.taskManager = process(
                "TaskManager",
                "taskexecutor.TaskManagerRunner",
                () -> rest.get("/overview").path("taskmanagers").asInt() > 0);
    }

    private Map<String, String> defaults() {
        Map<String, String> all = new TreeMap<>();
        for (String key : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host")) {
            all.put(key, Ports.LOOPBACK);
        }
        all.put("rest.port", Integer.toString(port));
        all.put("jobmanager.rpc.port", Integer.toString(Ports.free()));
        all.put("pekko.ask.timeout", "60 s");
        all.put("io.tmpdirs", directory.resolve("tmp").toString());
        all.put("web.tmpdir", directory.resolve("tmp").toString());
        all.put("execution.checkpointing.dir", "file:" + directory.resolve("checkpoints"));
        all.put("execution.checkpointing.savepoint-dir", "file:" + directory.resolve("savepoints"));
        all.put("jobmanager.archive.fs.dir", "file:" + directory.resolve("archives"));
        all.put("taskmanager.numberOfTaskSlots", "16");
        // Flink's start scripts, which are not on Maven, would work these out.
        all.put("taskmanager.cpu.cores", "1");
        Map.of(
                        "task.heap",
                        "192m",
                        "task.off-heap",
                        "0b",
                        "framework.heap",
                        "64m",
                        "framework.off-heap",
                        "64m",
                        "managed",
                        "512m",
                        "jvm-metaspace",
                        "256m")
                .forEach((part, size) -> all.put("taskmanager.memory." + part + ".size", size));
        for (String bound : List.of("network.min", "network.max", "jvm-overhead.min", "jvm-overhead.max")) {
            all.put("taskmanager.memory." + bound, "64m");
        }
        return all;
    }

    private JavaProcess process(String role, String mainClass, BooleanSupplier ready) {
        List<String> arguments = new ArrayList<>(JAVA_OPTIONS);
        arguments.addAll(List.of("-Xmx384m", "-cp", version.classPath(home), "org.apache.flink.runtime." + mainClass));
        arguments.addAll(List.of("--configDir", directory.toString()));
        return new JavaProcess(role, arguments, environment, directory.resolve(role + ".log"), ready);
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    public String archives() {
        return requireNonNull(settings.get("jobmanager.archive.fs.dir"));
    }

    public FlinkRest rest() {
        return rest;
    }

    @Override
    public String name() {
        return version.toString();
    }

    @Override
    public void start() {
        try {
            Files.createDirectories(directory.resolve("tmp"));
            Files.createDirectories(directory.resolve("archives"));
            // JSON is YAML, and quotes whatever a path holds.
            FlinkRest.JSON.writeValue(directory.resolve("config.yaml").toFile(), settings);
        } catch (IOException e) {
            throw new StartException("cannot write to " + directory + ": " + e.getMessage(), e);
        }
        jobManager.start();
        taskManager.start();
    }

    @Override
    public void awaitReady() {
        jobManager.awaitReady();
        taskManager.awaitReady();
        jar = rest.upload(home.resolve("sandbox/job/target/job.jar"));
    }

    /** Its jobs and its uploaded jar are lost. */
    public void restartJobManager() {
        jobManager.kill();
        jobManager.start();
        jobManager.awaitReady();
    }

    public FlinkJob submit(JobPlan plan) {
        try {
            Path controls = Files.createTempDirectory(directory, "job-");
            Map<String, Object> request = new HashMap<>(Map.of("programArgsList", plan.arguments(controls)));
            plan.restorePath().ifPresent(path -> request.put("savepointPath", path));
            String id = rest.send("POST", "/jars/" + requireNonNull(jar, "not ready") + "/run", request)
                    .path("jobid")
                    .asText();
            return new FlinkJob(id, controls, rest);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isAlive() {
        return jobManager.isAlive() && taskManager.isAlive();
    }

    /** By {@code kill -9}: a sandbox has nothing to save, and Flink takes long to stop in good order. */
    @Override
    public void close() {
        jobManager.kill();
        taskManager.kill();
    }
}
