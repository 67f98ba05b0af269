package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Topic;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Archives;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A directory that holds many archives before it is first read. */
@Tag("slow")
@Tag("ci")
class ArchiveBacklogIT {
    private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");
    private static final int WAITING = 1_000;

    private final Rig rig = new Rig("backlog");
    private final Path done = rig.directory.resolve("done");

    @Test
    void aBacklogIsReadOnceAndThenCutByRetention() throws IOException {
        try (rig;
                ScriptedCluster cluster = new ScriptedCluster()) {
            Files.createDirectory(done);
            for (int n = 0; n < WAITING; n++) {
                Instant time = LONG_AGO.plusSeconds(n);
                Files.setLastModifiedTime(Archives.write(done, "old-" + n, time), FileTime.from(time));
            }
            rig.source("east", cluster.url())
                    .set("archives.dirs.done.uri", "file://" + done)
                    .set("archives.dirs.done.source", "east")
                    .set("archives.refresh-interval", "300ms")
                    .start();

            aBacklogIsReadNewestFirstPagesNobodyAndIsNotReadAgain();
            retentionDropsOnlyOurCopiesAndReplicasReadEachFileOnce();
        }
    }

    private void aBacklogIsReadNewestFirstPagesNobodyAndIsNotReadAgain() {
        Wait.until(() ->
                assertThat(rig.sql("SELECT count(*) FROM notification.run")).containsExactly("" + WAITING));
        assertThat(rig.history.json("/jobs/overview").path("jobs")).hasSize(WAITING);
        assertThat(rig.topics.read(Topic.ARCHIVES).get(0).value()).containsPattern("\"old-[89]\\d\\d\"");

        rig.archive.kill();
        Stores.start(rig.archive);
        rig.settle();
        assertThat(rig.archiveApi.metric("tidewatch_archive_reads_total")).isZero();
        assertThat(rig.hook.requests()).isEmpty();
    }

    private void retentionDropsOnlyOurCopiesAndReplicasReadEachFileOnce() throws IOException {
        for (String name : List.of("recent-1", "recent-2")) {
            Archives.write(done, name, Instant.now());
        }
        Wait.until(() ->
                assertThat(rig.history.json("/jobs/overview").path("jobs")).hasSize(WAITING + 2));
        rig.archive.close();
        Stores.start(rig.set("archives.retained-jobs", "300").set("archives.clean-expired-jobs", "true").archive);
        ApiClient second = new ApiClient(SandboxPorts.free());
        Stores.start(rig.set("history.port", "" + SandboxPorts.free()).service("archive-service", second.port()));
        List<Path> files = new ArrayList<>();
        for (int n = 0; n < 300; n++) {
            files.add(Archives.write(done, "new-" + n, LONG_AGO.plusSeconds(9_999)));
        }

        Wait.until(() -> assertThat(rig.archiveApi.metric("tidewatch_archive_reads_total")
                        + second.metric("tidewatch_archive_reads_total"))
                .isEqualTo(300));
        Wait.until(() -> assertThat(rig.sql("SELECT count(DISTINCT archive) FROM archive.block"))
                .containsExactly("300"));
        assertThat(done.toFile().list()).hasSizeGreaterThan(WAITING + 300);
        for (Path file : files) {
            Files.delete(file);
        }
        Wait.until(() -> assertThat(rig.history.json("/jobs/overview").findValuesAsText("name"))
                .containsExactlyInAnyOrder("recent-1", "recent-2"));
    }
}
