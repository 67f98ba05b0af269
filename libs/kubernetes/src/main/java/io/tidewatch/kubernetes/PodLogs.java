package io.tidewatch.kubernetes;

import static java.util.Comparator.comparing;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.LogTail;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the ends of the logs of one cluster's pods. It blocks. */
public final class PodLogs {
    private static final String COMPONENT = "component";
    private static final int LINES = 1_000;

    /** The API's own limitBytes would cut off the end, and keep the start. */
    private static final int MAX_BYTES = 64 << 20;

    /** {@code exited} if the container that wrote it no longer runs. */
    public record Log(String name, boolean exited, String text) {}

    private final KubernetesClient client;
    private final Deployment deployment;
    private final Duration timeout;

    PodLogs(KubernetesClient client, Deployment deployment, Duration timeout) {
        this.client = client;
        this.deployment = deployment;
        this.timeout = timeout;
    }

    /** Returns false if it has no pod. Of several, the oldest of those that restarted most is the likeliest to have led. */
    public boolean ofJobManager(boolean crashed, Consumer<Log> reader) throws IOException {
        List<Pod> pods = pods("jobmanager", Map.of());
        // It may have crashed since the cluster was last listed.
        Crashes known = deployment.crashes();
        Crashes now = PodCrashes.after(known, pods, Instant.EPOCH);
        return read(
                pods.stream().min(comparing((Pod pod) -> -restarts(pod)).thenComparing(ClusterResources::createdAt)),
                crashed || (known != null && now != null && now.count() > known.count()),
                reader);
    }

    /** Returns false if the pod is gone. An operator gives the next driver's pod the same name. */
    public boolean ofDriver(Consumer<Log> reader) throws IOException {
        return read(
                client
                        .pods()
                        .inNamespace(deployment.namespace())
                        .withField("metadata.name", deployment.driverPod())
                        .list()
                        .getItems()
                        .stream()
                        .filter(pod -> new DriverPod(pod).is(deployment))
                        .findFirst(),
                false,
                reader);
    }

    /** Returns false if the cluster has no such pod. Its id is the pod's name, or else starts with the pod's address. */
    public boolean ofTaskManager(String id, Consumer<Log> reader) throws IOException {
        Map<String, String> field = id.contains(":")
                ? Map.of("status.podIP", id.substring(0, id.indexOf(':')))
                : Map.of("metadata.name", id);
        return read(pods("taskmanager", field).stream().findFirst(), true, reader);
    }

    /** They have the labels by which the cluster's Service finds its JobManager, with their own component. */
    private List<Pod> pods(String component, Map<String, String> fields) {
        Map<String, String> labels = new HashMap<>(Stream.of(deployment.name() + "-rest", deployment.name())
                .flatMap(name -> client
                        .services()
                        .inNamespace(deployment.namespace())
                        .withField("metadata.name", name)
                        .list()
                        .getItems()
                        .stream())
                .map(service -> service.getSpec().getSelector())
                .filter(selector -> !selector.isEmpty())
                .findFirst()
                .orElse(Map.of()));
        labels.put(COMPONENT, component);
        // The component alone would also select the pods of other clusters.
        return labels.size() == 1
                ? List.of()
                : client.pods()
                        .inNamespace(deployment.namespace())
                        .withLabels(labels)
                        .withFields(fields)
                        .list()
                        .getItems();
    }

    private static int restarts(Pod pod) {
        return PodCrashes.mainContainer(pod).map(PodCrashes::restarts).orElse(-1);
    }

    private boolean read(Optional<Pod> pod, boolean withPrevious, Consumer<Log> reader) throws IOException {
        if (pod.isEmpty()) {
            return false;
        }
        String name = pod.get().getMetadata().getName();
        ContainerStatus container = PodCrashes.mainContainer(pod.get())
                .orElseThrow(() -> new IOException("pod " + name + " has not started"));
        // While a container waits for its restart, its log is still that of the last one.
        boolean runs = container.getState() != null && container.getState().getRunning() != null;
        if (runs && withPrevious && PodCrashes.restarts(container) > 0) {
            reader.accept(new Log("previous log of pod " + name, true, tail(name, container.getName(), true)));
        }
        reader.accept(new Log("log of pod " + name, !runs, tail(name, container.getName(), false)));
        return true;
    }

    /** The client's own way to read a log has no limit on its size, and waits for the pod to be ready. */
    private String tail(String pod, String container, boolean previous) throws IOException {
        String url = URLUtils.join(
                        client.getMasterUrl().toString(),
                        "api/v1/namespaces",
                        deployment.namespace(),
                        "pods",
                        pod,
                        "log")
                + "?container=" + container + "&tailLines=" + LINES + "&previous=" + previous;
        LogTail tail = new LogTail();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        HttpClient http = client.getHttpClient();
        CompletableFuture<HttpResponse<AsyncBody>> reply = http.consumeBytes(
                http.newHttpRequestBuilder()
                        .uri(url)
                        .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                        .build(),
                (pieces, body) -> {
                    for (ByteBuffer piece : pieces) {
                        byte[] bytes = new byte[piece.remaining()];
                        piece.get(bytes);
                        if (tail.add(bytes) > MAX_BYTES) {
                            status.completeExceptionally(
                                    new IOException("its last lines are larger than " + (MAX_BYTES >> 20) + " MB"));
                            return;
                        }
                    }
                    body.consume();
                });
        CompletableFuture<?> unused = reply.thenCompose(response -> {
                    response.body().consume();
                    return response.body().done().thenApply(done -> status.complete(response.code()));
                })
                .exceptionally(status::completeExceptionally);
        try {
            return textOrRefusal(status.get(timeout.toMillis(), TimeUnit.MILLISECONDS), tail);
        } catch (TimeoutException e) {
            throw new IOException("no whole reply within " + timeout.toMillis() + " ms");
        } catch (ExecutionException e) {
            throw new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } finally {
            unused = reply.thenAccept(response -> response.body().cancel());
        }
    }

    private String textOrRefusal(int status, LogTail tail) throws IOException {
        return switch (status) {
            case 200, 204 -> tail.text();
            case 400 -> throw new IOException("its container has not started");
            case 403 -> throw new IOException("Tidewatch needs the right to get pods/log in " + deployment.namespace());
            case 404 -> throw new IOException("its pod is gone");
            default -> throw new IOException("Kubernetes answers HTTP " + status);
        };
    }
}
