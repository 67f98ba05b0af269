package io.tidewatch.system.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.events.Json;
import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.settings.SettingsFile;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Archives;
import io.tidewatch.system.rig.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All of {@code up} beside Flink's History Server, one after the other, on the same files. */
class ArchiveBenchmark {
    private static final Path LARGE = Archives.SAMPLES.resolveSibling("large");
    private static final String NESTED_ID = "56d065170c24d6c35c8d5df0f702c4e5";
    private static final Pattern TIME = Pattern.compile(":(17\\d{11})\\b");

    /** Out of each hundred archives. */
    private static final Map<String, Integer> MIX = new TreeMap<>(Map.of(
            NESTED_ID,
            20,
            "066d61ae55ab1780dd80bac6f1ebccea",
            12,
            "8de5911717404ac5f88539c247f76c9d",
            12,
            "c3200f55280f44addc9d8fac0558f0d6",
            12,
            "c35a80cb1f1c860539a3bbd55ef2b080",
            12,
            "cc6c03870869ebe1078342c0bc873bf3",
            12,
            "c907b7521b7506117801e5f83e39dfaf",
            15,
            "92838d061fccb0fac1ec77cab8498d45",
            4,
            "37a224af34f538c4ea92ac6634df7d2d",
            1));

    @TempDir
    Path scratch;

    @Test
    void twoThousandBesideFlinks() throws Exception {
        Path archives = generate(2_000);
        ours(archives, 2_000);
        ApiClient flinks = new ApiClient(SandboxPorts.free());
        Path home = scratch.resolve("peer");
        Path watched = Files.createDirectory(scratch.resolve("watched-by-flink"));
        try (JavaProcess peer = Archives.flinksHistoryServer(home, flinks.port(), List.of(watched))) {
            Stores.start(peer);
            measure("Flink 2.3", archives, watched, flinks, 2_000);
            System.out.printf(
                    "  RSS %d MB, disk %s MB in %s inodes%n",
                    Processes.megabytes(peer.pid(), "Rss"),
                    Processes.du("-sm", home.resolve("web")),
                    Processes.du("--inodes -s", home.resolve("web")));
            peer.kill();
        }
    }

    @Test
    void twentyThousand() throws Exception {
        ours(generate(20_000), 20_000);
    }

    private void ours(Path archives, int count) throws Exception {
        Path watched = Files.createDirectory(scratch.resolve("watched"));
        Path settings =
                Files.writeString(scratch.resolve("settings.yaml"), "tidewatch.archives.refresh-interval: 1s\n");
        try (Up up = Up.ofThisBuild()) {
            up.start("--config", settings.toString(), "--archive-dir", watched.toString());
            up.awaitReady();
            long began = measure("Tidewatch", archives, watched, up.history, count);
            Awaitility.await()
                    .atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> runs(up) == count);
            System.out.printf(
                    "  all are runs in the API after %.1f s, RSS %d MB, disk %s MB%n",
                    seconds(began),
                    up.processes().stream()
                            .mapToLong(process -> Processes.megabytes(process.pid(), "Rss"))
                            .sum(),
                    Processes.du("-sm --exclude=programs", up.directory.resolve("data")));
        }
    }

    private static int runs(Up up) throws SQLException {
        Map<String, String> keys = SettingsFile.read(up.directory.resolve("data/effective-settings.yaml"));
        try (Connection database = DriverManager.getConnection(
                        keys.get("quarkus.datasource.jdbc.url"), "postgres", keys.get("quarkus.datasource.password"));
                Statement statement = database.createStatement();
                ResultSet row = statement.executeQuery("SELECT count(*) FROM notification.run")) {
            return row.next() ? row.getInt(1) : 0;
        }
    }

    /** The files appear in the directory that the server watches, and a client asks twice a second. Returns when they did. */
    private static long measure(String who, Path archives, Path watched, ApiClient server, int count) throws Exception {
        // So that neither pays for writing out what came before it.
        new ProcessBuilder("sync").start().waitFor();
        long began = System.nanoTime();
        try (Stream<Path> files = Files.list(archives)) {
            for (Path file : files.toList()) {
                Files.createLink(watched.resolve(file.getFileName()), file);
            }
        }
        double first = 0;
        int listed = 0;
        while (listed < count && seconds(began) < 900) {
            Thread.sleep(500);
            listed = server.request("/jobs/overview").body().split("\"jid\"", -1).length - 1;
            first = first == 0 && listed > 0 ? seconds(began) : first;
        }
        assertThat(listed).isEqualTo(count);
        System.out.printf(
                "Archives, %s, %d files: first listed %.1f s, all %.1f s%n", who, count, first, seconds(began));
        return began;
    }

    private static double seconds(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    /** Each has a job id, a name and times of its own. */
    private Path generate(int count) throws IOException {
        Path directory = Files.createDirectory(scratch.resolve("archives"));
        Random random = new Random(1);
        long bytes = 0;
        for (Map.Entry<String, Integer> kind : MIX.entrySet()) {
            String template = template(kind.getKey());
            JsonNode row = Json.read(
                            Json.read(template, JsonNode.class)
                                    .path("archive")
                                    .valueStream()
                                    .filter(entry -> entry.path("path").asText().equals("/jobs/overview"))
                                    .findFirst()
                                    .orElseThrow()
                                    .path("json")
                                    .asText(),
                            JsonNode.class)
                    .at("/jobs/0");
            String name = row.path("name").asText();
            for (int n = 0; n < count / 100 * kind.getValue(); n++) {
                String id = Archives.newId();
                long earlierByMs = random.nextInt(90) * Duration.ofDays(1).toMillis() + random.nextInt(1_000_000);
                String text = TIME.matcher(template.replace(kind.getKey(), id)
                                .replace(name, name + "-" + random.nextInt(count / 10)))
                        .replaceAll(time -> ":" + (Long.parseLong(time.group(1)) - earlierByMs));
                bytes += Files.size(Files.writeString(directory.resolve(id), text));
            }
        }
        System.out.printf("Archives: %d files, %d MB%n", count, bytes / 1_000_000);
        return directory;
    }

    private static String template(String id) throws IOException {
        Path large = LARGE.resolve(id + ".gz");
        Path small = Archives.SAMPLES.resolve(
                id.equals(NESTED_ID) ? "0".repeat(32) + "/applications/" + id + "/jobs/" + id : id);
        try (InputStream in =
                Files.exists(large) ? new GZIPInputStream(Files.newInputStream(large)) : Files.newInputStream(small)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
