package io.tidewatch.system.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** What processes and their files cost, as Linux counts it. */
final class Processes {
    private Processes() {}

    static double cpuSeconds(Stream<ProcessHandle> processes) {
        return processes
                .mapToDouble(process ->
                        process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3)
                .sum();
    }

    /** {@code measure} is Rss, or Pss, which counts a page that processes share only once. */
    static long megabytes(long pid, String measure) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/" + pid + "/smaps_rollup"))) {
            return lines.filter(line -> line.startsWith(measure + ":"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1_024 / 1_000_000)
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String du(String flags, Path path) throws IOException {
        ProcessBuilder du = new ProcessBuilder(("du " + flags).split(" "));
        du.command().add(path.toString());
        return new String(du.start().getInputStream().readAllBytes(), UTF_8).split("\t", 2)[0];
    }
}
