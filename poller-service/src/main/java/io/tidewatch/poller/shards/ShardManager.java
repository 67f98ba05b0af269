package io.tidewatch.poller.shards;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterDiscovered;
import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.ClusterRemoved;
import io.tidewatch.events.ContainersCounted;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.PluginSignalled;
import io.tidewatch.events.SettingsStatus;
import io.tidewatch.events.Text;
import io.tidewatch.poller.discovery.Sources;
import io.tidewatch.poller.engine.Engine;
import io.tidewatch.poller.flink.FlinkEngine;
import io.tidewatch.poller.loop.EventLoop;
import io.tidewatch.poller.source.Source;
import io.tidewatch.poller.spark.SparkEngine;
import io.tidewatch.poller.stall.ThreadDumpLimit;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.service.Topics;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Polls the clusters, and lists the sources, of the shards that this poller owns. Runs on the loop. */
@Singleton
public final class ShardManager {
    private static final Logger LOG = Logger.getLogger(ShardManager.class);

    private record RunningPoller(Cluster cluster, Engine.Watch watch) {}

    private final Supplier<SettingsStatus> settingsStatus;
    private final KafkaSender sender;
    private final EventLoop loop;
    private final Map<String, Engine> engines;

    private final Map<String, ClusterDiscovered> workList = new HashMap<>();
    /** The work list, indexed by source. */
    private final Map<String, Map<String, ClusterDiscovered>> bySource = new HashMap<>();

    private final Map<Integer, OwnedShard> owned = new HashMap<>();
    private final Map<String, RunningPoller> pollers = new HashMap<>();
    private final Map<String, SourceLister> listers = new HashMap<>();

    /** An outbox is kept after its shard is revoked, so that events buffered during a Kafka outage are still sent. */
    private final Map<Integer, Outbox> outboxes = new HashMap<>();

    private volatile Map<String, Source> sources = Map.of();
    private int count = 1;
    private boolean listing;

    ShardManager(CurrentSettings settings, Sources sources, KafkaSender sender, EventLoop loop) {
        Supplier<Duration> metricsInterval = settings.part(Settings::metricsInterval);
        this.engines = Map.of(
                Cluster.FLINK,
                        new FlinkEngine(
                                loop,
                                metricsInterval,
                                settings.part(ShardManager::pluginIntervals),
                                sender.failures(),
                                new ThreadDumpLimit(settings.part(ShardManager::sourcesWithThreadDumps))),
                Cluster.SPARK, new SparkEngine(loop, metricsInterval));
        this.settingsStatus = settings::status;
        this.sender = sender;
        this.loop = loop;
        loop.metrics().gaugeMapSize("tidewatch.poller.clusters", List.of(), pollers);
        settings.follow(configuration -> {
            Map<String, Source> next = sources.of(configuration);
            loop.execute(() -> use(next));
        });
        loop.execute(() -> tick(loop.now()));
    }

