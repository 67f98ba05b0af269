package io.tidewatch.archive.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidewatch.archive.format.ArchiveSummary;
import io.tidewatch.archive.store.ArchiveStore;
import io.tidewatch.database.RecordMapping;
import io.tidewatch.stack.MigratedPostgres;
import io.tidewatch.stack.Postgres;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class StoredArchivesTest {
    private static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");
    private static final Postgres POSTGRES = MigratedPostgres.start();
    private static final Handle HANDLE = Jdbi.create(() -> POSTGRES.connect("postgres"))
            .installPlugin(new RecordMapping())
            .open();

    @AfterAll
    static void stop() {
        HANDLE.close();
        POSTGRES.close();
    }

    @Test
    void theNewestFileIsClaimedFirstAndARefusalIsRemembered() {
        FileStore files = new FileStore(HANDLE, "done");
        files.watchedSince(NOW);
        files.markDue(Map.of(
                "old", new DirectoryScan.Version(1, NOW.minusSeconds(9)), "new", new DirectoryScan.Version(2, NOW)));

        List<FileStore.Claim> claims = files.claim(10);
        assertThat(claims)
                .extracting("path", "size", "modifiedAt", "attempts", "refused")
                .containsExactly(tuple("new", 2L, NOW, 1, false), tuple("old", 1L, NOW.minusSeconds(9), 1, false));

        assertThat(files.end(List.of(new FileStore.ClaimResult(claims.get(0), "it is empty", Duration.ZERO))))
                .containsExactly(claims.get(0).id());
        assertThat(files.claim(10)).extracting("path", "attempts", "refused").containsExactly(tuple("new", 2, true));
    }

    @Test
    void aSavedArchiveIsFoundByItsIdNameStateAndTimes() {
        ArchiveStore archives = new ArchiveStore(HANDLE);
        UUID id = UUID.randomUUID();
        ArchiveSummary.Kind jobs = ArchiveSummary.Kind.JOBS;
        ArchiveSummary summary = new ArchiveSummary(jobs, "a1", "orders", "FAILED", 5, 9, "{}", List.of(), null);
        archives.save(List.of(new ArchiveStore.StoredArchive(id, "done", "file", summary)));

        assertThat(archives.find(jobs, "a1")).containsExactly(id);
        ArchiveStore.Filter filter = new ArchiveStore.Filter("orders", "failed", 9, 5);
        assertThat(archives.overview(jobs, false, filter, ArchiveStore.Row.BEFORE_ALL, 10))
                .containsExactly(new ArchiveStore.Row(9, id, "{}"));
        assertThat(archives.drop("done", List.of("file"))).isEqualTo(1);
    }
}
