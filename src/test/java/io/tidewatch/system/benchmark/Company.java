package io.tidewatch.system.benchmark;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedFleet;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.ScriptedPlugin;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.awaitility.Awaitility;

/** The services that {@code up} would start, watching a {@link ScriptedFleet}. */
final class Company implements AutoCloseable {
    static final Duration WARM_UP = Duration.ofSeconds(90);

    /** A JVM reads this variable after its command line. */
    private static final String FLAGS = "_JAVA_OPTIONS";

    /** What its up gave its poller and its notification service, as far as that differs today. */
    private static final String FLAGS_OF_0_2_0 =
            "-XX:TieredStopAtLevel=4 -XX:Tier4InvocationThreshold=30000 -XX:Tier4MinInvocationThreshold=3000 -XX:Tier4CompileThreshold=60000 -XX:Tier4BackEdgeThreshold=200000";

    final Rig rig;
    final ScriptedFleet fleet;
    final Map<String, JavaProcess> services = new LinkedHashMap<>();
    /** Null without -Dkafka=true. */
    final FleetBroker broker;

    private ScriptedPlugin plugin;
    private final Random random = new Random(1);
    private final ApiClient pollerApi = new ApiClient(SandboxPorts.free());

    Company(int clusters, int jobsEach) {
        this(Stores.HOME, clusters, jobsEach);
    }

    /** That of {@code -Dearlier=RELEASE.tar.gz}, if it is given, and then this build's. */
    static Stream<Path> homes() throws IOException, InterruptedException {
        String earlier = System.getProperty("earlier");
        return earlier == null ? Stream.of(Stores.HOME) : Stream.of(new Up(Path.of(earlier)).home, Stores.HOME);
    }

    Company(Path home, int clusters, int jobsEach) {
        rig = Rig.forABenchmark("fleet", home).set("alerts.storm.after", "100000");
        if (!home.equals(Stores.HOME)) {
            rig.sql("ALTER DATABASE " + rig.sql("SELECT current_database()").get(0) + " SET wal_compression = off");
        }
        broker = ScriptedJob.ON_KAFKA ? new FleetBroker(rig) : null;
        System.out.println(home.equals(Stores.HOME) ? "This build" : "The earlier release");
        fleet = new ScriptedFleet(clusters, jobsEach, "file:" + rig.directory.resolve("checkpoints"));
        fleet.watchedBy(rig);
        Map<String, String> flags = home.equals(Stores.HOME) ? Map.of() : Map.of(FLAGS, FLAGS_OF_0_2_0);
        services.put("notification", rig.service("notification-service", rig.api.port(), flags));
        services.put("archive", rig.archive);
        // So many jobs need more than the heap that up gives.
        services.put(
                "poller",
                rig.service(
                        "poller-service",
                        pollerApi.port(),
                        clusters * jobsEach > 40_000 ? Map.of(FLAGS, "-Xms3g -Xmx3g -XX:NewRatio=4") : flags));
    }

    Company withPlugin() {
        plugin = fleet.installPlugin(rig, pollerApi.port());
        return this;
    }

    /** Returns when each job has been through its first readings. */
    Company start() throws InterruptedException {
        startUntilAllJobsAreKnown();
        Thread.sleep(WARM_UP.toMillis());
        return this;
    }

