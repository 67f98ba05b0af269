package io.tidewatch.cli.up;

import static java.util.stream.Collectors.joining;

import io.tidewatch.cli.CommandException;
import io.tidewatch.cli.Terminal;
import io.tidewatch.stack.Server;
import io.tidewatch.stack.StartException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Starts servers in groups, restarts any that exits, and stops all on SIGINT or SIGTERM. */
public final class Supervisor {
    private static final Duration MAX_BACKOFF = Duration.ofSeconds(30);
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(20);

    private final Terminal terminal;
    private final Deque<List<Server>> groups = new ArrayDeque<>();
    private final List<Runnable> afterStopActions = new ArrayList<>();
    private final CountDownLatch stopping = new CountDownLatch(1);

    Supervisor(Terminal terminal) {
        this.terminal = terminal;
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
    }

    /** Starts the servers in parallel, and returns when all are ready. */
    public void start(List<Server> group) {
        startTogether(List.of(group));
    }

    /** The same for several groups, which later stop in reverse order. */
    void startTogether(List<List<Server>> together) {
        List<Server> all = together.stream().flatMap(List::stream).toList();
        if (all.isEmpty()) {
            return;
        }
        terminal.note("Starting " + all.stream().map(Server::name).collect(joining(", ")) + "...");
        runIgnoringShutdownErrors(() -> {
            synchronized (this) {
                together.forEach(groups::push);
                all.forEach(this::launch);
            }
            all.forEach(this::awaitReady);
        });
    }

    /** There is no limit: a slow machine, or an outside Kafka that comes late, is no reason to give up. */
    private void awaitReady(Server server) {
        Optional<String> lastWords = server.awaitReady(PROGRESS_INTERVAL);
        while (lastWords.isPresent()) {
            terminal.note("Still waiting for " + server.name() + ". Its last log line: " + lastWords.get());
            lastWords = server.awaitReady(PROGRESS_INTERVAL);
        }
    }

    /** Runs after all servers have stopped. */
    public synchronized void afterStop(Runnable action) {
        afterStopActions.add(action);
    }

    /** If the work fails because of a shutdown, this reports nothing and waits for the process to exit. */
    public void runIgnoringShutdownErrors(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            // Ctrl-C also reaches the child processes, possibly before it reaches this one.
            while (awaitStop(Duration.ofMillis(300))) {
                LockSupport.park();
            }
            throw e;
        }
    }

    void watch(Runnable alsoCheck) {
        Duration backoff = Duration.ofSeconds(1);
        while (!awaitStop(backoff)) {
            alsoCheck.run();
            List<Server> ended =
                    servers().stream().filter(server -> !server.isAlive()).toList();
            if (ended.isEmpty() || awaitStop(Duration.ofMillis(300))) {
                backoff = Duration.ofSeconds(1);
                continue;
            }
            ended.forEach(this::restart);
            backoff = Collections.min(List.of(backoff.multipliedBy(2), MAX_BACKOFF));
        }
    }

    private void restart(Server server) {
        terminal.note(server.name() + " exited. Restarting it.");
        try {
            launch(server);
        } catch (StartException e) {
            terminal.note(String.valueOf(e.getMessage()));
        }
    }

    private synchronized void launch(Server server) {
        if (stopping.getCount() == 0) {
            throw new StartException("stopped before " + server.name() + " could start");
        }
        server.close();
        server.start();
    }

    private synchronized List<Server> servers() {
        return groups.stream().flatMap(List::stream).toList();
    }

    private boolean awaitStop(Duration limit) {
        try {
            return stopping.await(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("interrupted", e);
        }
    }

    void stop() {
        stopping.countDown();
        synchronized (this) {
            while (!groups.isEmpty()) {
                groups.pop().stream()
                        .map(server -> CompletableFuture.runAsync(server::close, task -> new Thread(task).start()))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
            afterStopActions.forEach(Runnable::run);
            afterStopActions.clear();
        }
    }
}
