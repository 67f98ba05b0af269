package io.tidewatch.kubernetes;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.kubernetes.ResourceWatch.Need;
import io.tidewatch.settings.SettingsException;
import io.tidewatch.settings.SourceSettings;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One source's view of a Kubernetes cluster. It only lists, watches and reads logs. */
public final class Kubernetes implements AutoCloseable {
    private static final String FLINK_SERVICES = "type in (flink-native-kubernetes,flink-standalone-kubernetes)";

    private final String source;
    private final SourceSettings settings;
    private final KubernetesClient client;
    private final List<ResourceWatch<Service>> services = new ArrayList<>();
    private final List<ResourceWatch<Pod>> pods;
    private final List<ResourceWatch<Pod>> driverPods;
    private final Drivers drivers;
    private final List<ResourceWatch<GenericKubernetesResource>> deployments;
    private final List<ResourceWatch<GenericKubernetesResource>> sessionJobs;

    /** Throws {@link SettingsException} for a kubeconfig that cannot be used. It asks nothing yet. */
    public Kubernetes(String source, SourceSettings settings) {
        this.source = source;
        this.settings = settings;
        this.client = new KubernetesClientBuilder()
                .withConfig(config(source, settings))
                .build();
        Stream.concat(Stream.of(FLINK_SERVICES), settings.selector().stream())
                .forEach(selector -> services.addAll(watch("services", Need.ALWAYS, client.services(), selector)));
        this.pods = watch("pods", Need.ALWAYS, client.pods(), "component=jobmanager");
        this.driverPods = watch("pods", Need.ALWAYS, client.pods(), DriverPod.SELECTOR);
        this.drivers = new Drivers(source, settings);
        this.deployments = watchOperators("FlinkDeployment", "flinkdeployments", Need.IF_INSTALLED);
        // A role that was written for 0.1.0 lacks this right.
        this.sessionJobs = watchOperators("FlinkSessionJob", "flinksessionjobs", Need.IF_ALLOWED);
    }

    private List<ResourceWatch<GenericKubernetesResource>> watchOperators(String kind, String plural, Need need) {
        ResourceDefinitionContext definition = new ResourceDefinitionContext.Builder()
                .withGroup("flink.apache.org")
                .withVersion("v1beta1")
                .withKind(kind)
                .withPlural(plural)
                .withNamespaced(true)
                .build();
        return settings.operator()
                ? watch(plural + ".flink.apache.org", need, client.genericKubernetesResources(definition), "")
                : List.of();
    }

    private static Config config(String source, SourceSettings settings) {
        try {
            Config config = settings.kubeconfig()
                    .map(file -> Config.fromKubeconfig(file.toFile()))
                    .orElseGet(() -> Config.autoConfigure(null));
            // ResourceWatch does the retries, and reports the failure meanwhile.
            config.setWatchReconnectLimit(0);
            config.setRequestRetryBackoffLimit(0);
            config.setRequestTimeout((int) settings.timeout().toMillis());
            return config;
        } catch (KubernetesClientException | IllegalArgumentException e) {
            // Its message may quote the file, which holds credentials.
            throw new SettingsException(
                    "tidewatch.sources." + source + ".kubeconfig is missing, or is not a kubeconfig");
        }
    }

    private <T extends HasMetadata> List<ResourceWatch<T>> watch(
            String kind, Need need, MixedOperation<T, ?, ?> all, String selector) {
        return settings.namespaces()
                .map(names -> names.stream()
                        .map(name -> new ResourceWatch<T>(
                                kind + " in " + name,
                                need,
                                all.inNamespace(name).withLabelSelector(selector)))
                        .toList())
                .orElseGet(() -> List.of(new ResourceWatch<T>(
                        kind + " in all namespaces", need, all.inAnyNamespace().withLabelSelector(selector))));
    }

    /**
     * Blocks while a watch begins. The message of a failure names every missing right.
     *
     * @param known the clusters of the last listing, by id
     */
    public synchronized List<Cluster> clusters(Map<String, Cluster> known, Instant now) throws IOException {
        Set<String> faults = new LinkedHashSet<>();
        ClusterResources resources = new ClusterResources(
                current(services, faults, now),
                current(pods, faults, now),
                deleted(pods),
                current(deployments, faults, now),
                current(sessionJobs, faults, now));
        List<Pod> ofDrivers = current(driverPods, faults, now);
        if (!faults.isEmpty()) {
            warning().ifPresent(faults::add);
            throw new IOException(String.join(". ", faults));
        }
        return Stream.concat(
                        resources.clusters(source, settings, known, now).stream(),
                        drivers.clusters(ofDrivers, known.keySet(), now).stream())
                .toList();
    }

    /** For a cluster that the last listing no longer had. */
    public synchronized Ending endingOf(Deployment gone, Instant now) {
        if (gone.driverPod() != null) {
            return Drivers.endingOf(gone, current(driverPods, new HashSet<>(), now), deleted(driverPods), now);
        }
        return PodExit.of(
                gone,
                Stream.concat(current(pods, new HashSet<>(), now).stream(), deleted(pods).stream())
                        .toList(),
                now);
    }

    private static List<Pod> deleted(List<ResourceWatch<Pod>> watches) {
        return watches.stream().flatMap(watch -> watch.deleted().stream()).toList();
    }

    /** It asks nothing yet, and needs no watch. */
    public PodLogs logsOf(Cluster cluster) {
        return new PodLogs(client, requireNonNull(cluster.deployment(), "it is not in Kubernetes"), settings.timeout());
    }

    /** What the last listing had to leave out, and why. */
    public synchronized Optional<String> warning() {
        return sessionJobs.stream()
                .flatMap(watch -> watch.refusal().stream())
                .reduce((one, other) -> one + ". " + other)
                .map(rights -> "FlinkSessionJobs are not watched. " + rights);
    }

    private static <T extends HasMetadata> List<T> current(
            List<ResourceWatch<T>> watches, Set<String> faults, Instant now) {
        List<T> all = new ArrayList<>();
        for (ResourceWatch<T> watch : watches) {
            try {
                all.addAll(watch.current(now));
            } catch (IOException e) {
                faults.add(String.valueOf(e.getMessage()));
            }
        }
        return all;
    }

    @Override
    public synchronized void close() {
        Stream.of(services, pods, driverPods, deployments, sessionJobs)
                .flatMap(List::stream)
                .forEach(ResourceWatch::close);
        client.close();
    }
}
