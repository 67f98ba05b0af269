package io.tidewatch.archive.kafka;

import static io.tidewatch.events.KafkaData.records;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidewatch.archive.kafka.BrokerView.Log;
import io.tidewatch.archive.kafka.BrokerView.TransactionStatus;
import io.tidewatch.archive.kafka.KafkaState.Split;
import io.tidewatch.archive.kafka.KafkaState.Transaction;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.KafkaData;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Works out what a restore from one snapshot would lose, from what its brokers have said. */
final class Comparison {
    /** A producer's clock may be ahead of the JobManager's. */
    private static final Duration CLOCK_ERROR = Duration.ofMinutes(5);

    private record Deadline(Instant at, String topic, Instant unreadSince) {}

    private final KafkaState state;
    private final Instant snapshotAt;
    private final List<BrokerView> brokers;
    private final Instant now;

    private final Map<TopicPartition, Log> logs = new HashMap<>();
    private final Set<String> unknown = new LinkedHashSet<>();
    private final Set<String> passedTopics = new TreeSet<>();
    private final Set<String> replacedTopics = new TreeSet<>();
    private final Set<String> limitedBySize = new TreeSet<>();
    private final List<Deadline> deadlines = new ArrayList<>();
    private final Map<String, TransactionStatus> pending = new HashMap<>();
    private final Map<String, TransactionStatus> aborted = new HashMap<>();
    private long lost;
    private long replay;
    private long backlog;

    Comparison(KafkaState state, Instant snapshotAt, List<BrokerView> brokers, Instant now) {
        this.state = state;
        this.snapshotAt = snapshotAt;
        this.brokers = brokers;
        this.now = now;
        if (state.unreadable() != null) {
            unknown.add("The snapshot cannot be read in full: " + state.unreadable() + ".");
        } else if (brokers.isEmpty()) {
            String uses = state.splits().isEmpty()
                    ? "The job writes to Kafka"
                    : "The job reads " + named("topic", state.topics());
            unknown.add(uses + ". To check that, add its broker as tidewatch.brokers.NAME.servers.");
        } else {
            brokers.stream()
                    .filter(view -> view.problem() != null)
                    .forEach(view -> unknown.add("Broker " + view.broker() + ": " + view.problem() + "."));
            state.splits()
                    .forEach((partition, split) -> only(
                                    "Topic " + partition.topic(),
                                    view -> view.logs().get(partition),
                                    ", or a partition of it, does not exist on broker %s. It was deleted, or the job reads another broker.")
                            .ifPresent(log -> compare(partition, split, log)));
            state.transactions()
                    .forEach(transaction -> only(
                                    "The sink's transaction",
                                    view -> view.transactions().get(transaction.id()),
                                    " is not known to broker %s. Its id has expired, or the job writes to another broker.")
                            .ifPresent(status -> compare(transaction, status)));
        }
    }

    /** A snapshot does not name its brokers, so a name must be on exactly one. */
    private <T> Optional<T> only(String subject, Function<BrokerView, @Nullable T> lookUp, String missing) {
        List<BrokerView> having =
                brokers.stream().filter(view -> lookUp.apply(view) != null).toList();
        boolean allAnswered = brokers.stream().allMatch(view -> view.problem() == null || having.contains(view));
        if (having.size() > 1) {
            unknown.add(subject + " is on the brokers " + namesOf(having)
                    + ". Give each broker a match, so that the job has only one of them.");
        } else if (having.isEmpty() && allAnswered) {
            unknown.add(subject + missing.replace("%s", namesOf(brokers)));
        }
        return having.size() == 1 && allAnswered ? Optional.ofNullable(lookUp.apply(having.get(0))) : Optional.empty();
    }

    private void compare(TopicPartition partition, Split split, Log log) {
        String topic = partition.topic();
        Instant firstAt = log.firstAt();
        boolean pastTheEnd = split.next() > log.end();
        if (log.replacedAfter() != null && !log.replacedAfter().isBefore(snapshotAt)) {
            replacedTopics.add(topic);
        } else if (log.start() == 0
                && split.next() > 0
                && firstAt != null
                && firstAt.isAfter(pastTheEnd ? snapshotAt : snapshotAt.plus(CLOCK_ERROR))) {
            unknown.add("Topic " + topic + " begins after the snapshot, so it was probably deleted and made again.");
        } else if (pastTheEnd) {
            unknown.add("The snapshot's offsets are past the end of topic " + topic
                    + ". It was cut or made again, or the job reads another broker.");
        } else {
            logs.put(partition, log);
            count(topic, split, log);
        }
    }

