package io.tidewatch.system.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.sandbox.SandboxPorts;
import io.tidewatch.system.rig.ApiClient;
import io.tidewatch.system.rig.Command;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code up} of an unpacked release, which can be started again with the same data. */
final class Up implements AutoCloseable {
    final ApiClient api = new ApiClient(SandboxPorts.free());
    final ApiClient history = new ApiClient(SandboxPorts.free());
    final Path directory = Stores.directory("release");

    final Path home = Files.createDirectory(directory.resolve("home"));
    private Process process;

    Up(Path archive) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("tar", "-xf", archive.toString(), "-C", home.toString(), "--strip-components=1")
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
    }

    static Up ofThisBuild() throws IOException, InterruptedException {
        try (Stream<Path> files = Files.list(Stores.HOME.resolve("cli/target"))) {
            return new Up(files.filter(file -> file.toString().endsWith(".tar.gz"))
                    .findFirst()
                    .orElseThrow());
        }
    }

    String megabytesUnpacked() throws IOException {
        return Processes.du("-s --block-size=MB", home);
    }

    /** Does not wait. */
    void start(String... flags) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                home.resolve("bin/tidewatch").toString(),
                "up",
                "--data",
                directory.resolve("data").toString(),
                "--port",
                "" + api.port(),
                "--history-port",
                "" + history.port());
        builder.command().addAll(List.of(flags));
        process = builder.redirectErrorStream(true)
                .redirectOutput(directory.resolve("up.log").toFile())
                .start();
    }

    void awaitReady() {
        Wait.until(() -> assertThat(directory.resolve("up.log")).content().contains("Tidewatch is ready"));
    }

    /** PostgreSQL is no child of {@code up}. */
    List<ProcessHandle> processes() {
        return Command.using(directory).stream()
                .flatMap(found -> Stream.concat(Stream.of(found), found.descendants()))
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroy();
            process.onExit().join();
        }
    }
}
