package io.tidewatch.poller.source;

import io.tidewatch.events.LogEnd;
import io.tidewatch.events.LogsFetched;
import io.tidewatch.events.Text;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Collects the answer to one request for logs. A log that cannot be had stops no other. */
public final class FoundLogs {
    public static final String JOB_MANAGER = "JobManager";
    public static final String DRIVER = "Driver";

    /** A request has its source's timeout. This also ends the wait for a client that a reload has closed. */
    private static final int MAX_WAIT_SECONDS = 120;

    private final Instant at;
    private final List<LogEnd> logs = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    /** The message of its failure is for people. */
    public interface Fetch {
        void run() throws IOException;
    }

    public FoundLogs(Instant at) {
        this.at = at;
    }

    public void attempt(String worker, Fetch fetch) {
        try {
            fetch.run();
        } catch (IOException | RuntimeException e) {
            problems.add("No log of " + worker + ": " + Text.reason(e));
        }
    }

    public void add(String worker, String file, boolean exited, String text) {
        if (!text.isBlank()) {
            logs.add(new LogEnd(worker, file, at, exited, text));
        }
    }

    public LogsFetched answerTo(UUID request) {
        return new LogsFetched(request, logs, problems, at);
    }

    /** Never call it on the loop. */
    public static <T> T await(Future<T> reply) throws IOException {
        try {
            return reply.toCompletionStage().toCompletableFuture().get(MAX_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }
}
