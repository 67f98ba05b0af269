package io.tidewatch.notification;

import io.tidewatch.database.RecordMapping;
import io.tidewatch.stack.MigratedPostgres;
import io.tidewatch.stack.Postgres;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** One real PostgreSQL for all tests of this module, emptied for each. */
public final class TestDatabase {
    private static final Postgres POSTGRES = MigratedPostgres.start();
    private static final Jdbi JDBI = connect();

    private TestDatabase() {}

    private static Jdbi connect() {
        try {
            // One connection: logging in takes longer than a test.
            return Jdbi.create(POSTGRES.connect("postgres")).installPlugin(new RecordMapping());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each handle is a new connection, for tests of transactions that run side by side. */
    public static Jdbi separateConnections() {
        return Jdbi.create(() -> POSTGRES.connect("postgres")).installPlugin(new RecordMapping());
    }

    /** Brings a schema to a version, such as 6 or latest, and connects to it. */
    static Handle migrated(String schema, String version) {
        Flyway.configure()
                .dataSource(POSTGRES.jdbcUrl("postgres"), POSTGRES.username(), POSTGRES.password())
                .schemas(schema)
                .target(version)
                .load()
                .migrate();
        Handle handle = separateConnections().open();
        handle.execute("SET search_path = " + schema);
        return handle;
    }

    public static Jdbi emptied() {
        JDBI.useHandle(handle -> {
            handle.execute("SET synchronous_commit = off");
            handle.execute(
                    "TRUNCATE shard, heartbeat, source, cluster, job, job_count, run, snapshot, restore_check, run_data, alert, delivery, token_grant, audience, log_request, alert_event, silence, pace, turn, position, changed_run, batch, failure, flow, job_graph, run_event, deploy, recovery, evaluation, interruption, settings_problem, digest, database_restore RESTART IDENTITY");
            handle.execute("UPDATE deleted_runs SET until = 'epoch'");
        });
        return JDBI;
    }
}
