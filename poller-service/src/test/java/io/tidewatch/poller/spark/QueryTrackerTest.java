package io.tidewatch.poller.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Flow;
import io.tidewatch.events.QueryRun;
import io.tidewatch.events.Streaming;
import io.tidewatch.spark.QueryExecutions;
import io.tidewatch.spark.QueryRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueryTrackerTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

    private final QueryTracker tracker = new QueryTracker();
    private int listsRead;

    private QueryRun reading(String id, long onThePage, long finished, long runningMs) {
        List<QueryRow> rows =
                List.of(new QueryRow("orders", id, "run of " + id, QueryRun.Status.RUNNING, 7, onThePage, null));
        boolean read = tracker.needsExecutions(rows);
        listsRead += read ? 1 : 0;
        QueryExecutions executions =
                new QueryExecutions(finished, new QueryRun.Batches(0, NOW, runningMs, 200L, 1_000L));
        return tracker.update(rows, read ? Map.of("run of " + id, executions) : null, Map.of(), NOW)
                .get(0);
    }

    @Test
    void aBusyQueryCostsOneListAndAnIdleOneEveryFifthReading() {
        for (int batch = 0; batch <= 600; batch += 60) {
            assertThat(reading("a", batch, batch, 0).batchId()).isEqualTo(batch);
        }
        assertThat(listsRead).isOne();

        for (int idle = 0; idle < 11; idle++) {
            assertThat(reading("a", 601, 600, 0).batchId()).isEqualTo(600);
        }
        assertThat(listsRead).isEqualTo(4);
    }

    @Test
    void aRunningBatchIsFollowedUntilItEnds() {
        reading("a", 5, 5, 100);
        assertThat(reading("a", 5, 5, 60_100).batches().runningMs()).isEqualTo(60_100);
        assertThat(reading("a", 9, 9, 0).batches().runningMs()).isZero();
    }

    @Test
    void aNewIdRemembersTheOldOne() {
        assertThat(reading("a", 5, 5, 0).replacedId()).isNull();
        reading("b", 0, 0, 0);
        assertThat(reading("b", 60, 60, 0).replacedId()).isEqualTo("a");
    }

    @Test
    void onlyANewBatchWithRecordsHoldsAWatermark() {
        assertThat(flow(10, 900).heldWatermark()).isNull();
        assertThat(flow(10, 900).heldWatermark()).as("the same batch").isNull();
        assertThat(flow(0, 5).heldWatermark()).as("no records").isNull();
        assertThat(flow(11, 800))
                .extracting(
                        Flow::recordsPerSecond,
                        Flow::watermarkLagMs,
                        Flow::watermark,
                        flow -> flow.heldWatermark().source())
                .containsExactly(16.0, 800L, NOW, "orders");
    }

    @Test
    void withoutGaugesTheRateIsThePages() {
        reading("a", 5, 5, 0);
        assertThat(tracker.flow(List.of(), NOW).recordsPerSecond()).isEqualTo(7);
    }

    private Flow flow(double rate, long latencyMs) {
        return tracker.flow(
                List.of(
                        new Streaming.Query("orders", rate, 50, latencyMs, NOW, 0),
                        new Streaming.Query("views", 5, 50, 1, null, 0)),
                NOW);
    }
}
