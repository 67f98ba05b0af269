package io.tidewatch.archive.checks;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tidewatch.archive.kafka.Brokers;
import io.tidewatch.archive.storage.Storage;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.CheckAnsweredBuilder;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.Event;
import io.tidewatch.events.Ids;
import io.tidewatch.events.KafkaData;
import io.tidewatch.events.RestorePoint;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Checks the queries of a Spark application in storage and in Kafka. Of several, the one that is worst off stands for the run. */
record QueryCheck(Storage storage, Brokers brokers, CheckRequested request, CheckRequested.Traces holder, Instant now) {
    private static final Comparator<KafkaData> WORST_LAST = comparing(KafkaData::losesRecords)
            .thenComparing(data -> data.status() == KafkaData.Status.UNCHECKED)
            .thenComparing(data -> requireNonNullElse(data.safeUntil(), Instant.MAX), Comparator.reverseOrder());
    private static final Comparator<DataChecked.Position> FURTHEST_BEHIND_LAST = comparing(DataChecked.Position::passed)
            .thenComparing(position -> requireNonNullElse(position.data().replayRecords(), 0L));

    /** The run, or else the earlier one, if it has queries. */
    static Optional<CheckRequested.Traces> holderIn(CheckRequested request) {
        return Stream.of(request.run(), request.earlier())
                .filter(run ->
                        run != null && run.queries() != null && !run.queries().isEmpty())
                .findFirst();
    }

    CompletableFuture<Event> answer() {
        List<QueryCheckpoint> all = requireNonNull(holder.queries()).stream()
                .map(query -> QueryCheckpoint.read(storage, query))
                .toList();
        List<QueryCheckpoint> ofKafka =
                all.stream().filter(found -> !found.kafka().isEmpty()).toList();
        CheckRequested.Watch watch = request.watch();
        if (watch != null && request.run().state().isLive()) {
            return dataOfALiveRun(ofKafka, watch.origin() != null);
        }
        CheckAnswered answer = restorePoint(all);
        return worst(
                        ofKafka.stream()
                                .map(found -> brokers.data(
                                        request.brokers(), found.kafka(), committedAt(found), watch == null)),
                        WORST_LAST)
                .thenApply(data -> answer.withData(data.orElse(
                        answer.snapshot() == null
                                ? null
                                : KafkaData.unchecked("Its checkpoint holds no offsets of Kafka."))));
    }

    private CheckAnswered restorePoint(List<QueryCheckpoint> all) {
        List<QueryCheckpoint> worstFirst = all.stream()
                .sorted(comparing(QueryCheckpoint::status).reversed())
                .toList();
        QueryCheckpoint worst = worstFirst.get(0);
        return CheckAnsweredBuilder.builder()
                .requestId(request.id())
                .runId(request.run().runId())
                .jobId(request.run().jobId())
                .runState(request.run().state())
                .requestedAt(request.requestedAt())
                .status(worst.status())
                .snapshot(worst.snapshot())
                .snapshotRunId(holder.runId())
                .reason((worst.status() == RestorePoint.Status.VERIFIED ? "State files are not checked. " : "")
                        + worstFirst.stream()
                                .map(found -> "Query " + found.query().name() + " " + found.reason() + ".")
                                .collect(joining(" ")))
                .uses(List.of())
                .checkedAt(now)
                .reported(request.run().snapshots())
                .build();
    }

    private CompletableFuture<Event> dataOfALiveRun(List<QueryCheckpoint> queries, boolean withOrigin) {
        CheckRequested.Traces run = request.run();
        CompletableFuture<Optional<KafkaData>> origin = worst(
                queries.stream()
                        .filter(unused -> withOrigin)
                        .flatMap(found -> found.resumed(storage).stream())
                        .map(resumed -> brokers.data(request.brokers(), resumed.kafka(), resumed.writtenAt(), false)),
                WORST_LAST);
        return worst(
                        queries.stream()
                                .map(found -> brokers.position(
                                        request.brokers(),
                                        Ids.of(
                                                "query",
                                                run.runId(),
                                                found.query().id()),
                                        found.kafka(),
                                        committedAt(found))),
                        FURTHEST_BEHIND_LAST)
                .thenCombine(
                        origin,
                        (position, resumed) -> new DataChecked(
                                run.runId(),
                                run.jobId(),
                                request.requestedAt(),
                                now,
                                position.orElse(null),
                                resumed.map(data -> new DataChecked.Origin(data, List.of()))
                                        .orElse(null),
                                List.of()));
    }

    private static Instant committedAt(QueryCheckpoint found) {
        return requireNonNull(found.snapshot()).completedAt();
    }

    private static <T> CompletableFuture<Optional<T>> worst(
            Stream<CompletableFuture<Optional<T>>> asked, Comparator<T> worstLast) {
        return asked.reduce(
                CompletableFuture.completedFuture(Optional.empty()),
                (one, other) -> one.thenCombine(
                        other,
                        (first, second) ->
                                Stream.concat(first.stream(), second.stream()).max(worstLast)));
    }
}