    void startUntilAllJobsAreKnown() {
        services.values().forEach(Stores::start);
        Instant start = Instant.now();
        Awaitility.await()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> rig.sql("SELECT count(*) FROM notification.run")
                        .equals(List.of("" + fleet.jobs().size())));
        report(
                "all jobs are known after %d s",
                Duration.between(start, Instant.now()).toSeconds());
    }

    /** A job's first three flow readings also list its metrics, and the second sends its graph. A fleet does that only once. */
    Company awaitSteadyFlow() {
        Instant start = Instant.now();
        Awaitility.await()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofSeconds(5))
                .until(() -> rig.sql(
                                "SELECT count(*) FROM (SELECT FROM notification.flow GROUP BY run HAVING count(*) > 1) steady")
                        .equals(List.of("" + fleet.jobs().size())));
        report(
                "each job has had three flow readings after %d s more",
                Duration.between(start, Instant.now()).toSeconds());
        return this;
    }

    @FormatMethod
    void report(String format, Object... values) {
        System.out.printf(
                "%d jobs in %d clusters: %s%n", fleet.jobs().size(), fleet.clusters.size(), format.formatted(values));
    }

    /** Fails jobs of the clusters that are well, five a second at random moments. Returns when each failed, by job id. */
    Map<String, Instant> fail(int count) throws InterruptedException {
        return fail(count, Duration.ofMillis(200));
    }

    Map<String, Instant> fail(int count, Duration apart) throws InterruptedException {
        List<ScriptedJob> running = new ArrayList<>(fleet.clusters.stream()
                .filter(cluster -> cluster.mood == ScriptedFleet.Mood.WELL)
                .flatMap(cluster -> cluster.jobs.stream())
                .filter(job -> !job.hasFailed() && job.retainsCheckpoints())
                .toList());
        Collections.shuffle(running, random);
        Map<String, Instant> failedAt = new HashMap<>();
        for (ScriptedJob job : running.subList(0, count)) {
            Thread.sleep(random.nextLong(2 * apart.toMillis()));
            failedAt.put(job.id, job.failWithItsCheckpointOnDisk("Boom"));
            if (plugin != null) {
                plugin.signalEnd(job);
            }
        }
        return failedAt;
    }

    Figures latency(Map<String, Instant> failedAt) {
        Supplier<Map<String, Hook.Request>> alerts = () -> rig.hook.withoutUpdates().stream()
                .filter(request -> request.what().equals("job-failed firing")
                        && failedAt.containsKey(request.alert().at("/job/jobId").asText()))
                .collect(toMap(request -> request.alert().at("/job/jobId").asText(), request -> request));
        Wait.until(() -> assertThat(alerts.get().size()).isEqualTo(failedAt.size()));
        assertThat(alerts.get().values())
                .allSatisfy(request -> assertThat(
                                request.alert().at("/restorePoint/status").asText())
                        .isEqualTo("verified"));
        return Figures.of(alerts.get().entrySet().stream()
                .map(alert -> Duration.between(
                        failedAt.get(alert.getKey()), alert.getValue().arrivedAt())));
    }

    /** Reports what it costs to watch for this long. */
    void measure(Duration span) throws InterruptedException {
        measure(() -> Thread.sleep(span.toMillis()));
    }

    interface Work {
        void run() throws InterruptedException;
    }

    /** Returns the figures by name. */
    Map<String, Double> measure(Work meanwhile) throws InterruptedException {
        Map<String, Double> before = counters();
        Instant start = Instant.now();
        meanwhile.run();
        double seconds = Duration.between(start, Instant.now()).toMillis() / 1e3;
        Map<String, Double> rates = counters();
        rates.replaceAll((name, count) -> (count - before.get(name)) / seconds);
        rates.forEach((name, rate) -> report("%s: %.3f", name, rate));
        reportMemory();
        return rates;
    }

    void reportMemory() {
        report(
                "RSS in MB: %s",
                services.entrySet().stream()
                        .map(service -> service.getKey() + " "
                                + Processes.megabytes(service.getValue().pid(), "Rss"))
                        .collect(joining(", ")));
    }

    private Map<String, Double> counters() {
        Map<String, Double> counters = new LinkedHashMap<>();
        counters.put(
                "requests a second and job",
                fleet.requests() / (double) fleet.jobs().size());
        counters.put(
                "signals a second and job",
                pollerApi.metric("tidewatch_poller_plugin_signals_total")
                        / fleet.jobs().size());
        counters.put("events a second", pollerApi.metric("tidewatch_poller_events_total"));
        counters.put(
                "rows written a second",
                Double.valueOf(rig.sql("SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables")
                        .get(0)));
        counters.put(
                "checkpoints a second",
                Double.valueOf(
                        rig.sql("SELECT count(*) FROM notification.snapshot").get(0)));
        counters.put(
                "bytes of write-ahead log a second",
                Double.valueOf(rig.sql("SELECT pg_current_wal_lsn() - '0/0'").get(0)));
        counters.put("bytes in Kafka a second", bytesInKafka());
        cpuSeconds().forEach((name, seconds) -> counters.put("cores, " + name, seconds));
        return counters;
    }

    private double bytesInKafka() {
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", rig.stores.kafka().bootstrapServers()))) {
            List<Integer> brokers = await(admin.describeCluster().nodes()).stream()
                    .map(Node::id)
                    .toList();
            return await(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
                    .flatMap(directories -> directories.values().stream())
                    .flatMap(directory -> directory.replicaInfos().entrySet().stream())
                    .filter(partition -> partition.getKey().topic().startsWith(rig.topics.prefix()))
                    .mapToLong(partition -> partition.getValue().size())
                    .sum();
        }
    }

    private static <T> T await(KafkaFuture<T> reply) {
        return reply.toCompletionStage().toCompletableFuture().join();
    }

    /** So far, by process. */
    Map<String, Double> cpuSeconds() {
        Map<String, Double> seconds = new LinkedHashMap<>();
        services.forEach((name, service) -> seconds.put(
                name,
                Processes.cpuSeconds(Stream.of(ProcessHandle.of(service.pid()).orElseThrow()))));
        seconds.put("Kafka", Processes.cpuSeconds(Stores.processes(rig.stores.kafka())));
        seconds.put("PostgreSQL", Processes.cpuSeconds(Stores.processes(rig.stores.postgres())));
        seconds.put("this benchmark", Processes.cpuSeconds(Stream.of(ProcessHandle.current())));
        return seconds;
    }

    @Override
    public void close() {
        if (plugin != null) {
            plugin.stop();
        }
        if (broker != null) {
            broker.close();
        }
        rig.close();
        fleet.close();
    }
}
