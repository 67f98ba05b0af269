package io.tidewatch.notification.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.tidewatch.database.Database;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.service.Publisher;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** Asks the archive service to check storage. Any replica may consume the answers, so they are read from the database. */
@Singleton
public record RestoreChecks(Database database, Publisher publisher, Supplier<JobBrokers> brokers, Clock clock) {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);
    private static final Duration TIMEOUT = Duration.ofSeconds(6);

    /** It does not wait for the answers. */
    public void request(Collection<UUID> runIds) {
        if (!runIds.isEmpty()) {
            send(handle -> new RunStore(handle).byId(runIds), false);
        }
    }

    /** By run id. Nobody waits for these. */
    public void watch(Map<UUID, CheckRequested.Watch> watches) {
        if (!watches.isEmpty()) {
            database.read(handle -> CheckRequests.about(
                            handle, new RunStore(handle).byId(watches.keySet()), brokers.get(), false, clock.instant()))
                    .forEach(request -> publisher.offer(
                            request.withWatch(watches.get(request.run().runId())), request.id()));
        }
    }

    /** Never from an earlier answer: its files may have been deleted since. */
    public RestorePoint checkNow(Run run) {
        Map<UUID, CheckAnswered> answers = ask(List.of(run), false, TIMEOUT);
        return database.read(handle -> requireNonNull(
                new CheckStore(handle).restorePoints(List.of(run), answers).get(run.id())));
    }

    /** By run id. It stops waiting once no further answer has come for {@code timeout}. */
    public Map<UUID, CheckAnswered> ask(Collection<Run> runs, boolean survey, Duration timeout) {
        Set<UUID> open = send(handle -> runs, survey);
        Map<UUID, CheckAnswered> answers = new HashMap<>();
        Instant deadline = clock.instant().plus(timeout);
        while (!open.isEmpty() && clock.instant().isBefore(deadline)) {
            LockSupport.parkNanos(POLL_INTERVAL.multipliedBy(survey ? 10 : 1).toNanos());
            for (CheckAnswered answer : database.read(handle -> new CheckStore(handle).answersTo(open))) {
                open.remove(answer.requestId());
                answers.put(answer.runId(), answer);
                deadline = clock.instant().plus(timeout);
            }
        }
        return answers;
    }

    private Set<UUID> send(Function<Handle, Collection<Run>> runs, boolean survey) {
        List<CheckRequested> requests = database.transactionByIndex(
                handle -> CheckRequests.about(handle, runs.apply(handle), brokers.get(), survey, clock.instant()));
        requests.forEach(request -> publisher.offer(request, request.id()));
        return requests.stream().map(CheckRequested::id).collect(toCollection(HashSet::new));
    }
}
