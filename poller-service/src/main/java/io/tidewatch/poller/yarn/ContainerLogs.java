package io.tidewatch.poller.yarn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.comparingInt;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.LogTail;
import io.tidewatch.events.LogsRequested;
import io.tidewatch.events.Text;
import io.tidewatch.http.Endpoint;
import io.tidewatch.poller.source.FailedWorker;
import io.tidewatch.poller.source.FoundLogs;
import io.tidewatch.replies.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the ends of an application's logs from its NodeManagers, or else from the log server. Our Kerberos tickets go
 * there, so each address is from the ResourceManager or the Hadoop profile, and never from a job or a redirect.
 *
 * @param nodeUrl makes a URL of a NodeManager's {@code host:port}
 */
record ContainerLogs(
        List<String> managers, UnaryOperator<String> nodeUrl, Nodes nodes, Optional<String> logServer, Web web) {
    private static final int MAX_REPLY_BYTES = 4 << 20;
    private static final int MAX_NODES_ON_A_HOST = 3;
    private static final String VIEW_RIGHTS =
            "Tidewatch's user must be in the application's yarn.view.acls, or in yarn.admin.acl";
    private static final Pattern CONTAINER = Pattern.compile("container_(?:e\\d+_)?(\\d+_\\d+)_\\d+_\\d+");
    private static final Pattern HEADER_END = Pattern.compile("Log ?Contents:\\n");
    private static final String TRAILER = "End of LogType:";

    interface Nodes {
        List<String> on(String host) throws IOException;
    }

    interface Web {
        Endpoint.Response get(String server, String path, int maxBytes) throws IOException;
    }

    private record Attempt(int number, String container, String node, boolean exited) {}

    void fetch(LogsRequested request, FoundLogs found) {
        String application = request.cluster().id();
        boolean spark = request.cluster().engine().equals(Cluster.SPARK);
        String master = spark ? FoundLogs.DRIVER : FoundLogs.JOB_MANAGER;
        List<String> files = spark ? List.of("stdout", "stderr") : filesOf("jobmanager");
        found.attempt(master, () -> {
            for (Attempt attempt : wanted(attempts(application), request.crashed())) {
                String title = master + ", attempt " + attempt.number();
                found.attempt(
                        title,
                        () -> read(attempt.container(), List.of(nodeUrl.apply(attempt.node())), files)
                                .forEach((file, text) -> found.add(title, file, attempt.exited(), text)));
            }
        });
        FailedWorker.of(request)
                .filter(worker -> isOf(application, worker.id()))
                .ifPresent(worker -> found.attempt(worker.title(), () -> {
                    List<String> near =
                            worker.host().isPresent() ? nodes.on(worker.host().get()) : List.of();
                    read(worker.id(), near, filesOf("taskmanager"))
                            .forEach((file, text) -> found.add(worker.title(), file, false, text));
                }));
    }

    /** What the JVM itself says, and what a program prints, is not in the log. */
    private static List<String> filesOf(String process) {
        return List.of(process + ".log", process + ".out", process + ".err");
    }

    private static boolean isOf(String application, String container) {
        Matcher id = CONTAINER.matcher(container);
        return id.matches() && application.equals("application_" + id.group(1));
    }

    /** The last. After a crash, one that has only just begun does not say why. */
    private static List<Attempt> wanted(List<Attempt> attempts, boolean crashed) throws IOException {
        if (attempts.isEmpty()) {
            throw new IOException("it never had a container, or YARN's ACLs hide that");
        }
        int count = crashed && !attempts.get(attempts.size() - 1).exited() ? 2 : 1;
        return attempts.subList(Math.max(0, attempts.size() - count), attempts.size());
    }

    /** Only the REST API still knows the node of a container that has ended. A standby answers with a redirect. */
    private List<Attempt> attempts(String application) throws IOException {
        List<String> refusals = new ArrayList<>();
        for (String manager : managers) {
            try {
                Endpoint.Response reply =
                        web.get(manager, "/ws/v1/cluster/apps/" + application + "/appattempts", MAX_REPLY_BYTES);
                if (reply.status() == 200) {
                    return attemptsIn(reply.body());
                }
                refusals.add(manager + " answers HTTP " + reply.status());
            } catch (IOException e) {
                refusals.add(manager + ": " + Text.reason(e));
            }
        }
        throw new IOException(String.join(". ", refusals));
    }

    private static List<Attempt> attemptsIn(byte[] body) {
        return Reply.parse(body)
                .at("/appAttempts/appAttempt")
                .valueStream()
                .map(attempt -> new Attempt(
                        attempt.path("id").asInt(),
                        attempt.path("containerId").asText(),
                        attempt.path("nodeHttpAddress").asText(),
                        attempt.path("finishedTime").asLong() > 0))
                .filter(attempt -> CONTAINER.matcher(attempt.container()).matches())
                .sorted(comparingInt(Attempt::number))
                .toList();
    }

    /** By file, from the first server that has any. One that does not answer is asked only once. */
    private Map<String, String> read(String container, List<String> near, List<String> files) throws IOException {
        List<String> refusals = new ArrayList<>();
        List<String> servers = Stream.concat(
                        near.stream().limit(MAX_NODES_ON_A_HOST).map(node -> node + "/ws/v1/node"), logServer.stream())
                .toList();
        for (String server : servers) {
            Map<String, String> texts = new LinkedHashMap<>();
            try {
                for (String file : files) {
                    String path = "/containerlogs/" + container + "/" + file + "?size=-" + LogTail.BYTES;
                    contents(web.get(server, path, MAX_REPLY_BYTES)).ifPresent(text -> texts.put(file, text));
                }
                refusals.add(server + " does not have it");
            } catch (IOException e) {
                refusals.add(server + ": " + Text.reason(e));
            }
            if (!texts.isEmpty()) {
                return texts;
            }
        }
        if (logServer.isEmpty()) {
            refusals.add("The Hadoop profile has no yarn.log.server.web-service.url");
        }
        throw new IOException(String.join(". ", refusals));
    }

    /** Empty for a file that is empty or not there. A NodeManager then redirects to its log server, if it has one. */
    private static Optional<String> contents(Endpoint.Response reply) throws IOException {
        if (reply.status() >= 400 && reply.status() != 404) {
            // A NodeManager refuses a user with 500.
            throw new IOException("HTTP " + reply.status() + ". " + VIEW_RIGHTS);
        }
        // One character for each byte.
        String body = new String(reply.body(), ISO_8859_1);
        Matcher header = HEADER_END.matcher(body);
        int end = reply.status() == 200 && header.find() ? body.indexOf(TRAILER, header.end()) : -1;
        if (end < 0) {
            return Optional.empty();
        }
        LogTail tail = new LogTail();
        tail.add(Arrays.copyOfRange(reply.body(), header.end(), end));
        return Optional.of(tail.text());
    }
}
