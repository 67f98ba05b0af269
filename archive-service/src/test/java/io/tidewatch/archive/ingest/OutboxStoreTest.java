package io.tidewatch.archive.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.database.RecordMapping;
import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.Cluster;
import io.tidewatch.flink.ArchivedJob;
import io.tidewatch.stack.MigratedPostgres;
import io.tidewatch.stack.Postgres;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class OutboxStoreTest {
    private static final Instant WATCHED_SINCE = Instant.parse("2026-03-01T00:00:00Z");

    @Test
    void aNewFailurePassesOlderRunsWhichAreSentLaterInTheirOrder() {
        try (Postgres postgres = MigratedPostgres.start()) {
            Jdbi.create(() -> postgres.connect("postgres"))
                    .installPlugin(new RecordMapping())
                    .useTransaction(handle -> {
                        OutboxStore outbox = new OutboxStore(handle);
                        outbox.add(List.of(failed("old", -60), failed("older", -120), failed("new", 0)));

                        List<OutboxStore.Unsent> whileReading = outbox.lockOldest(1, false);
                        assertThat(names(whileReading)).containsExactly("new");
                        outbox.remove(whileReading);

                        assertThat(outbox.lockOldest(10, false)).isEmpty();
                        assertThat(names(outbox.lockOldest(10, true))).containsExactly("old", "older");
                    });
        }
    }

    private static ArchiveIngested failed(String name, int secondsAfterWatching) {
        Instant end = WATCHED_SINCE.plusSeconds(secondsAfterWatching);
        byte[] overview = """
                {"jobs":[{"jid":"a1","name":"%s","state":"FAILED","start-time":5,"end-time":%d}]}
                """.formatted(name, end.toEpochMilli()).getBytes(StandardCharsets.UTF_8);
        return new ArchiveIngested(
                new Cluster("archives", "archives", Cluster.FLINK, ""),
                false,
                WATCHED_SINCE,
                "file:/archives/" + name,
                ArchivedJob.read(route -> Optional.of(overview).filter(body -> route.equals("/jobs/overview"))),
                null,
                WATCHED_SINCE.plusSeconds(1));
    }

    private static List<String> names(List<OutboxStore.Unsent> batch) {
        return batch.stream()
                .map(unsent -> ((ArchiveIngested) unsent.event()).job().name())
                .toList();
    }
}
