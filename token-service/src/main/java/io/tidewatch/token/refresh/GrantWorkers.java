package io.tidewatch.token.refresh;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import io.smallrye.common.annotation.Identifier;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Topic;
import io.tidewatch.hadoop.HadoopProfiles;
import io.tidewatch.hadoop.TokenFile;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.service.GroupMember;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Threads;
import io.tidewatch.service.Topics;
import io.tidewatch.settings.Configuration;
import io.tidewatch.settings.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/**
 * Starts one worker for each grant. A grant belongs to the replica that is assigned its partition of the tokens topic.
 */
@Readiness
@Singleton
@Identifier("grant-workers")
final class GrantWorkers extends GroupMember {
    private final Map<String, GrantWorker> workers = new ConcurrentHashMap<>();
    private final Map<String, Map<String, String>> keysByGrant = new HashMap<>();
    private final Set<Integer> partitions = ConcurrentHashMap.newKeySet();
    private final CurrentSettings settings;
    private final MeterRegistry metrics;
    private final Topics topics;
    private final Clock clock;
    private final Publisher publisher;
    private final HadoopProfiles profiles;
    private CompletableFuture<Void> lastHeartbeat = CompletableFuture.completedFuture(null);

    GrantWorkers(CurrentSettings settings, Topics topics, Publisher publisher, Clock clock, MeterRegistry metrics) {
        super("token services");
        this.topics = topics;
        this.publisher = publisher;
        this.clock = clock;
        this.settings = settings;
        this.metrics = metrics;
        this.profiles = new HadoopProfiles(settings.part(Settings::hadoop).get(), System.getenv());
    }

    void start(@Observes StartupEvent event) {
        settings.follow(this::apply);
    }

    /** A grant whose keys are the same keeps its worker. */
    private synchronized void apply(Configuration next) {
        for (String name : List.copyOf(workers.keySet())) {
            if (!next.keysUnder("grants." + name).equals(keysByGrant.get(name))) {
                requireNonNull(workers.remove(name)).stop();
            }
        }
        next.settings()
                .grants()
                .forEach((name, grant) -> workers.computeIfAbsent(name, unused -> {
                    keysByGrant.put(name, next.keysUnder("grants." + name));
                    TokenFile file = new TokenFile(profiles.theOne(grant.hadoop()), grant);
                    GrantWorker worker = new GrantWorker(name, file, publisher, clock, metrics);
                    Threads.start("grant " + name, worker::run);
                    return worker;
                }));
        updateOwnership();
    }

    @Incoming("grants")
    void ignore(ConsumerRecords<byte[], byte[]> records) {
        // Only the assignment matters. The state is in each grant's file.
    }

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> assigned) {
        assigned.forEach(partition -> partitions.add(partition.partition()));
        updateOwnership();
        super.onPartitionsAssigned(consumer, assigned);
    }

    @Override
    public void onPartitionsRevoked(Consumer<?, ?> consumer, Collection<TopicPartition> revoked) {
        revoked.forEach(partition -> partitions.remove(partition.partition()));
        updateOwnership();
    }

    private synchronized void updateOwnership() {
        workers.forEach((name, worker) -> worker.setOwned(!partitions.isEmpty()
                && partitions.contains(Topics.partitionOf(name, topics.partitions(Topic.TOKENS)))));
    }

    @Scheduled(every = "5s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    synchronized void sendHeartbeat() {
        workers.values().forEach(GrantWorker::publish);
        if (topics.exist() && lastHeartbeat.isDone()) {
            Instant now = clock.instant();
            lastHeartbeat = publisher.send(
                    new Heartbeat(Heartbeat.TOKEN, List.of(), now, settings.status()),
                    Stamp.unowned(Stamp.TOKENS, now));
        }
    }
}
