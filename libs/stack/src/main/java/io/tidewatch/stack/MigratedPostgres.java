package io.tidewatch.stack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.flywaydb.core.Flyway;

/** For a service's own tests. The service brings Flyway and its migrations. */
public final class MigratedPostgres {
    private MigratedPostgres() {}

    /** The database postgres has the service's tables. The server is under target, and is deleted when this JVM ends. */
    public static Postgres start() {
        try {
            Path directory = Files.createTempDirectory(Path.of("target"), "postgres");
            Postgres postgres = new EmbeddedPostgresServer(directory, directory.resolve("postgres.log"));
            postgres.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                postgres.close();
                FileUtils.deleteQuietly(directory.toFile());
            }));
            Flyway.configure()
                    .dataSource(postgres.jdbcUrl("postgres"), postgres.username(), postgres.password())
                    .load()
                    .migrate();
            return postgres;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
