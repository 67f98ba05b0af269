package io.tidewatch.system.rig;

import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Json;
import io.tidewatch.sandbox.FlinkVersion;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Real archives, and copies of them under other job ids. */
public final class Archives {
    public static final Path SAMPLES = Stores.HOME.resolve("src/test/resources/archives");

    /** Flink 1.20's: a job that failed. */
    public static final String FAILED_ID = "c3200f55280f44addc9d8fac0558f0d6";

    private static final String FAILED_START = "1798218350407";
    private static final String FAILED_END = "1798218371614";

    private Archives() {}

    public static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    /** The failed job's archive, retold of another job. */
    public static String failed(String id, String name, Instant start, Instant end) throws IOException {
        return Files.readString(SAMPLES.resolve(FAILED_ID))
                .replace(FAILED_ID, id)
                .replaceAll("订单同步.{1,60}?(🚀|uDE80)", name)
                .replace(FAILED_START, "" + start.toEpochMilli())
                .replace(FAILED_END, "" + end.toEpochMilli());
    }

    /** Adds a failed job's archive to the directory, whole at once. */
    public static Path write(Path directory, String name, Instant time) throws IOException {
        String id = newId();
        Path draft = Files.writeString(directory.resolveSibling("draft"), failed(id, name, time, time));
        return Files.move(draft, directory.resolve(id));
    }

    /** Flink's own History Server 2.3, not yet started. */
    public static JavaProcess flinksHistoryServer(Path directory, int port, List<Path> archives) throws IOException {
        Files.createDirectories(directory.resolve("web"));
        Files.writeString(
                directory.resolve("config.yaml"),
                Json.write(Map.of(
                        "historyserver.web.address",
                        Ports.LOOPBACK,
                        "historyserver.archive.fs.refresh-interval",
                        "1 s",
                        "historyserver.web.port",
                        port,
                        "historyserver.web.tmpdir",
                        directory.resolve("web").toString(),
                        "historyserver.archive.fs.dir",
                        archives.stream().map(path -> "file:" + path).collect(joining(",")))));
        // With the JVM's own compiler and collector, as Flink's scripts start it.
        List<String> arguments = List.of(
                "-Xmx512m",
                "-XX:TieredStopAtLevel=4",
                "-XX:-UseSerialGC",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                FlinkVersion.V2_3.classPath(Stores.HOME),
                "org.apache.flink.runtime.webmonitor.history.HistoryServer",
                "--configDir",
                directory.toString());
        return new JavaProcess(
                "Flink's History Server",
                arguments,
                Map.of(),
                directory.resolve("history.log"),
                () -> Ports.answers(port, "/config"));
    }
}
