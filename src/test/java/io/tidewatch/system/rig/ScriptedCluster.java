package io.tidewatch.system.rig;

import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.tidewatch.sandbox.SandboxPorts;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/** A JobManager that a test steers. It is for scale and for faults; its replies are a real Flink 1.20's, filled in. */
public final class ScriptedCluster implements AutoCloseable {
    private static final Pattern JOB_ROUTE = Pattern.compile("/jobs/(\\w{32})(|/.*)");

    private final int port = SandboxPorts.free();
    private final String prefix;
    private final SSLContext tls;
    private final Map<String, ScriptedJob> jobs = new ConcurrentSkipListMap<>();
    private final Map<String, HttpHandler> overrides = new ConcurrentHashMap<>();
    private final Set<String> requestKinds = ConcurrentHashMap.newKeySet();
    private volatile String authorization;
    private HttpServer server;

    public ScriptedCluster() {
        this("", null);
    }

    public ScriptedCluster(String prefix, SSLContext tls) {
        this.prefix = prefix;
        this.tls = tls;
        start();
    }

    public String url() {
        return (tls == null ? "http" : "https") + "://127.0.0.1:" + port + prefix;
    }

    public void start() {
        server = Http.serve(port, tls, this::answer);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    public ScriptedJob submit(String name) {
        return add(new ScriptedJob(name));
    }

    /** A new run that is restored from the last checkpoint of {@code before}. */
    public ScriptedJob resubmit(ScriptedJob before) {
        return add(new ScriptedJob(before.name).restoredFrom(before.checkpointPath()));
    }

    public ScriptedJob add(ScriptedJob job) {
        jobs.put(job.id, job);
        return job;
    }

    /** As a JobManager without high availability does when it restarts. */
    public void forgetJobs() {
        jobs.clear();
    }

    public void demand(String header) {
        authorization = header;
    }

    public void override(String path, HttpHandler handler) {
        overrides.put(path, handler);
    }

    public void heal() {
        overrides.clear();
    }

    /** Each method and route that was asked for. */
    public Set<String> requestKinds() {
        return requestKinds;
    }

    private void answer(HttpExchange exchange) throws IOException {
        String full = exchange.getRequestURI().getPath();
        String path = full.startsWith(prefix) ? full.substring(prefix.length()) : "";
        requestKinds.add(exchange.getRequestMethod() + " " + path.replaceAll("\\w{32}", "ID"));
        Matcher route = JOB_ROUTE.matcher(path);
        ScriptedJob job = route.matches() ? jobs.get(route.group(1)) : null;
        HttpHandler override = overrides.get(path);
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            Http.reply(exchange, 401, "");
        } else if (override != null) {
            override.handle(exchange);
        } else if (path.equals("/jobs/overview")) {
            Http.reply(
                    exchange,
                    200,
                    jobs.values().stream().map(ScriptedJob::row).collect(joining(",", "{\"jobs\":[", "]}")));
        } else if (job == null) {
            Http.reply(exchange, 404, "{\"errors\":[\"Not found.\"]}");
        } else {
            Http.reply(
                    exchange,
                    200,
                    job.detail(route.group(2), exchange.getRequestURI().getQuery()));
        }
    }
}
