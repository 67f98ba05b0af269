package io.tidewatch.notification.alerting;

import static io.tidewatch.notification.Timeline.Job.running;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.notification.TestDatabase;
import io.tidewatch.notification.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SourceLocksTest {
    private static final Cluster WEST = new Cluster("west", "west", Cluster.FLINK, "http://west");

    private final Timeline timeline = new Timeline().at(1);

    private void whileLocked(List<String> sources, Runnable other) {
        TestDatabase.separateConnections().useTransaction(handle -> {
            new SourceLocks(handle).lock(sources);
            assertThat(CompletableFuture.runAsync(other, task -> new Thread(task).start()))
                    .succeedsWithin(Duration.ofMinutes(1));
        });
    }

    @Test
    void aLockedSourceDelaysNeitherAnotherSourcesAlertNorItsRepeat() {
        timeline.report(running("1", "orders", 0).failed("Boom"));

        whileLocked(List.of("east"), () -> {
            timeline.on(WEST).at(2).report(running("2", "clicks", 0).failed("Boom"));
            timeline.jdbi.useHandle(handle -> handle.execute("UPDATE alert SET review_at = ?", time(0)));
            timeline.review();
        });

        assertThat(timeline.column("SELECT cluster FROM alert WHERE review_at > started_at"))
                .containsExactly("west");
        assertThat(timeline.review().column("SELECT cluster FROM alert WHERE review_at > started_at"))
                .hasSize(2);
    }

    @Test
    void moreSourcesThanPostgresHasLocksForLockTheFleet() {
        whileLocked(
                IntStream.range(0, 20_000)
                        .mapToObj(number -> "source-" + number)
                        .toList(),
                () -> timeline.jdbi.useTransaction(handle -> assertThat(
                                new SourceLocks(handle).tryLockAndRead(() -> List.of("source-7"), name -> name))
                        .isEmpty()));
    }

    @Test
    void anAlertThatOpenedAsItsSilenceWasEndedIsSent() {
        timeline.jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO silence VALUES (gen_random_uuid(), '{\"source\":\"east\"}', 'Work', NULL, ?, ?)",
                time(0),
                time(9_000)));
        timeline.report(running("1", "orders", 0).failed("Boom"));
        assertThat(timeline.told("ops")).isEmpty();

        timeline.jdbi.useHandle(handle -> handle.execute("UPDATE silence SET ends_at = ?", time(1)));

        assertThat(timeline.at(2).review().told("ops")).containsExactly("job-failed firing");
    }
}
