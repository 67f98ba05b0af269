package io.tidewatch.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.SettingsStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsReloaderTest {
    private static final String FIRST =
            "kafka.bootstrap.servers: a:9092\ntidewatch:\n  sources:\n    east: { type: flink, url: 'http://east' }\n  public-url: http://tidewatch:8080\n";

    @TempDir
    Path directory;

    private final List<Map<String, String>> applied = new ArrayList<>();
    private Path file;
    private SettingsReloader reloader;
    private Instant now = Instant.EPOCH;

    /** As Kubernetes mounts a ConfigMap. */
    @BeforeEach
    void start() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("one")).resolve("tidewatch.yaml"), FIRST);
        Files.createSymbolicLink(directory.resolve("..data"), Path.of("one"));
        file = Files.createSymbolicLink(directory.resolve("tidewatch.yaml"), Path.of("..data/tidewatch.yaml"));
        reloader = new SettingsReloader(file, keys -> keys, Map.of(), now);
    }

    private List<SettingsStatus> pollFor(int seconds) {
        return IntStream.range(0, seconds)
                .mapToObj(second -> now = now.plusSeconds(1))
                .flatMap(time -> reloader.poll(applied::add, time).stream())
                .toList();
    }

    private SettingsStatus write(String text) throws IOException {
        Files.writeString(file, text);
        List<SettingsStatus> changes = pollFor(5);
        assertThat(changes).hasSize(1);
        return changes.get(0);
    }

    @Test
    void aSwappedLinkIsAppliedOnce() throws IOException {
        assertThat(pollFor(5)).isEmpty();
        Files.writeString(
                Files.createDirectory(directory.resolve("two")).resolve("tidewatch.yaml"),
                FIRST.replace("east", "west"));
        Files.move(
                Files.createSymbolicLink(directory.resolve("next"), Path.of("two")),
                directory.resolve("..data"),
                StandardCopyOption.ATOMIC_MOVE);

        assertThat(pollFor(10)).containsExactly(new SettingsStatus(Instant.EPOCH.plusSeconds(8), null));
        assertThat(applied)
                .singleElement()
                .satisfies(keys -> assertThat(keys).containsKey("tidewatch.sources.west.url"));
    }

    @Test
    void aFileThatIsStillBeingWrittenIsNotRead() throws IOException {
        for (String part : List.of("", "tidewatch:\n  poll-interval: 2s\n", FIRST)) {
            Files.writeString(file, part);
            assertThat(pollFor(2)).isEmpty();
        }
        assertThat(pollFor(5)).isEmpty();
    }

    @Test
    void noStartOfTheFileIsAppliedUnlessItEndsWithAWholeLineThatHasAKey() throws IOException {
        for (int length = 0; length < FIRST.length() - 1; length++) {
            if (length != FIRST.indexOf("  public-url")) {
                SettingsStatus status = write(FIRST.substring(0, length));
                assertThat(status.problem()).as(FIRST.substring(0, length)).isNotNull();
                assertThat(status.loadedAt()).isEqualTo(Instant.EPOCH);
            }
        }
        assertThat(applied).isEmpty();
    }

    @Test
    void aChangedFileThatIsCutOffIsNotAppliedButOneWithoutItsLastLineBreakIs() throws IOException {
        String changed = FIRST.replace("http://east", "http://moved");

        assertThat(write(changed.substring(0, changed.indexOf("\n  public-url")))
                        .problem()
                        .cause())
                .contains("ends in the middle of a line");
        assertThat(write(changed.strip()).problem()).isNull();
    }

    @Test
    void aWrongOrMissingFileIsNamedUntilItIsRight() throws IOException {
        assertThat(write(FIRST + "  pol-interval: 2s\n").problem().cause())
                .isEqualTo("tidewatch.pol-interval is not a setting");
        Files.delete(file.toRealPath());
        assertThat(pollFor(5).get(0).problem().cause()).contains("does not exist");
        assertThat(applied).isEmpty();

        assertThat(write(FIRST).problem()).isNull();
    }

    @Test
    void aKeyThatNeedsARestartKeepsItsValueAndTheOthersChange() throws IOException {
        SettingsStatus.Problem problem = write(
                        FIRST.replace("a:9092", "b:9092") + "  topics.prefix: other\n  poll-interval: 2s\n")
                .problem();

        assertThat(problem.needsRestart()).isTrue();
        assertThat(problem.cause()).isEqualTo("kafka.bootstrap.servers, tidewatch.topics.prefix need a restart");
        assertThat(applied.get(0))
                .containsEntry("kafka.bootstrap.servers", "a:9092")
                .containsEntry("tidewatch.poll-interval", "2s")
                .doesNotContainKey("tidewatch.topics.prefix");
    }

    @Test
    void aChangeThatDependsOnSuchAKeyWaitsWithIt() throws IOException {
        SettingsStatus.Problem problem = write(
                        FIRST + "  hadoop.lake.conf-dir: /etc\n  sources.lake: { type: yarn, hadoop: lake }\n")
                .problem();

        assertThat(problem.cause()).startsWith("tidewatch.hadoop.lake.conf-dir needs a restart");
        assertThat(applied).isEmpty();
    }
}
