package io.tidewatch.database;

import io.quarkus.runtime.StartupEvent;
import io.tidewatch.service.OutageException;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Threads;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import jakarta.inject.Singleton;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The service's own schema. The service waits for PostgreSQL at its start, and is not ready meanwhile. */
@Default
@Readiness
@Singleton
public final class Database implements HealthCheck {
    /** A replica that freezes must not keep its locks from the one that takes over. */
    private static final String WRITING = "; SET LOCAL idle_in_transaction_session_timeout = '15s'";

    private final Jdbi jdbi;
    private final String useSchema;
    private final CountDownLatch migration = new CountDownLatch(1);

    /** The schema is not there yet. */
    public static final class NotReadyException extends OutageException {
        private static final long serialVersionUID = 1;

        NotReadyException() {
            super("the database is not ready", null);
        }
    }

    Database(DataSource pool, @ConfigProperty(name = "schema") String schema) {
        this.useSchema = "SET LOCAL search_path = " + schema;
        this.jdbi = Jdbi.create(pool).installPlugin(new RecordMapping());
    }

    void start(@Observes StartupEvent event, Flyway flyway, Outages outages) {
        Threads.start("migration", () -> {
            outages.outlast("set up the database", flyway::migrate);
            migration.countDown();
        });
    }

    public <T> T read(Function<Handle, T> work) {
        return inTransaction(useSchema, work);
    }

    public <T> T transaction(Function<Handle, T> work) {
        return inTransaction(useSchema + WRITING, work);
    }

    /** For work that finds every row by an index. A plan that was made for a calm fleet's small tables would read all of them in a storm. */
    public <T> T transactionByIndex(Function<Handle, T> work) {
        return inTransaction(
                useSchema + WRITING
                        + "; SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL plan_cache_mode = force_generic_plan",
                work);
    }

    /** Behind PgBouncer each transaction can have another session, so nothing is set for longer than one. */
    private <T> T inTransaction(String settings, Function<Handle, T> work) {
        return ready().inTransaction(handle -> {
            handle.execute(settings);
            return work.apply(handle);
        });
    }

    private Jdbi ready() {
        try {
            if (migration.await(5, TimeUnit.SECONDS)) {
                return jdbi;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new NotReadyException();
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("Database schema is migrated")
                .status(migration.getCount() == 0)
                .build();
    }
}
