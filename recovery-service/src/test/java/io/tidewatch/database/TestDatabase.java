package io.tidewatch.database;

import io.quarkus.runtime.StartupEvent;
import io.tidewatch.service.Outages;
import io.tidewatch.stack.MigratedPostgres;
import io.tidewatch.stack.Postgres;
import org.flywaydb.core.Flyway;

/** One real PostgreSQL for all tests of this module. It is in this package, since only that can make a {@link Database}. */
public final class TestDatabase {
    public static final Database DATABASE = start();

    private TestDatabase() {}

    private static Database start() {
        Postgres postgres = MigratedPostgres.start();
        Flyway flyway = Flyway.configure()
                .dataSource(postgres.jdbcUrl("postgres"), postgres.username(), postgres.password())
                .load();
        Database database = new Database(flyway.getConfiguration().getDataSource());
        database.start(new StartupEvent(), flyway, new Outages());
        return database;
    }
}