    private void count(String topic, Split split, Log log) {
        long deleted = deleted(split, log);
        long next = Math.max(split.next(), log.start());
        long waiting = Math.max(0, Math.min(split.stop(), log.end()) - next);
        long behind = Math.min(split.stop(), log.endAtSnapshot()) - next;
        lost += deleted;
        replay += waiting;
        backlog += behind > 1 ? behind : 0;
        if (deleted > 0) {
            passedTopics.add(topic);
        }
        if (waiting > 0 && log.retention().bySize()) {
            limitedBySize.add(topic);
        }
        if (waiting > 0 && log.unreadSince() != null && log.retention().time() != null) {
            deadlines.add(new Deadline(log.unreadSince().plus(log.retention().time()), topic, log.unreadSince()));
        }
    }

    /** A job that has read all of a partition stays before its last transaction marker, also after retention has emptied it. */
    private static long deleted(Split split, Log log) {
        long gap = Math.max(0, Math.min(split.stop(), log.start()) - split.next());
        return gap == 1 && log.start() == log.end() ? 0 : gap;
    }

    /** The broker raises the epoch by one when it aborts. Flink uses an id again only after its commit. */
    private void compare(Transaction transaction, TransactionStatus status) {
        int later = status.producerId() == transaction.producerId()
                ? status.epoch() - transaction.epoch()
                : Integer.MAX_VALUE;
        switch (status.state()) {
            case ONGOING -> {
                if (later == 0) {
                    pending.put(transaction.id(), status);
                }
            }
            case PREPARE_ABORT, COMPLETE_ABORT, PREPARE_EPOCH_FENCE -> {
                if (later == 0 || later == 1) {
                    aborted.put(transaction.id(), status);
                }
            }
            case UNKNOWN -> unknown.add("The state of transaction " + transaction.id() + " is not known.");
            default -> {}
        }
    }

    KafkaData data() {
        if (lost > 0 || !aborted.isEmpty() || !replacedTopics.isEmpty()) {
            return losing();
        }
        if (!unknown.isEmpty()) {
            return KafkaData.unchecked(doubts().strip());
        }
        Optional<Instant> timeout = timeout();
        Optional<Instant> safeUntil = safeUntil();
        String summary = safeUntil
                .map(time -> (time.isAfter(now) ? "Restore before " + clock(time) : "Restore at once") + ", or "
                        + (timeout.equals(safeUntil)
                                ? countOf(pending).map(KafkaData::records).orElse("the sink's last records")
                                        + " are lost."
                                : "retention begins to delete the " + records(replay) + " that the job has not read."))
                .orElse("A restore from this snapshot loses nothing in Kafka.");
        return data(KafkaData.Status.COMPLETE, pending, summary, risks());
    }

    private KafkaData losing() {
        List<String> losses = new ArrayList<>();
        StringBuilder why = new StringBuilder();
        if (lost > 0) {
            losses.add("up to " + records(lost) + " of its input");
            why.append(" Retention has passed the snapshot's offsets in ")
                    .append(named("topic", passedTopics))
                    .append(".");
            if (replay > 0 && state.hasStartMode()) {
                why.append(
                                " If the source's start mode is latest or a timestamp, Flink also skips what is still there, which makes up to ")
                        .append(records(lost + skippedToo()))
                        .append(".");
            }
        }
        if (!aborted.isEmpty()) {
            losses.add(countOf(aborted).map(KafkaData::records).orElse("the last records") + " of its output");
            why.append(" The broker has aborted ")
                    .append(named("transaction", aborted.keySet()))
                    .append(", which the snapshot was to commit.");
        }
        if (!replacedTopics.isEmpty()) {
            losses.add("what it had not read of " + named("topic", replacedTopics));
            why.append(" The topic was deleted and made again, so the snapshot's offsets mean other records now.");
        }
        return data(
                KafkaData.Status.LOST,
                aborted.isEmpty() ? pending : aborted,
                "A restore loses " + String.join(", and ", losses) + ".",
                why + doubts());
    }

