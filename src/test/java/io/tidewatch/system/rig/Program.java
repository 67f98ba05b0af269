package io.tidewatch.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.stack.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** An outside program that serves on loopback until it is closed. */
public final class Program implements AutoCloseable {
    private final ProcessBuilder builder;
    private Process process;

    public Program(Path directory, String name, String... arguments) throws IOException {
        builder = new ProcessBuilder(Stores.program(name).toString());
        builder.command().addAll(List.of(arguments));
        builder.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve(name + ".log").toFile()));
        start();
    }

    /** How a program that does one thing ended, with all that it printed. */
    public record Result(int exit, String output) {
        public String succeeded() {
            assertThat(exit).as(output).isZero();
            return output;
        }
    }

    /** Runs one to its end, in the root of the checkout. */
    public static Result run(String name, Object... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(Stores.program(name).toString());
        Stream.of(arguments).map(Object::toString).forEach(builder.command()::add);
        Process process = builder.directory(Stores.HOME.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), output);
    }

    /** To the server and its children. It fails if one of them has just ended, though the others get it. */
    public static Result signal(String signal, Server server) {
        String ids = Stores.processes(server).map(process -> "" + process.pid()).collect(joining(" "));
        try {
            return run("sh", "-c", "kill -" + signal + " " + ids);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends SIGTERM. Returns the exit status. */
    public int stop() {
        process.toHandle().destroy();
        return process.onExit().orTimeout(1, TimeUnit.MINUTES).join().exitValue();
    }

    public void start() throws IOException {
        process = builder.start();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
