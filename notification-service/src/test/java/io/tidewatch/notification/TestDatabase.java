package io.tidewatch.notification;

import io.tidewatch.database.RecordMapping;
import io.tidewatch.stack.EmbeddedPostgresServer;
import io.tidewatch.stack.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;

/** One real PostgreSQL for all tests of this module, emptied for each. */
public final class TestDatabase {
    private static Postgres postgres;
    private static final Jdbi JDBI = start();

    private TestDatabase() {}

    private static Jdbi start() {
        try {
            Path directory = Files.createTempDirectory(Path.of("target"), "postgres");
            postgres = new EmbeddedPostgresServer(directory, directory.resolve("postgres.log"));
            postgres.start();
            Runtime.getRuntime().addShutdownHook(new Thread(postgres::close));
            Flyway.configure()
                    .dataSource(postgres.jdbcUrl("postgres"), postgres.username(), postgres.password())
                    .load()
                    .migrate();
            // One connection: logging in takes longer than a test.
            return Jdbi.create(postgres.connect("postgres")).installPlugin(new RecordMapping());
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each handle is a new connection, for tests of transactions that run side by side. */
    public static Jdbi separateConnections() {
        return Jdbi.create(() -> postgres.connect("postgres")).installPlugin(new RecordMapping());
    }

    public static Jdbi emptied() {
        JDBI.useHandle(handle -> {
            handle.execute("SET synchronous_commit = off");
            handle.execute(
                    "TRUNCATE shard, heartbeat, source, cluster, job, run, snapshot, restore_check, alert, delivery, token_grant, audience, alert_event, silence, pace, changed_run, batch, failure, flow, job_graph, run_event, recovery, evaluation, interruption, settings_problem, digest RESTART IDENTITY");
            handle.execute("UPDATE deleted_runs SET until = 'epoch'");
        });
        return JDBI;
    }
}