    private static Set<String> sourcesWithThreadDumps(Settings settings) {
        return settings.sources().entrySet().stream()
                .filter(source -> source.getValue().threadDumps())
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    private static Map<String, Duration> pluginIntervals(Settings settings) {
        return settings.sources().entrySet().stream()
                .collect(toMap(
                        Map.Entry::getKey, source -> source.getValue().plugin().pollInterval()));
    }

    /** The listed cluster of this source that its plugin calls {@code name}. A fixed URL has only one, whatever the name. */
    public Optional<String> clusterId(String source, String name) {
        return Stream.of(source, name, source + "/" + name)
                .filter(bySource.getOrDefault(source, Map.of())::containsKey)
                .findFirst();
    }

    /** Any thread may ask. */
    public Optional<Source> source(String name) {
        return Optional.ofNullable(sources.get(name));
    }

    /** Returns false if this poller does not own the cluster's shard. */
    public boolean offer(PluginSignalled signal) {
        Optional.ofNullable(pollers.get(signal.cluster()))
                .ifPresent(running -> running.watch().signalled(signal));
        return owned.containsKey(shardOf(signal.cluster()));
    }

    /** Only the clusters of a source that has changed are polled anew. */
    private void use(Map<String, Source> next) {
        Map<String, Source> before = sources;
        sources = next;
        before.forEach((name, source) -> {
            if (!source.equals(next.get(name))) {
                Optional.ofNullable(listers.remove(name)).ifPresent(SourceLister::stop);
                for (String id : entriesOf(name).keySet()) {
                    Optional.ofNullable(pollers.remove(id))
                            .ifPresent(running -> running.watch().stop());
                    reconcile(id);
                }
                loop.runBlocking(Executors.callable(source::close));
            }
        });
        reconcileListers();
    }

    void take(List<Outbox.Assignment> assignments, int shardCount) {
        count = shardCount;
        for (Outbox.Assignment assignment : assignments) {
            OwnedShard shard = new OwnedShard(
                    outboxes.computeIfAbsent(assignment.shard(), unused -> new Outbox(sender)), assignment);
            owned.put(assignment.shard(), shard);
            sendHeartbeat(assignment.shard(), shard, loop.now());
        }
        Set<Integer> taken = assignments.stream().map(Outbox.Assignment::shard).collect(toSet());
        workList.keySet().stream().filter(id -> taken.contains(shardOf(id))).forEach(this::reconcile);
        reconcileListers();
    }

    void release(List<Integer> shards) {
        shards.forEach(owned::remove);
        workList.keySet().stream().filter(id -> shards.contains(shardOf(id))).forEach(this::reconcile);
        reconcileListers();
    }

    /** The work list holds when things were first seen. A listing that did not know it would set those times back. */
    void beginListing() {
        if (!listing) {
            listing = true;
            reconcileListers();
        }
    }

    /** An empty value deletes the cluster. */
    void updateWorkList(Map<String, Optional<ClusterDiscovered>> changes) {
        changes.forEach((id, entry) -> {
            Optional.ofNullable(workList.remove(id))
                    .ifPresent(old -> entriesOf(old.cluster().source()).remove(id));
            entry.ifPresent(listed -> {
                workList.put(id, listed);
                entriesOf(listed.cluster().source()).put(id, listed);
            });
            reconcile(id);
        });
    }

    /** Starts or stops the cluster's poller. A new one publishes the cluster's whole state. */
    private void reconcile(String id) {
        OwnedShard shard = owned.get(shardOf(id));
        ClusterDiscovered entry = shard == null ? null : workList.get(id);
        RunningPoller running = pollers.get(id);
        if (running != null
                && (entry == null || entry.isOver() || !running.cluster().equals(entry.cluster()))) {
            running.watch().stop();
            pollers.remove(id);
        }
        if (shard != null && entry != null) {
            applyEntry(entry, shard);
        }
    }

    private void applyEntry(ClusterDiscovered entry, OwnedShard shard) {
        Cluster cluster = entry.cluster();
        Optional<Source> source = Optional.ofNullable(sources.get(cluster.source()));
        if (source.isEmpty() || entry.unwanted()) {
            LOG.warnf("Cluster %s is no longer watched: the settings no longer cover it", Text.oneLine(cluster.id()));
            shard.add(new ClusterRemoved(cluster, loop.now()));
            return;
        }
        if (entry.ending() != null) {
            shard.add(new ClusterEnded(cluster, entry.ending(), loop.now()));
            return;
        }
        if (entry.containers() > 0) {
            shard.add(new ContainersCounted(cluster, entry.containers(), loop.now()));
        }
        // A newer release may have listed an engine that this one does not know.
        Engine engine = engines.get(cluster.engine());
        if (engine != null && !pollers.containsKey(cluster.id())) {
            pollers.put(
                    cluster.id(),
                    new RunningPoller(
                            cluster, engine.watch(cluster, source.get().connection(cluster), shard)));
        }
    }

    private void tick(Instant due) {
        Instant now = loop.now();
        // A heartbeat says that the published state is current. After a long pause it is not, so skip this one.
        if (now.isBefore(due.plus(Heartbeat.INTERVAL))) {
            owned.forEach((number, shard) -> sendHeartbeat(number, shard, now));
        }
        Instant next = now.plus(Heartbeat.INTERVAL);
        loop.at(next, () -> tick(next));
    }

    private void sendHeartbeat(int number, OwnedShard shard, Instant now) {
        List<Heartbeat.BlindSpot> blindSpots = new ArrayList<>();
        boolean starting = false;
        for (String name : sources.keySet()) {
            if (shardOf(name) == number) {
                Optional<SourceLister> lister =
                        Optional.ofNullable(listers.get(name)).filter(SourceLister::hasTried);
                lister.flatMap(SourceLister::blindSpot).ifPresent(blindSpots::add);
                starting |= lister.isEmpty();
            }
        }
        shard.sendHeartbeat(blindSpots, starting, settingsStatus.get(), now);
    }

    private void reconcileListers() {
        sources.forEach((name, source) -> {
            if (!owned.containsKey(shardOf(name))) {
                Optional.ofNullable(listers.remove(name)).ifPresent(SourceLister::stop);
            } else if (listing && !listers.containsKey(name)) {
                SourceLister lister = new SourceLister(
                        name,
                        source,
                        Collections.unmodifiableMap(workList),
                        Collections.unmodifiableMap(entriesOf(name)),
                        sender,
                        loop);
                listers.put(name, lister);
                lister.listAndReschedule();
            }
        });
    }

    private Map<String, ClusterDiscovered> entriesOf(String source) {
        return bySource.computeIfAbsent(source, unused -> new HashMap<>());
    }

    private int shardOf(String key) {
        return Topics.partitionOf(key, count);
    }
}
