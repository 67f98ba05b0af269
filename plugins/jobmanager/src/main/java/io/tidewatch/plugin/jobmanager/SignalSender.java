package io.tidewatch.plugin.jobmanager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts signals on a daemon thread of its own. Its caller never waits, and its memory is bounded. */
final class SignalSender {
    private static final Logger LOG = LoggerFactory.getLogger(SignalSender.class);

    private static final int MAX_WAITING = 500;
    private static final int TIMEOUT_MS = 2_000;
    private static final long RETRY_PAUSE_NS = SECONDS.toNanos(1);

    /** By then, polling has found what the signal says. */
    private static final long MAX_AGE_NS = SECONDS.toNanos(30);

    private final URL url;
    private final String token;
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            1,
            1,
            0,
            NANOSECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            SignalSender::daemon,
            new ThreadPoolExecutor.DiscardOldestPolicy());

    private String lastProblem = "";

    /** Throws {@link IllegalArgumentException} with a message for the JobManager's log. */
    SignalSender(String url, String token, String cluster) {
        if (!url.matches("https?://[^?#]+") || !token.matches("[!-~]+")) {
            throw new IllegalArgumentException(SignalEnricherFactory.PREFIX
                    + "url must be like http://tidewatch-poller:8080/plugin/SOURCE, and .token must be set");
        }
        try {
            this.url = URI.create(url + "?cluster=" + URLEncoder.encode(cluster, "UTF-8"))
                    .toURL();
        } catch (IOException e) {
            throw new IllegalArgumentException(SignalEnricherFactory.PREFIX + "url is not a URL", e);
        }
        this.token = token;
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "tidewatch-plugin");
        thread.setDaemon(true);
        return thread;
    }

    /** It is sent again while the poller is down or busy. */
    void send(Signal signal) {
        long deadline = System.nanoTime() + MAX_AGE_NS;
        thread.execute(() -> {
            while (System.nanoTime() - deadline < 0 && !post(signal)) {
                LockSupport.parkNanos(RETRY_PAUSE_NS);
            }
        });
    }

    /** Sent once, and only if no signal waits: each of those counts as a heartbeat too. */
    void sendHeartbeat(Signal heartbeat) {
        if (thread.getQueue().isEmpty()) {
            thread.execute(() -> post(heartbeat));
        }
    }

    /** Does not wait. What is queued is still sent, if the process lives long enough. */
    void close() {
        thread.shutdown();
    }

    /** Returns false if another attempt may help. */
    private boolean post(Signal signal) {
        try {
            int status = post(signal.toJson().getBytes(UTF_8));
            logChange(status / 100 == 2 ? "" : "it answers " + status + meaning(status));
            return status != 429 && status < 500;
        } catch (IOException e) {
            logChange(e.toString());
            return false;
        } catch (RuntimeException e) {
            logChange(e.getClass().getName());
            return true;
        }
    }

    private int post(byte[] body) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.openConnection();
        connection.setConnectTimeout(TIMEOUT_MS);
        connection.setReadTimeout(TIMEOUT_MS);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Authorization", "Bearer " + token);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(body);
        }
        int status = connection.getResponseCode();
        // An answer without a body leaves the connection open for the next signal.
        if (status != HttpURLConnection.HTTP_NO_CONTENT) {
            connection.disconnect();
        }
        return status;
    }

    private static String meaning(int status) {
        switch (status) {
            case HttpURLConnection.HTTP_UNAUTHORIZED:
                return ": the token is not the source's plugin.token";
            case HttpURLConnection.HTTP_NOT_FOUND:
                return ": the URL names no source that has a plugin.token";
            case HttpURLConnection.HTTP_CONFLICT:
                return ": the source does not list this cluster yet";
            default:
                return "";
        }
    }

    private void logChange(String problem) {
        if (problem.equals(lastProblem)) {
            return;
        }
        lastProblem = problem;
        if (problem.isEmpty()) {
            LOG.info("Tidewatch takes signals again");
        } else {
            LOG.warn("Cannot signal Tidewatch at {}:{}{}: {}", url.getHost(), url.getPort(), url.getFile(), problem);
        }
    }
}
