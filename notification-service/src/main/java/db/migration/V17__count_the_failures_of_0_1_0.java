package db.migration;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Json;
import io.tidewatch.notification.fleet.history.FailureKind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;

/** Release 0.1.0 counted no failures, but each run has its last cause. SQL cannot work out a {@link FailureKind}. */
public final class V17__count_the_failures_of_0_1_0 extends BaseJavaMigration {
    private static final String UNCOUNTED =
            "SELECT id, cause FROM run WHERE cause IS NOT NULL AND NOT EXISTS (SELECT FROM failure WHERE failure.run = run.id)";
    private static final String COUNT = """
            INSERT INTO failure
            SELECT id, ?, 1, coalesce(CAST(cause ->> 'at' AS timestamptz), started_at) + interval '2 s' FROM run WHERE id = ?
            """;

    @Override
    public void migrate(Context context) throws SQLException {
        Connection connection = context.getConnection();
        try (PreparedStatement uncounted = connection.prepareStatement(UNCOUNTED);
                PreparedStatement count = connection.prepareStatement(COUNT)) {
            uncounted.setFetchSize(500);
            ResultSet runs = uncounted.executeQuery();
            while (runs.next()) {
                count.setObject(1, FailureKind.of(Json.read(runs.getString("cause"), Cause.class)));
                count.setObject(2, runs.getObject("id"));
                count.addBatch();
            }
            count.executeBatch();
        }
    }
}