    /** The start mode applies only to the partitions whose offset is gone. */
    private long skippedToo() {
        return logs.entrySet().stream()
                .filter(log -> deleted(splitOf(log.getKey()), log.getValue()) > 0)
                .mapToLong(log -> log.getValue().end() - log.getValue().start())
                .sum();
    }

    private String risks() {
        return (pending.isEmpty()
                        ? ""
                        : " The broker aborts " + named("transaction", pending.keySet())
                                + timeout().map(time -> " at " + clock(time)).orElse(" at the timeout")
                                + ", unless a restored job commits first.")
                + (state.splits().isEmpty()
                        ? ""
                        : " A restore reads up to " + records(replay) + " of " + named("topic", state.topics()) + ".")
                + soonest()
                        .map(deadline -> " Topic " + deadline.topic() + " keeps them until " + clock(deadline.at())
                                + " or later.")
                        .orElse("")
                + (limitedBySize.isEmpty()
                        ? ""
                        : " The retention.bytes of " + named("topic", limitedBySize) + " can delete them sooner.");
    }

    private KafkaData data(
            KafkaData.Status status, Map<String, TransactionStatus> concerned, String summary, String details) {
        return new KafkaData(
                status,
                lost,
                replay,
                concerned.isEmpty() ? null : countOf(concerned).orElse(null),
                status == KafkaData.Status.LOST ? null : safeUntil().orElse(null),
                summary,
                summary + details);
    }

    /** {@code before} is what the run's snapshot of {@code beforeAt} held. */
    DataChecked.Position position(KafkaState before, Instant beforeAt) {
        long passed = logs.entrySet().stream()
                .mapToLong(log ->
                        deleted(before.splits().getOrDefault(log.getKey(), splitOf(log.getKey())), log.getValue()))
                .sum();
        return new DataChecked.Position(
                data(),
                snapshotAt,
                backlog,
                soonest().map(Deadline::unreadSince).orElse(null),
                passed,
                beforeAt,
                !brokers.isEmpty()
                        && brokers.stream()
                                .allMatch(view ->
                                        view.problem() != null && view.logs().isEmpty()));
    }

    private Split splitOf(TopicPartition partition) {
        return requireNonNull(state.splits().get(partition));
    }

    private Optional<Deadline> soonest() {
        return deadlines.stream().min(Comparator.comparing(Deadline::at));
    }

    private Optional<Instant> timeout() {
        return pending.values().stream()
                .flatMap(status -> Optional.ofNullable(status.timesOutAt()).stream())
                .min(Comparator.naturalOrder());
    }

    private Optional<Instant> safeUntil() {
        return Stream.concat(timeout().stream(), soonest().map(Deadline::at).stream())
                .min(Comparator.naturalOrder());
    }

    private static Optional<Long> countOf(Map<String, TransactionStatus> transactions) {
        List<Long> counts = transactions.values().stream()
                .flatMap(status -> Optional.ofNullable(status.records()).stream())
                .toList();
        return Optional.of(counts.stream().mapToLong(count -> count).sum())
                .filter(unused -> counts.size() == transactions.size());
    }

    private String doubts() {
        return unknown.stream().limit(3).map(doubt -> " " + doubt).collect(joining());
    }

    /** Rounded down, so that it is never too late. */
    private String clock(Instant time) {
        Duration left = Duration.between(now, time).abs();
        String pattern = left.toHours() >= 12 ? "yyyy-MM-dd HH:mm" : left.toMinutes() >= 5 ? "HH:mm" : "HH:mm:ss";
        return DateTimeFormatter.ofPattern(pattern).withZone(ZoneOffset.UTC).format(time) + " UTC";
    }

    private static String namesOf(List<BrokerView> views) {
        return views.stream().map(BrokerView::broker).collect(joining(" and "));
    }

    private static String named(String kind, Collection<String> names) {
        return kind
                + (names.size() == 1 ? " " : "s ")
                + names.stream().sorted().limit(4).collect(joining(", "))
                + (names.size() > 4 ? " and " + (names.size() - 4) + " more" : "");
    }
}
