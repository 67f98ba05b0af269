package io.tidewatch.notification.fleet;

import io.tidewatch.database.Sql;
import io.tidewatch.events.Json;
import io.tidewatch.events.TokenReport;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The token_grant table. */
public record GrantStore(Handle handle) {
    /** Returns the grant's state after the report, or nothing if the report is older than the stored one. */
    public Optional<TokenReport> apply(TokenReport report) {
        TokenReport before = all().get(report.grant());
        if (before != null && !report.observedAt().isAfter(before.observedAt())) {
            return Optional.empty();
        }
        // A service that has just started, and cannot read the file, does not know what is in it.
        TokenReport state = before != null && report.tokens().isEmpty() ? report.withTokens(before.tokens()) : report;
        handle.execute("""
                INSERT INTO token_grant VALUES (?, ?, CAST(? AS timestamptz)) ON CONFLICT (name) DO UPDATE SET report = excluded.report,
                    failing_since = CASE WHEN excluded.failing_since IS NOT NULL THEN least(token_grant.failing_since, excluded.failing_since) END
                """, state.grant(), Json.write(state), state.failures() == 0 ? null : state.observedAt());
        return Optional.of(state);
    }

    /** By the name of each grant that is failing. */
    public Map<String, Instant> failingSince() {
        return handle.select("SELECT * FROM token_grant WHERE failing_since IS NOT NULL")
                .map((row, context) -> Map.entry(row.getString("name"), Sql.time(row, "failing_since")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    public Map<String, TokenReport> all() {
        return handle.createQuery("SELECT report FROM token_grant")
                .mapTo(String.class)
                .map(json -> Json.read(json, TokenReport.class))
                .collectToMap(TokenReport::grant, report -> report);
    }
}
