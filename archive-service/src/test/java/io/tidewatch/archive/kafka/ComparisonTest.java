package io.tidewatch.archive.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.archive.kafka.BrokerView.Log;
import io.tidewatch.archive.kafka.BrokerView.Retention;
import io.tidewatch.archive.kafka.BrokerView.TransactionStatus;
import io.tidewatch.events.KafkaData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static final Instant NOW = Instant.parse("2026-03-01T03:30:00Z");
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);
    private static final KafkaState STATE = new KafkaState(
            Map.of(ORDERS, new KafkaState.Split(100, Long.MAX_VALUE)),
            Set.of(new KafkaState.Transaction("tx-7", 5, (short) 0)),
            null,
            true);
    private static final TransactionStatus COMMITTED = transaction(TransactionState.COMPLETE_COMMIT, 0);

    private static Log log(long start, long end) {
        return new Log(
                start,
                end,
                new Retention(Duration.ofHours(2), false),
                null,
                NOW.minusSeconds(3_600),
                NOW.minusSeconds(600),
                end);
    }

    private static TransactionStatus transaction(TransactionState state, int epoch) {
        return new TransactionStatus(state, 5, epoch, NOW.plusSeconds(12 * 60 + 59), 48L);
    }

    private static BrokerView view(String name, Log log, TransactionStatus status) {
        return new BrokerView(name, Map.of(ORDERS, log), Map.of("tx-7", status), null);
    }

    private static KafkaData data(BrokerView... views) {
        return new Comparison(STATE, NOW.minusSeconds(60), List.of(views), NOW).data();
    }

    @Test
    void theEarlierOfRetentionAndTheTimeoutIsTheDeadline() {
        assertThat(data(view("a", log(0, 150), COMMITTED)))
                .extracting(KafkaData::status, KafkaData::lostRecords, KafkaData::replayRecords, KafkaData::safeUntil)
                .containsExactly(KafkaData.Status.COMPLETE, 0L, 50L, NOW.plusSeconds(6_600));
        assertThat(data(view("a", log(0, 150), transaction(TransactionState.ONGOING, 0)))
                        .summary())
                .isEqualTo("Restore before 03:42 UTC, or 48 records are lost.");
        assertThat(data(view("a", log(0, 100), COMMITTED)).safeUntil()).isNull();
    }

    @Test
    void aLossIsCountedForBothStartModes() {
        KafkaData data = data(view("a", log(1_100, 1_220), COMMITTED));

        assertThat(data)
                .extracting(KafkaData::status, KafkaData::lostRecords, KafkaData::replayRecords)
                .containsExactly(KafkaData.Status.LOST, 1_000L, 120L);
        assertThat(data.reason()).contains("up to 1,000 records", "latest", "up to 1,120 records");
    }

    @Test
    void anAbortIsALossUnlessTheIdWasUsedAgain() {
        assertThat(data(view("a", log(0, 100), transaction(TransactionState.COMPLETE_ABORT, 1)))
                        .summary())
                .isEqualTo("A restore loses 48 records of its output.");
        assertThat(data(view("a", log(0, 100), transaction(TransactionState.COMPLETE_ABORT, 2)))
                        .status())
                .isEqualTo(KafkaData.Status.COMPLETE);
    }

    @Test
    void aDeletedMarkerIsNoLoss() {
        assertThat(data(view("a", log(101, 101), COMMITTED)).status()).isEqualTo(KafkaData.Status.COMPLETE);
    }

    @Test
    void eachDoubtHasItsOwnReason() {
        Log young = new Log(0, 20, new Retention(null, false), null, NOW, null, 0);
        Map<String, KafkaData> byReason = Map.of(
                "topic orders. To check that, add its broker as tidewatch.brokers.NAME.servers", data(),
                "past the end", data(view("a", log(0, 20), COMMITTED)),
                "deleted and made again", data(view("a", young, COMMITTED)),
                "on the brokers a and b", data(view("a", log(0, 150), COMMITTED), view("b", log(0, 150), COMMITTED)),
                "does not exist on broker a", data(new BrokerView("a", Map.of(), Map.of("tx-7", COMMITTED), null)),
                "id has expired", data(new BrokerView("a", Map.of(ORDERS, log(0, 150)), Map.of(), null)),
                "Broker b: it does not answer",
                        data(view("a", log(500, 600), COMMITTED), BrokerView.failed("b", "it does not answer")));

        byReason.forEach((reason, data) -> {
            assertThat(data.reason()).contains(reason);
            assertThat(data.status()).as(reason).isEqualTo(KafkaData.Status.UNCHECKED);
        });
    }

    @Test
    void aRecordsAgeIsFoundCloselyAndNeverTooYoung() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            long retention = 1L << (16 + random.nextInt(14));
            long now = NOW.toEpochMilli();
            long[] stamps = random.longs(500, now - retention, now).sorted().toArray();
            int offset = random.nextInt(stamps.length);
            LogTimes times = new LogTimes();
            int rounds = 0;
            OptionalLong next = times.nextQuestion(offset, now - 5_000, OptionalLong.of(retention), now);
            while (next.isPresent()) {
                long time = next.getAsLong();
                int found = IntStream.range(0, stamps.length)
                        .filter(at -> stamps[at] >= time)
                        .findFirst()
                        .orElse(stamps.length);
                times.add(time, found, found == stamps.length ? -1 : stamps[found]);
                rounds++;
                assertThat(rounds).as("seed " + seed).isLessThanOrEqualTo(24);
                next = times.nextQuestion(offset, now - 5_000, OptionalLong.of(retention), now);
            }

            assertThat(stamps[offset] - times.keptSince(offset).orElseThrow())
                    .as("seed " + seed)
                    .isBetween(0L, Math.max(1_000, (stamps[offset] + retention - now) / 20));
        }
    }
}
