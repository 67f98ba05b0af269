package io.tidewatch.system.rig;

import io.tidewatch.stack.EmbeddedKafka;
import io.tidewatch.stack.EmbeddedPostgresServer;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Kafka;
import io.tidewatch.stack.Postgres;
import io.tidewatch.stack.Server;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Assumptions;

/** The Kafka and PostgreSQL that all system tests share: embedded, or in containers with {@code -Dstores=containers}. */
public record Stores(Kafka kafka, Postgres postgres) {
    public static final Path HOME = Path.of(System.getProperty("app.home")).normalize();

    private static Stores shared;

    public static synchronized Stores shared() {
        if (shared == null) {
            Path directory = directory("stores");
            shared = "containers".equals(System.getProperty("stores"))
                    ? new Stores(new Containers.KafkaInDocker(), new Containers.PostgresInDocker())
                    : new Stores(
                            new EmbeddedKafka(directory.resolve("kafka"), directory.resolve("kafka.log")),
                            new EmbeddedPostgresServer(
                                    directory.resolve("postgres"), directory.resolve("postgres.log")));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> shared.delete(directory)));
            start(shared.kafka, shared.postgres);
        }
        return shared;
    }

    /** Their data takes up to 3 GB for each run of the tests. Their logs stay. */
    private void delete(Path directory) {
        postgres.close();
        if (kafka instanceof JavaProcess process) {
            process.kill();
        }
        Stream.of("kafka", "postgres")
                .forEach(data -> FileUtils.deleteQuietly(directory.resolve(data).toFile()));
    }

    /** For an outside program. Where it is missing the test is skipped, except in CI. */
    public static Path program(String name) {
        Optional<Path> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
        Assumptions.assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), name + " is not on the PATH");
        return found.orElseThrow(() -> new AssertionError(name + " is not on the PATH"));
    }

    /** Of a server that is not in a container. */
    public static Stream<ProcessHandle> processes(Server server) {
        ProcessHandle main = (server instanceof JavaProcess process
                        ? ProcessHandle.of(process.pid())
                        : ((EmbeddedPostgresServer) server).postmaster())
                .orElseThrow();
        return Stream.concat(Stream.of(main), main.children());
    }

    public static void start(Server... servers) {
        Stream.of(servers).forEach(Server::start);
        Stream.of(servers).forEach(Server::awaitReady);
    }

    /** Under target, where the logs of a failed test can be read afterwards. */
    public static Path directory(String name) {
        try {
            return Files.createTempDirectory(Files.createDirectories(HOME.resolve("src/test/target/runs")), name + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
