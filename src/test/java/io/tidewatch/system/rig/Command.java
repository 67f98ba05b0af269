package io.tidewatch.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One run of {@code ./tidewatch}, as a user would start it. */
public final class Command implements AutoCloseable {
    public final Process process;

    private final Path out;
    private final Path err;

    public Command(String... arguments) throws IOException {
        this(List.of(), arguments);
    }

    /** {@code wrapper} is a program that runs it, such as env. */
    public Command(List<String> wrapper, String... arguments) throws IOException {
        Path directory = Stores.directory("command");
        out = directory.resolve("out");
        err = directory.resolve("err");
        ProcessBuilder builder = new ProcessBuilder(
                        Stores.HOME.resolve("tidewatch").toString())
                .redirectInput(Path.of("/dev/null").toFile());
        builder.command().addAll(0, wrapper);
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeIf(name -> name.startsWith("TIDEWATCH_"));
        process = builder.directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    /** Where the README has people start it. */
    public static Command inTheCheckout(String... arguments) throws IOException {
        return new Command(List.of("env", "--chdir=" + Stores.HOME), arguments);
    }

    public static Command run(String... arguments) throws IOException, InterruptedException {
        return runThrough(List.of(), arguments);
    }

    public static Command runThrough(List<String> wrapper, String... arguments)
            throws IOException, InterruptedException {
        try (Command command = new Command(wrapper, arguments)) {
            assertThat(command.process.waitFor(2, TimeUnit.MINUTES))
                    .as("it ends")
                    .isTrue();
            return command;
        }
    }

    public Command awaitOutput(String text) throws IOException {
        Wait.until(() -> assertThat(!process.isAlive() || (out() + err()).contains(text))
                .as(out() + err())
                .isTrue());
        assertThat(out() + err()).contains(text);
        return this;
    }

    public String out() throws IOException {
        return Files.readString(out);
    }

    public String err() throws IOException {
        return Files.readString(err);
    }

    public int exit() {
        return process.exitValue();
    }

    /** The processes that have this directory in their command line. */
    public static List<ProcessHandle> using(Path directory) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(directory.toString()))
                .toList();
    }

    /** Sends SIGTERM, and waits. */
    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit().orTimeout(1, TimeUnit.MINUTES).join();
    }
}
